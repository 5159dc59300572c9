import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";

const VOCABULARY_SIZE = 5000;

export type Row = { id: number; text: string };

export interface RowSource {
  /** Rows with the ids from `firstId` on. Each has the word `common`, and new text on every call. */
  rows(firstId: number, count: number): Row[];
  /** A whole number from 0 up to, and without, `limit`. */
  below(limit: number): number;
}

export function rowSource(seed: number, wordsPerRow = 20): RowSource {
  const generator = xoroshiro128plus(seed);
  // Nearby seeds begin with nearly the same numbers.
  generator.jump();
  const below = (limit: number): number => Math.floor(uniformFloat64(generator) * limit);
  const text = (): string =>
    `common ${Array.from({ length: wordsPerRow }, () => `w${below(VOCABULARY_SIZE)}`).join(" ")}`;
  return {
    below,
    rows: (firstId, count) =>
      Array.from({ length: count }, (_, index) => ({ id: firstId + index, text: text() })),
  };
}
