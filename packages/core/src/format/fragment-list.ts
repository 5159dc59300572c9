import { Unknowns } from "./known-format.ts";
import { decodeFragment, type Fragment } from "./references.ts";
import { MalformedError, type Fields } from "./wire.ts";

/** A manifest's fragment entries, and where each lies in its bytes. */
export interface FragmentList {
  bytes: Buffer;
  /** Entry `i` is `offsets[i]` up to `offsets[i + 1]`. */
  offsets: number[];
  fragments: Fragment[];
}

/**
 * Reads one manifest's fragments against those of the manifest before it. Consecutive manifests share
 * long byte-identical runs of entries, and comparing a run is far cheaper than decoding it.
 */
export class FragmentDiff {
  readonly added: Fragment[] = [];
  readonly removed: Fragment[] = [];
  readonly #bytes: Buffer;
  readonly #previous: FragmentList;
  readonly #offsets: number[] = [];
  readonly #fragments: Fragment[] = [];
  /** The first of the previous fragments that is neither reused nor removed yet. */
  #cursor = 0;

  constructor(bytes: Buffer, previous: FragmentList | undefined) {
    this.#bytes = bytes;
    this.#previous = previous ?? { bytes, offsets: [], fragments: [] };
  }

  /** Takes the fragment entry that `fields` is on, and moves `fields` past any known ones that follow. */
  take(fields: Fields): void {
    if (this.#offsets.length === 0) this.#offsets.push(fields.start);
    if (this.#offsets.at(-1) !== fields.start) throw new MalformedError("its fragments are not side by side");
    const runLength = this.#identicalRun(fields.start, fields.end);
    if (runLength > 0) {
      fields.position = this.#reuse(runLength, fields.start);
      return;
    }
    const fragment = decodeFragment(fields.message(), new Unknowns());
    this.added.push(fragment);
    this.#fragments.push(fragment);
    this.#offsets.push(fields.position);
    // Ids ascend. Were they not to, fragments would be removed and added again: slower, and still right.
    this.#removeUpTo(fragment.id);
  }

  finish(): FragmentList {
    this.#removeUpTo(Infinity);
    return { bytes: this.#bytes, offsets: this.#offsets, fragments: this.#fragments };
  }

  /** Doubles its stride while entries match and halves it after a mismatch. */
  #identicalRun(start: number, end: number): number {
    const { bytes, offsets, fragments } = this.#previous;
    const shift = start - (offsets[this.#cursor] ?? 0);
    let next = this.#cursor;
    let growing = true;
    for (let stride = 1; stride >= 1 && next < fragments.length;) {
      const upTo = Math.min(next + stride, fragments.length);
      const from = offsets[next]!;
      const to = offsets[upTo]!;
      const same = to + shift <= end && this.#bytes.compare(bytes, from, to, from + shift, to + shift) === 0;
      if (same) next = upTo;
      else growing = false;
      stride = growing ? stride * 2 : stride >> 1;
    }
    return next - this.#cursor;
  }

  #reuse(count: number, start: number): number {
    const { offsets, fragments } = this.#previous;
    const shift = start - offsets[this.#cursor]!;
    for (const end = this.#cursor + count; this.#cursor < end; this.#cursor++) {
      this.#fragments.push(fragments[this.#cursor]!);
      this.#offsets.push(offsets[this.#cursor + 1]! + shift);
    }
    return offsets[this.#cursor]! + shift;
  }

  #removeUpTo(id: number): void {
    const { fragments } = this.#previous;
    while (this.#cursor < fragments.length && fragments[this.#cursor]!.id <= id) {
      this.removed.push(fragments[this.#cursor++]!);
    }
  }
}
