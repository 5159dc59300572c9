import { expect, test } from "vitest";
import { Choices, Sizes } from "./column.ts";

const LENGTH = 10_000;

/** Sets each position twice, so that every kind of value replaces every other. */
function expectLastValues(column, values, unset) {
  const expected = Array.from({ length: LENGTH + 5000 }, () => unset);
  for (const step of [1, 1 / values.length]) {
    for (let position = 0; position < LENGTH; position++) {
      expected[position] = values[Math.floor(position * step) % values.length];
      column.set(position, expected[position]);
    }
    expect(expected.filter((value, position) => !Object.is(column.get(position), value))).toEqual([]);
  }
}

test("sizes come back exactly, on both sides of what fits in four bytes", () => {
  expectLastValues(
    new Sizes(),
    [0, 1, -1, 0.5, 2 ** 31 - 2, 2 ** 31 - 1, 2 ** 31, 2 ** 32, 2 ** 53, NaN],
    NaN,
  );
});

test.each([3, 255, 256, 700])("each of %i different choices comes back as itself", (count) => {
  const values = Array.from({ length: count }, () => ({}));
  expectLastValues(new Choices(), values, undefined);
});
