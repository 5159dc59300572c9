import { NO_RANGES, type Ranges } from "../model/ranges.ts";
import { Choices, Column, Sizes } from "../support/column.ts";
import { forEachPaced } from "../support/pacing.ts";
import type { PathPool } from "../support/path-pool.ts";
import type { Base } from "./manifest.ts";
import type { IndexDetails, Reference } from "./references.ts";

/** A file or index directory, and the manifests that name it. */
export interface Name {
  readonly key: string;
  readonly base: Base | undefined;
  /** 0 if no manifest records it. */
  readonly sizeBytes: number;
  readonly index: IndexDetails | undefined;
  readonly ranges: Ranges;
}

export const nameId = (key: string, base: Base | undefined): string =>
  base ? `${key}\0${Number(base.isTableRoot)}${base.path}` : key;

/** By a name's position, but for `positions`. */
const newColumns = () => ({
  /** The number of its id in the pool. */
  numbers: Column.ofIntegers(),
  /** By a number in the pool: that name's position plus one, or 0. */
  positions: Column.ofIntegers(),
  bases: Column.ofValues<Base>(),
  sizes: new Sizes(),
  indexes: Column.ofValues<IndexDetails>(),
});

export type ReadonlyNames = Pick<Names, "pool" | "has" | "get" | "values" | "translated">;

/** Names by their `nameId`, packed. Each has a position, in the order in which they came. */
export class Names {
  readonly pool: PathPool;
  /** Positions are from 0 to below this. */
  end = 0;
  #columns = newColumns();
  /** A name counts as there once it has ranges. */
  readonly #ranges = new Choices<Ranges>();

  constructor(pool: PathPool) {
    this.pool = pool;
  }

  has(id: string): boolean {
    return this.get(id) !== undefined;
  }

  get(id: string): Name | undefined {
    const position = this.positionOf(id);
    return position < 0 ? undefined : this.#at(position);
  }

  /** The same names with other ranges, less those that are left with none. They share all else with these. */
  async translated(translate: (ranges: Ranges) => Ranges): Promise<ReadonlyNames> {
    const names = new Names(this.pool);
    names.#columns = this.#columns;
    names.end = this.end;
    await forEachPaced(this.#positions(), (position) => {
      const ranges = translate(this.rangesAt(position));
      if (ranges.length > 0) names.setRanges(position, ranges);
    });
    return names;
  }

  /** Replaces the name that has the same key and base. */
  put({ key, base, sizeBytes, index, ranges }: Name): void {
    const { bases, sizes, indexes } = this.#columns;
    const position = this.#add(nameId(key, base));
    bases.set(position, base);
    sizes.set(position, sizeBytes);
    indexes.set(position, index);
    this.#ranges.set(position, ranges);
  }

  /** Enters what a manifest says of a file, and returns its position. The first size and the last details count. */
  note({ key, sizeBytes, index }: Reference, base: Base | undefined): number {
    const { bases, sizes, indexes } = this.#columns;
    const position = this.#add(nameId(key, base));
    bases.set(position, bases.get(position) ?? base);
    sizes.set(position, sizes.get(position) || sizeBytes);
    indexes.set(position, index);
    return position;
  }

  /** -1 if there is no such name. */
  positionOf(id: string): number {
    const number = this.end === 0 ? -1 : this.pool.idOf(id);
    return number < 0 ? -1 : this.#columns.positions.get(number) - 1;
  }

  rangesAt(position: number): Ranges {
    return this.#ranges.get(position) ?? NO_RANGES;
  }

  setRanges(position: number, ranges: Ranges): void {
    this.#ranges.set(position, ranges);
  }

  *values(): Generator<Name> {
    for (let position = 0; position < this.end; position++) {
      const name = this.#at(position);
      if (name) yield name;
    }
  }

  *#positions(): Generator<number> {
    for (let position = 0; position < this.end; position++) yield position;
  }

  #add(id: string): number {
    const { numbers, positions } = this.#columns;
    const number = this.pool.add(id);
    if (positions.get(number) === 0) {
      numbers.set(this.end, number);
      positions.set(number, ++this.end);
    }
    return positions.get(number) - 1;
  }

  #at(position: number): Name | undefined {
    const ranges = this.#ranges.get(position);
    if (!ranges) return undefined;
    const { numbers, bases, sizes, indexes } = this.#columns;
    const id = this.pool.pathOf(numbers.get(position));
    const base = bases.get(position);
    const key = base ? id.slice(0, id.indexOf("\0")) : id;
    return { key, base, sizeBytes: sizes.get(position), index: indexes.get(position), ranges };
  }
}
