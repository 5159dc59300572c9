import { cpSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { collect, explainGrowth, scan } from "@lancegc/core";
import { keepLast, retainFor } from "@lancegc/policies";
import {
  backdate,
  bytesOnDisk,
  engines,
  filesOnDisk,
  letTimePass,
  newTable,
  openTable,
  rowsFrom,
  scratchDirectory,
} from "@lancegc/testing";
import { describe, expect, test } from "vitest";

const HOUR_MS = 3_600_000;
const growthOf = async (uri) => explainGrowth(await scan(uri));
const expire = (uri, count) => collect(uri, { rules: [retainFor(0), keepLast(count)], grace: 0 });

describe.each(engines)("on $name", ({ lancedb }) => {
  test("each operation is charged what it added to the disk", async () => {
    const { table, uri } = await newTable(lancedb);
    const written = () =>
      bytesOnDisk(uri) - (filesOnDisk(uri).get("_versions/latest_version_hint.json") ?? 0);
    const added = { overwrite: written() };
    const steps = [
      ["append", () => table.add(rowsFrom(10, 10))],
      ["create-index", () => table.createIndex("text", { config: lancedb.Index.fts() })],
      ["delete", () => table.delete("id = 3")],
      ["append", () => table.add(rowsFrom(20, 500))],
      ["update", () => table.update({ where: "id = 4", values: { text: "new" } })],
      ["restore", () => table.checkout(2).then(() => table.restore())],
    ];
    for (const [operation, step] of steps) {
      const before = written();
      await step();
      added[operation] = (added[operation] ?? 0) + written() - before;
    }
    const { operations, earlierBytes, uncommittedBytes } = await growthOf(uri);
    expect(operations.map(({ operation, bytes }) => [operation, bytes])).toEqual(
      Object.entries(added).sort((a, b) => b[1] - a[1]),
    );
    expect(operations.find(({ operation }) => operation === "append").commitCount).toBe(2);
    expect([earlierBytes, uncommittedBytes]).toEqual([0, 0]);
  });

  test("the longest write is the slow one, and a copy or a backdated table shows none", async () => {
    const { table, uri } = await newTable(lancedb);
    const before = filesOnDisk(uri);
    await table.add(rowsFrom(10, 10));
    const path = [...filesOnDisk(uri).keys()].find((each) => each.startsWith("data/") && !before.has(each));
    utimesSync(join(uri, path), new Date(), new Date(Date.now() - 3 * HOUR_MS));
    await table.add(rowsFrom(20, 10));
    const { longestWrite } = await growthOf(uri);
    expect(longestWrite).toMatchObject({ path, version: 2, branch: null, operation: "append" });
    expect(longestWrite.delayMs / HOUR_MS).toBeCloseTo(3, 1);

    letTimePass(uri, 30);
    const copy = join(scratchDirectory(), "t.lance");
    cpSync(uri, copy, { recursive: true });
    expect((await growthOf(copy)).longestWrite).toBeNull();
    backdate(copy, 8);
    expect((await growthOf(copy)).longestWrite).toBeNull();
  });

  test.each([
    ["the oldest version left", async (table) => table.add(rowsFrom(30, 1)), 1],
    ["a restore", (table) => table.checkout(1).then(() => table.restore()), 2],
    ["a branch", async (table) => (await table.branches()).create("dev", "main", 2), 1],
  ])("an old file that %s names is not taken for a slow write", async (_, act, keptCount) => {
    const { table, uri } = await newTable(lancedb);
    await table.add(rowsFrom(0, 10), { mode: "overwrite" });
    letTimePass(uri, 86_400);
    await act(await openTable(uri, lancedb));
    expect((await growthOf(uri)).longestWrite.delayMs).toBeLessThan(HOUR_MS);
    await expire(uri, keptCount);
    const { longestWrite, earlierBytes } = await growthOf(uri);
    expect(longestWrite).toBeNull();
    expect(earlierBytes).toBe(bytesOnDisk(join(uri, "data")));
  });
});
