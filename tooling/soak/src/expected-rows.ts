import type { Journal, RowFaults } from "./journal.ts";

export interface StoredRow {
  id: number;
  revision: number;
}

/** What the writers were told had been committed. A write that failed may or may not have happened. */
export class ExpectedRows {
  readonly #journal: Journal;
  /** The lowest revision that each row may have. */
  readonly #revisions = new Map<number, number>();
  readonly #deleting = new Set<number>();
  readonly #deleted = new Set<number>();

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  #catchUp(): void {
    for (const entry of this.#journal.readNew()) {
      if (!("ids" in entry)) continue;
      for (const id of entry.ids) {
        if (entry.type === "deleting") this.#deleting.add(id);
        else if (entry.type === "deleted") this.#deleted.add(id);
        else this.#revisions.set(id, entry.type === "upserted" ? entry.revision : 0);
      }
    }
  }

  /** Rows that exist, and that nobody has tried to delete. */
  untouched(): number[] {
    this.#catchUp();
    return [...this.#revisions.keys()].filter((id) => !this.#deleting.has(id));
  }

  /** Call before choosing the version to read. The result judges that version's rows. */
  beginRead(): (rows: StoredRow[]) => RowFaults {
    this.#catchUp();
    const revisions = new Map(this.#revisions);
    const deleted = new Set(this.#deleted);
    return (rows) => {
      // A delete that began during the read may be part of the version.
      this.#catchUp();
      const stored = new Map<number, number>();
      const duplicated: number[] = [];
      for (const { id, revision } of rows) {
        if (stored.has(id)) duplicated.push(id);
        stored.set(id, Math.max(revision, stored.get(id) ?? 0));
      }
      const lost = [...revisions]
        .filter(([id, revision]) => !this.#deleting.has(id) && (stored.get(id) ?? -1) < revision)
        .map(([id]) => id);
      return { lost, returned: [...deleted].filter((id) => stored.has(id)), duplicated };
    };
  }
}
