import type { Base } from "../format/manifest.ts";
import type { IndexDetails, Reference } from "../format/references.ts";
import { NO_RANGES, sharing, type Ranges } from "./ranges.ts";

/** A file or index directory, and the manifests that name it. */
export interface Name {
  key: string;
  base: Omit<Base, "id"> | undefined;
  /** 0 if no manifest records it. */
  sizeBytes: number;
  index: IndexDetails | undefined;
  ranges: Ranges;
}

export const nameId = (key: string, base: Name["base"]): string =>
  base ? `${key}\0${Number(base.isTableRoot)}${base.path}` : key;

/** Turns the differences between consecutive manifests into the ranges of manifests that name each file. */
export class NameTracker {
  readonly #names = new Map<string, Name>();
  /** The names in the current manifest: how often it has each, and since which position. */
  readonly #open = new Map<Name, { count: number; since: number }>();
  readonly #share = sharing();
  #position = 0;
  #bases: Base[] | undefined;

  step(added: Reference[], removed: Reference[], bases: Base[] | undefined): void {
    // Additions come first, so that a file that only moves to a rewritten entry keeps one range.
    for (const { key, baseId, sizeBytes, index } of added) {
      const base = baseOf(baseId, bases);
      const id = nameId(key, base);
      let name = this.#names.get(id);
      if (!name) this.#names.set(id, (name = { key, base, sizeBytes, index, ranges: NO_RANGES }));
      name.sizeBytes ||= sizeBytes;
      name.index = index;
      const open = this.#open.get(name);
      if (open) open.count++;
      else this.#open.set(name, { count: 1, since: this.#position });
    }
    for (const { key, baseId } of removed) {
      const name = this.#names.get(nameId(key, baseOf(baseId, this.#bases)))!;
      const open = this.#open.get(name)!;
      if (--open.count > 0) continue;
      this.#close(name, open.since);
      this.#open.delete(name);
    }
    this.#bases = bases;
    this.#position++;
  }

  finish(): Map<string, Name> {
    for (const [name, { since }] of this.#open) this.#close(name, since);
    return this.#names;
  }

  #close(name: Name, since: number): void {
    name.ranges = this.#share([...name.ranges, since, this.#position - 1]);
  }
}

function baseOf(baseId: number | undefined, bases: Base[] | undefined): Name["base"] {
  const base = baseId === undefined ? undefined : bases?.find(({ id }) => id === baseId);
  return base && { path: base.path, isTableRoot: base.isTableRoot };
}
