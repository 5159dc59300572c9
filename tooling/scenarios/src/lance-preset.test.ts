import { randomUUID } from "node:crypto";
import { cpSync, mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { plan, scan } from "@lancegc/core";
import { adjustPolicy, presetPolicy } from "@lancegc/policies";
import {
  backdate,
  filesOnDisk,
  lance13,
  letTimePass,
  newTable,
  openTable,
  readEveryVersion,
  rowsFrom,
  scratchDirectory,
} from "@lancegc/testing";
import { makeStrandedTable, makeUnverifiedTable } from "@lancegc/workloads";
import { describe, expect, test } from "vitest";

const DAY_S = 86_400;

/** `optimize()` compacts before it cleans. Afterwards it has nothing left to commit. */
async function quieten(uri) {
  const table = await openTable(uri);
  for (let before; before !== (await table.version());) {
    before = await table.version();
    await table.optimize({ cleanupOlderThan: new Date(0) });
  }
}

/** Plans with the preset, then lets Lance 13 clean up. Returns the paths on which they differ. */
async function predictThenClean(uri, days) {
  const { rules } = adjustPolicy(presetPolicy("lance"), { retain: `${days}d` });
  const predicted = plan(await scan(uri), { rules });
  const before = filesOnDisk(uri);
  const table = await openTable(uri);
  const { prune } = await table.optimize({ cleanupOlderThan: new Date(Date.now() - days * DAY_S * 1000) });
  const after = filesOnDisk(uri);
  expect([...after.keys()].filter((path) => !before.has(path))).toEqual([]);
  const freed = [...before.keys()].filter((path) => !after.has(path));
  const planned = predicted.files.filter(({ verdict }) => verdict === "delete").map(({ path }) => path);
  return {
    predicted,
    prune,
    freedBytes: freed.reduce((sum, path) => sum + before.get(path), 0),
    onlyLance: freed.filter((path) => !planned.includes(path)),
    onlyPreset: planned.filter((path) => after.has(path)),
  };
}

async function expectToTheByte(uri, days) {
  const { predicted, prune, freedBytes, onlyLance, onlyPreset } = await predictThenClean(uri, days);
  expect({ onlyLance, onlyPreset }).toEqual({ onlyLance: [], onlyPreset: [] });
  expect(predicted.reclaimable.bytes).toBe(freedBytes);
  expect(predicted.reclaimable.bytes).toBe(prune.bytesRemoved);
  expect(predicted.expiredVersionCount).toBe(prune.oldVersionsRemoved);
  return freedBytes;
}

/** What a writer does on one day. */
const histories = {
  appends: async (table, day) => {
    for (let i = 0; i < 3; i++) await table.add(rowsFrom(100 * day + 10 * i, 10));
  },
  "deletes, updates and upserts": async (table, day) => {
    await table.add(rowsFrom(100 * day, 50));
    await table.delete(`id = ${100 * day}`);
    await table.update({ where: `id = ${100 * day + 1}`, values: { text: "common again" } });
    await table
      .mergeInsert("id")
      .whenMatchedUpdateAll()
      .whenNotMatchedInsertAll()
      .execute(rowsFrom(100 * day + 45, 10));
  },
  "rebuilt indexes": async (table, day) => {
    await table.add(rowsFrom(100 * day, 50));
    await table.createIndex("text", { config: lance13.Index.fts(), replace: true });
    await table.createIndex("id", { replace: true });
  },
  "overwrites and restores": async (table, day) => {
    await table.add(rowsFrom(100 * day, 50), { mode: "overwrite" });
    await table.checkout(day % 2 === 0 ? 1 : await table.version());
    await table.restore();
  },
  "added and dropped columns": async (table, day) => {
    await table.addColumns([{ name: `c${day}`, valueSql: "id * 2" }]);
    if (day > 1) await table.dropColumns([`c${day - 1}`]);
  },
};

/** Four days of writes, 10.5, 7.5, 4.5 and 1.5 days ago. */
async function tableWith(history) {
  const { uri } = await newTable();
  for (let day = 1; day <= 4; day++) {
    await history(await openTable(uri), day);
    if (day === 4) await quieten(uri);
    letTimePass(uri, (day === 4 ? 1.5 : 3) * DAY_S);
  }
  return uri;
}

function leave(uri, path, daysOld) {
  mkdirSync(dirname(join(uri, path)), { recursive: true });
  writeFileSync(join(uri, path), "left behind by a writer");
  const time = new Date(Date.now() - daysOld * DAY_S * 1000);
  utimesSync(join(uri, path), time, time);
  return path;
}

function leaveOrphans(uri, daysOld) {
  const stem = `data/${randomUUID()}`;
  const id = Math.round(daysOld * 10);
  const paths = [
    `${stem}.lance`,
    `${stem}/${"1".padEnd(32, "0")}.blob`,
    `_indices/${randomUUID()}/page_data.lance`,
    `_deletions/0-1-${id}.arrow`,
    `_deletions/0-1-${id}.bin`,
    `_transactions/1-${randomUUID()}.txn`,
    `_versions/.tmpAb${id}`,
    `_versions/18446744073709550000.manifest#${id}`,
    `_versions/1.manifest-${randomUUID()}`,
    `data/.tmpAb${id}`,
    `data/${randomUUID()}.lance#1`,
    `_indices/.tmpAb${id}`,
    `_deletions/.tmpAb${id}`,
    `_transactions/.tmpAb${id}`,
    `data/notes-${id}.txt`,
    `notes-${id}.txt`,
  ];
  for (const path of paths) leave(uri, path, daysOld);
}

describe("the lance preset predicts to the byte what Lance 13 frees", () => {
  test.each(Object.entries(histories))("after %s, at shorter and shorter windows", async (_, history) => {
    const uri = await tableWith(history);
    expect(await expectToTheByte(uri, 30)).toBe(0);
    for (const days of [9, 7, 3, 0]) expect(await expectToTheByte(uri, days)).toBeGreaterThan(0);
    expect((await readEveryVersion(uri)).size).toBe(1);
  });

  test.each([30, 9, 7, 3, 0])("with orphans and temporary files of all ages, at %d days", async (days) => {
    const uri = await tableWith(histories["rebuilt indexes"]);
    for (const daysOld of [0, 6.9, 7.1, 8, 10, 20]) leaveOrphans(uri, daysOld);
    expect(await expectToTheByte(uri, days)).toBeGreaterThan(0);
  });

  test.each([
    ["stranded files", makeStrandedTable],
    ["lost commits", makeUnverifiedTable],
  ])("with real %s, new and then eight days old", async (_, make) => {
    const uri = join(scratchDirectory(), "t.lance");
    await make(lance13, uri, { rounds: 6 });
    await quieten(uri);
    await expectToTheByte(uri, 0);
    backdate(uri, 8);
    expect(await expectToTheByte(uri, 0)).toBeGreaterThan(0);
  });

  test.each([
    [0, 7],
    [0, 3],
    [0, 0],
    [8, 0],
    [8, 12],
  ])("on a copy made %d days ago, whose files Lance strands, at %d days", async (copyAge, days) => {
    const uri = join(scratchDirectory(), "t.lance");
    const source = await tableWith(async (table, day) => {
      await histories["deletes, updates and upserts"](table, day);
      await table.createIndex("id", { replace: true });
      await table.optimize({ cleanupOlderThan: new Date(0) });
    });
    cpSync(source, uri, { recursive: true });
    letTimePass(uri, copyAge * DAY_S);
    expect(await expectToTheByte(uri, days)).toBeGreaterThan(0);
    await expectToTheByte(uri, 0);
  });
});

describe("the known differences", () => {
  test("Lance throws at a tagged version past the window, where the preset keeps it and goes on", async () => {
    const uri = await tableWith(histories.appends);
    await (await (await openTable(uri)).tags()).create("release", 2);
    expect(plan(await scan(uri), presetPolicy("lance")).expiredVersionCount).toBe(6);
    await expect(predictThenClean(uri, 7)).rejects.toThrow(/tag/);
  });

  test("Lance deletes the old files of an unnamed index directory that also has new ones", async () => {
    const uri = await tableWith(histories.appends);
    const directory = `_indices/${randomUUID()}`;
    const old = leave(uri, `${directory}/part_0.lance`, 8);
    leave(uri, `${directory}/part_1.lance`, 0);
    expect(await predictThenClean(uri, 7)).toMatchObject({ onlyLance: [old], onlyPreset: [] });
  });

  test("Lance deletes old files in _indices that are not in a directory named by a UUID", async () => {
    const uri = await tableWith(histories.appends);
    const stray = leave(uri, "_indices/backup/notes.txt", 8);
    expect(await predictThenClean(uri, 7)).toMatchObject({ onlyLance: [stray], onlyPreset: [] });
  });

  test("Lance deletes what a clone reads", async () => {
    const uri = await tableWith(histories.appends);
    await (await lance13.connect(dirname(uri))).cloneTable("clone", uri, { sourceVersion: 2 });
    const { onlyLance, onlyPreset } = await predictThenClean(uri, 0);
    expect(onlyLance).toEqual([expect.stringMatching(/^data/), expect.stringMatching(/^data/)]);
    expect(onlyPreset).toEqual([]);
  });

  test("Lance leaves the history of other branches", async () => {
    const uri = await tableWith(histories.appends);
    const branch = await (await (await openTable(uri)).branches()).create("dev");
    await histories.appends(branch, 5);
    const { onlyLance, onlyPreset } = await predictThenClean(uri, 0);
    expect(onlyLance).toEqual([]);
    expect(new Set(onlyPreset.map((path) => path.slice(0, 9)))).toEqual(new Set(["tree/dev/"]));
  });
});
