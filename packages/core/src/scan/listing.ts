import type { StoreEntry } from "../model/store.ts";
import { inPartsOf } from "../support/in-parts.ts";
import type { Table } from "../store/table.ts";
import { Column, Sizes } from "../support/column.ts";
import { PackedList } from "../support/lazy-list.ts";
import { forEachPaced } from "../support/pacing.ts";
import type { PathPool } from "../support/path-pool.ts";

export type ListedEntry = Omit<StoreEntry, "etag">;

/** All that is in a table, packed. */
export class Listing extends PackedList<ListedEntry> {
  readonly #pool: PathPool;
  readonly #ids = Column.ofIntegers();
  /** Unset for a file. */
  readonly #types = Column.ofValues<StoreEntry["type"]>();
  readonly #sizes = new Sizes();
  readonly #modified = Column.ofNumbers();
  /** NaN if the store gave none. */
  readonly #arrived = Column.ofNumbers();

  constructor(pool: PathPool) {
    super();
    this.#pool = pool;
  }

  add({ path, type, sizeBytes, modifiedMs, arrivedMs }: StoreEntry): void {
    this.#ids.set(this.length, this.#pool.add(path));
    this.put(this.length, { path, type, sizeBytes, modifiedMs, arrivedMs });
  }

  protected pack(position: number, { type, sizeBytes, modifiedMs, arrivedMs = NaN }: ListedEntry): void {
    if (type !== "file") this.#types.set(position, type);
    this.#sizes.set(position, sizeBytes);
    this.#modified.set(position, modifiedMs);
    this.#arrived.set(position, arrivedMs);
  }

  protected unpack(position: number): ListedEntry {
    const arrivedMs = this.#arrived.get(position);
    return {
      path: this.#pool.pathOf(this.#ids.get(position)),
      type: this.#types.get(position) ?? "file",
      sizeBytes: this.#sizes.get(position),
      modifiedMs: this.#modified.get(position),
      arrivedMs: Number.isNaN(arrivedMs) ? undefined : arrivedMs,
    };
  }
}

export async function listTable({ store, root, signal, paths }: Table): Promise<Listing> {
  const listing = new Listing(paths);
  const add = (entry: StoreEntry): void => listing.add(entry);
  const inParts = inPartsOf(store, "list");
  if (inParts)
    await inParts(root, {
      signal,
      take: (entries) => entries.forEach(add),
      share: (path) => paths.pathOf(paths.add(path)),
    });
  else await forEachPaced(await store.list(root, { signal }), add);
  return listing;
}
