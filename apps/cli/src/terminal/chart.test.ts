import picocolors from "picocolors";
import { expect, test } from "vitest";
import { lineChart } from "./chart.ts";

const plain = picocolors.createColors(false);
const seriesOf = (name, sizes) => ({
  name,
  points: sizes.map((bytes, index) => ({ atMs: index * 1000, bytes })),
});

test("one short peak among many points sets the scale", () => {
  const sizes = Array.from({ length: 5000 }, (_, index) => (index === 1234 ? 5120 : 0));
  expect(lineChart(plain, [seriesOf("a", sizes)])[1]).toMatch(/^ +5 KiB ┼ +╭╮$/);
});

test("a single point, no bytes and no points are all drawn, and a name stays text", () => {
  const lines = lineChart(plain, [seriesOf("a\x1b[2J", [0]), seriesOf("empty", [])]);
  expect(lines[0]).toBe("a\\u001b[2J");
  expect(lines.at(-2)).toMatch(/0 B ┼─+$/);
  expect(lineChart(plain, [])).toEqual([]);
});

test("with colours the series share one plot", () => {
  const lines = lineChart(picocolors.createColors(true), [seriesOf("a", [1, 900]), seriesOf("b", [900, 1])]);
  expect(lines.filter((line) => line.includes(" 900 B"))).toHaveLength(1);
  expect(lines.slice(-2).map((line) => line.at(-1))).toEqual(["a", "b"]);
});
