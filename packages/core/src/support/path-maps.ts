// Sets and maps of a table's paths, of any size, that take a few bytes for each entry.
import type { List } from "../model/list.ts";
import { Column, Sizes } from "./column.ts";
import { forEachPaced } from "./pacing.ts";
import type { PathPool } from "./path-pool.ts";

export class PathSet {
  size = 0;
  readonly pool: PathPool;
  /** By a path's number in the pool. */
  readonly #isMember = Column.ofBytes();

  constructor(pool: PathPool) {
    this.pool = pool;
  }

  static of(pool: PathPool, files: Iterable<{ path: string }>): PathSet {
    const set = new PathSet(pool);
    for (const { path } of files) set.add(path);
    return set;
  }

  add(path: string): void {
    const id = this.pool.add(path);
    if (this.#isMember.get(id) === 0) this.size++;
    this.#isMember.set(id, 1);
  }

  has(path: string): boolean {
    const id = this.size === 0 ? -1 : this.pool.idOf(path);
    return id >= 0 && this.#isMember.get(id) === 1;
  }
}

/** A number, never NaN, for each of some paths. They come in the order of the pool. */
export class PathNumbers implements Iterable<[string, number]> {
  size = 0;
  readonly #pool: PathPool;
  /** By a path's number in the pool. */
  readonly #numbers = new Sizes();

  constructor(pool: PathPool) {
    this.#pool = pool;
  }

  get(path: string): number | undefined {
    const id = this.size === 0 ? -1 : this.#pool.idOf(path);
    const value = id < 0 ? NaN : this.#numbers.get(id);
    return Number.isNaN(value) ? undefined : value;
  }

  has(path: string): boolean {
    return this.get(path) !== undefined;
  }

  set(path: string, value: number): void {
    const id = this.#pool.add(path);
    if (Number.isNaN(this.#numbers.get(id))) this.size++;
    this.#numbers.set(id, value);
  }

  *[Symbol.iterator](): Iterator<[string, number]> {
    for (let id = 0; id < this.#pool.size; id++) {
      const value = this.#numbers.get(id);
      if (!Number.isNaN(value)) yield [this.#pool.pathOf(id), value];
    }
  }
}

export interface ByPath<T> {
  get(path: string): T | undefined;
}

/** Of entries with the same path, it finds the last. */
export async function byPath<T extends { path: string }>(pool: PathPool, list: List<T>): Promise<ByPath<T>> {
  /** By a path's number in the pool: its position plus one, or 0. */
  const positions = Column.ofIntegers();
  await forEachPaced(list, ({ path }, position) => positions.set(pool.add(path), position + 1));
  return {
    get(path) {
      const id = pool.idOf(path);
      const position = id < 0 ? -1 : positions.get(id) - 1;
      return position < 0 ? undefined : list.at(position);
    },
  };
}
