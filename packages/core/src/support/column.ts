const CHUNK_BITS = 12;
const CHUNK_LENGTH = 1 << CHUNK_BITS;

type Chunk<T> = Record<number, T | undefined>;

/**
 * One value for each of up to 2^31 positions. It grows by chunks, where an array would be copied and for a
 * while be there twice, and it keeps numbers outside the heap, where the garbage collector has no work with
 * them. A chunk in which nothing is set takes no room.
 */
export class Column<T> {
  /** The first chunk grows as it is filled, as most tables are small. */
  readonly #first: (T | undefined)[] = [];
  readonly #chunks: (Chunk<T> | undefined)[] = [];
  readonly #newChunk: () => Chunk<T>;
  readonly #unset: T;

  private constructor(unset: T, newChunk: () => Chunk<T>) {
    this.#unset = unset;
    this.#newChunk = newChunk;
  }

  /** From 0 to 255. 0 until set. */
  static ofBytes(): Column<number> {
    return new Column(0, () => new Uint8Array(CHUNK_LENGTH));
  }

  /** Whole numbers of 32 bits with a sign. 0 until set. */
  static ofIntegers(): Column<number> {
    return new Column(0, () => new Int32Array(CHUNK_LENGTH));
  }

  /** NaN until set. */
  static ofNumbers(): Column<number> {
    return new Column(NaN, () => new Float64Array(CHUNK_LENGTH).fill(NaN));
  }

  /** Undefined until set. */
  static ofValues<T>(): Column<T | undefined> {
    // oxlint-disable-next-line unicorn/no-new-array -- a length
    return new Column<T | undefined>(undefined, () => new Array<T>(CHUNK_LENGTH));
  }

  get(position: number): T {
    if (position < CHUNK_LENGTH) return this.#first[position] ?? this.#unset;
    return this.#chunks[position >>> CHUNK_BITS]?.[position & (CHUNK_LENGTH - 1)] ?? this.#unset;
  }

  set(position: number, value: T): void {
    if (position < CHUNK_LENGTH) return void (this.#first[position] = value);
    let chunk = this.#chunks[position >>> CHUNK_BITS];
    if (!chunk && Object.is(value, this.#unset)) return;
    chunk ??= this.#chunks[position >>> CHUNK_BITS] = this.#newChunk();
    chunk[position & (CHUNK_LENGTH - 1)] = value;
  }
}

const MOST_CODES = 255;

/** A column of values that mostly repeat. The first 255 different ones take a byte each. Undefined until set. */
export class Choices<T> {
  /** By its code. 0 stands for whatever is in `#others`. */
  readonly #values: (T | undefined)[] = [undefined];
  readonly #codeOf = new Map<T, number>();
  readonly #codes = Column.ofBytes();
  readonly #others = Column.ofValues<T>();

  get(position: number): T | undefined {
    return this.#values[this.#codes.get(position)] ?? this.#others.get(position);
  }

  set(position: number, value: T): void {
    let code = this.#codeOf.get(value);
    if (!code && this.#codeOf.size < MOST_CODES)
      this.#codeOf.set(value, (code = this.#values.push(value) - 1));
    this.#codes.set(position, code ?? 0);
    this.#others.set(position, code ? undefined : value);
  }
}

/** A column of any numbers, in which whole ones below 2^31, as most sizes are, take half the room. NaN until set. */
export class Sizes {
  /** The number plus one, or 0 for whatever is in `#others`. */
  readonly #small = Column.ofIntegers();
  readonly #others = Column.ofNumbers();

  get(position: number): number {
    const small = this.#small.get(position);
    return small > 0 ? small - 1 : this.#others.get(position);
  }

  set(position: number, value: number): void {
    const isSmall = Number.isInteger(value) && value >= 0 && value < 2 ** 31 - 1;
    this.#small.set(position, isSmall ? value + 1 : 0);
    if (!isSmall) this.#others.set(position, value);
  }
}
