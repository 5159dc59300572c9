import type { TableFile } from "../model/inventory.ts";
import type { PlannedFile } from "../model/plan.ts";
import { Choices, Column, Sizes } from "../support/column.ts";
import { PackedList } from "../support/lazy-list.ts";
import type { Decision } from "./decide.ts";

/** What many files have in common. */
type Ruling = Pick<PlannedFile, "kind" | "state" | "verdict" | "reason" | "conditions">;

/** A rule may give every file a reason of its own. */
const MAX_REASONS_REMEMBERED = 65_536;

/** A plan's files, packed. */
export class PlannedFiles extends PackedList<PlannedFile> {
  readonly #paths = Column.ofValues<string>();
  readonly #sizes = new Sizes();
  readonly #modified = Column.ofNumbers();
  readonly #rulings = new Choices<Ruling>();
  /** NaN if there is none. */
  readonly #freeAt = Column.ofNumbers();
  readonly #byReason = new Map<string, Ruling[]>();

  add(
    { path, sizeBytes, modifiedMs, kind }: TableFile,
    state: PlannedFile["state"],
    decision: Decision,
  ): void {
    const conditions = decision.goes ? decision.conditions : undefined;
    const verdict = decision.goes ? "delete" : "keep";
    const ruling: Ruling = { kind, state, verdict, reason: decision.reason, conditions };
    const freeAtMs = decision.goes ? NaN : (decision.freeAtMs ?? NaN);
    this.put(this.length, plannedFile(path, sizeBytes, modifiedMs, ruling, freeAtMs));
  }

  protected pack(position: number, file: PlannedFile): void {
    const { kind, state, verdict, reason, conditions } = file;
    this.#paths.set(position, file.path);
    this.#sizes.set(position, file.sizeBytes);
    this.#modified.set(position, file.modifiedMs);
    this.#rulings.set(position, this.#shared({ kind, state, verdict, reason, conditions }));
    this.#freeAt.set(position, file.freeAtMs ?? NaN);
  }

  protected unpack(position: number): PlannedFile {
    return plannedFile(
      this.#paths.get(position)!,
      this.#sizes.get(position),
      this.#modified.get(position),
      this.#rulings.get(position)!,
      this.#freeAt.get(position),
    );
  }

  #shared(ruling: Ruling): Ruling {
    const alike = this.#byReason.get(ruling.reason) ?? [];
    for (const each of alike) if (isSame(each, ruling)) return each;
    if (this.#byReason.size === MAX_REASONS_REMEMBERED) this.#byReason.clear();
    this.#byReason.set(ruling.reason, [...alike, ruling]);
    return ruling;
  }
}

/** `freeAtMs` is NaN if there is none. */
function plannedFile(
  path: string,
  sizeBytes: number,
  modifiedMs: number,
  { kind, state, verdict, reason, conditions }: Ruling,
  freeAtMs: number,
): PlannedFile {
  // Whole literals, as a field that is added later takes five times the room.
  if (conditions)
    return { path, sizeBytes, modifiedMs, kind, state, verdict, reason, conditions: [...conditions] };
  if (Number.isNaN(freeAtMs)) return { path, sizeBytes, modifiedMs, kind, state, verdict, reason };
  return { path, sizeBytes, modifiedMs, kind, state, verdict, reason, freeAtMs };
}

const isSame = (a: Ruling, b: Ruling): boolean =>
  a.kind === b.kind &&
  a.state === b.state &&
  a.verdict === b.verdict &&
  a.conditions?.join() === b.conditions?.join();
