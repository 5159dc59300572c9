import { LossBook } from "./loss-book.ts";
import { unitOf } from "./past-table.ts";
import { planUnnamed, planVersions, type Planning, type Verdict } from "./plan-past.ts";
import type { PolicyReplay } from "./replay-result.ts";
import type { Commit, Write } from "./timeline.ts";

type Tally = Pick<PolicyReplay, "freed" | "timeToFree" | "losses" | "atRisk">;

/** Does to a past table what `apply` would have done with each plan, and keeps the score. */
export class Collector {
  readonly #planning: Planning;
  readonly #graceMs: number;
  readonly #losses: LossBook;
  readonly #atRisk: LossBook;
  readonly #freed = { fileCount: 0, bytes: 0, byteMs: 0, maxMs: 0 };
  /** Unnamed units to ask about on the next pass, and those that the rules put off until a time. */
  readonly #changed = new Set<string>();
  readonly #putOff = new Map<string, number>();
  /** Released, but the tripwire for writes held them back. */
  readonly #awaitingQuiet = new Set<string>();
  #filesDueMs = Infinity;
  #versionsDueMs = -Infinity;
  #lastEventMs = -Infinity;

  constructor(planning: Planning, { graceMs, maxFiles }: { graceMs: number; maxFiles: number }) {
    this.#planning = planning;
    this.#graceMs = graceMs;
    this.#losses = new LossBook(maxFiles);
    this.#atRisk = new LossBook(maxFiles);
  }

  /** Until the next event, a pass before this time has nothing to do that the rules have announced. */
  get dueMs(): number {
    return this.#changed.size > 0 ? -Infinity : Math.min(this.#filesDueMs, this.#versionsDueMs);
  }

  /** `watched` is false before the collector's first moment. */
  happen(event: Commit | Write, watched: boolean): void {
    const exposed = watched ? this.#exposedBefore(event) : [];
    const needed = this.#planning.table.happen(event);
    this.#lastEventMs = event.atMs;
    if (event.kind === "write") {
      this.#atRisk.deleted(exposed, event.atMs);
      this.#changed.add(unitOf(event));
      return;
    }
    const isNeeded = new Set(exposed.length > 0 ? needed : []);
    this.#atRisk.deleted(
      exposed.filter(({ write }) => isNeeded.has(write)),
      event.atMs,
    );
    for (const book of [this.#losses, this.#atRisk]) book.needed(needed, event);
    this.#versionsDueMs = -Infinity;
  }

  /** `thorough` asks about every unnamed file, for rules that change their answer without announcing it. */
  pass(nowMs: number, nextEventMs: number, thorough: boolean): void {
    const due = this.#takeDue(nowMs, thorough);
    if (nextEventMs - nowMs > this.#graceMs) {
      for (const unit of this.#awaitingQuiet) due.add(unit);
      this.#awaitingQuiet.clear();
    }
    const { expired, deleted, dueMs } = planVersions(this.#planning, nowMs);
    this.#delete(deleted, nowMs);
    for (const write of this.#planning.table.expire(expired, nowMs)) this.#changed.add(unitOf(write));
    // The versions that are left now have other files that they name last.
    this.#versionsDueMs = expired.length > 0 ? -Infinity : dueMs;

    // What this pass has stranded waits for the next.
    for (const unit of this.#changed) due.delete(unit);
    const released: Verdict[] = [];
    for (const verdict of planUnnamed(this.#planning, due, nowMs)) {
      const { freeAtMs, conditions } = verdict.planned;
      if (this.#goes(verdict, nextEventMs - nowMs)) released.push(verdict);
      else if (conditions) this.#awaitingQuiet.add(unitOf(verdict.write));
      else if (freeAtMs !== undefined) this.#putOffUntil(unitOf(verdict.write), freeAtMs);
    }
    this.#delete(released, nowMs);
  }

  tally(): Tally {
    const { fileCount, bytes, byteMs, maxMs } = this.#freed;
    return {
      freed: { fileCount, bytes },
      timeToFree: bytes > 0 ? { meanMs: Math.round(byteMs / bytes), maxMs } : null,
      losses: this.#losses.losses,
      atRisk: this.#atRisk.losses,
    };
  }

  #delete(verdicts: readonly Verdict[], nowMs: number): void {
    const { table } = this.#planning;
    for (const { write } of verdicts) {
      const waitedMs = nowMs - table.standingOf(write)!.deadSinceMs;
      this.#freed.fileCount++;
      this.#freed.bytes += write.file.sizeBytes;
      this.#freed.byteMs += write.file.sizeBytes * waitedMs;
      this.#freed.maxMs = Math.max(this.#freed.maxMs, waitedMs);
    }
    for (const book of [this.#losses, this.#atRisk]) book.deleted(verdicts, nowMs);
    table.delete(verdicts.map(({ write }) => write));
  }

  /** What a pass at the last moment before the event would delete, of the files that the event concerns. */
  #exposedBefore(event: Commit | Write): Verdict[] {
    const { table } = this.#planning;
    const concerned = event.kind === "write" ? [event] : event.added;
    const units = new Set(concerned.filter(({ spans }) => spans.length > 0).map(unitOf));
    const exposed = planUnnamed(this.#planning, units, event.atMs).filter(
      (verdict) => verdict.write.atMs < event.atMs && this.#goes(verdict, event.atMs - this.#lastEventMs),
    );
    const revives =
      event.kind === "commit" &&
      (event.forks !== undefined ||
        event.added.some((write) => table.standingOf(write)?.state === "history"));
    return revives ? exposed.concat(planVersions(this.#planning, event.atMs).deleted) : exposed;
  }

  /** `quietMs` is how long nothing is written after the pass begins. */
  #goes({ write, planned }: Verdict, quietMs: number): boolean {
    if (planned.verdict !== "delete") return false;
    return (
      planned.conditions?.some((condition) =>
        // Leases are taken on trust: the pass waits for the write, and then finds the file named.
        condition === "leases-drained" ? write.spans.length === 0 : quietMs > this.#graceMs,
      ) ?? true
    );
  }

  #takeDue(nowMs: number, thorough: boolean): Set<string> {
    const due = new Set(thorough ? this.#planning.table.unnamed.keys() : this.#changed);
    this.#changed.clear();
    if (this.#filesDueMs > nowMs) return due;
    this.#filesDueMs = Infinity;
    for (const [unit, atMs] of this.#putOff) {
      if (atMs > nowMs) this.#filesDueMs = Math.min(this.#filesDueMs, atMs);
      else {
        due.add(unit);
        this.#putOff.delete(unit);
      }
    }
    return due;
  }

  #putOffUntil(unit: string, atMs: number): void {
    this.#putOff.set(unit, atMs);
    this.#filesDueMs = Math.min(this.#filesDueMs, atMs);
  }
}
