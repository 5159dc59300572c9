import { spawn } from "node:child_process";
import { once } from "node:events";
import { collect, withReadLease } from "@lancegc/core";
import { writerLeases } from "@lancegc/policies";
import { filesOnDisk, lance13, newTable, openTable, readIds, rowsFrom } from "@lancegc/testing";
import { describe, expect, it, onTestFinished } from "vitest";
import {
  appendInFlight,
  existing,
  expireAll,
  IDS_AT_5,
  idsFrom,
  later,
  latestIds,
  leaseFiles,
  tableWithPast,
} from "./races-stage.ts";

it("a lease holder that is killed holds its files until the lease lapses, and no longer", async () => {
  const { uri } = await tableWithPast();
  const program = `
    const { withWriteLease } = await import("@lancegc/core");
    await withWriteLease(process.argv[1], () => new Promise(() => { console.log("held"); process.stdin.resume(); }));`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", program, uri], {
    cwd: import.meta.dirname,
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  await once(child.stdout, "data");
  const { files } = await appendInFlight(uri);
  child.kill("SIGKILL");
  await once(child, "exit");

  const options = { rules: [writerLeases({ minAge: "0s" }), ...expireAll.rules], grace: "0s", wait: "0s" };
  const early = await collect(uri, { ...options, store: later(50 * 60_000) });
  expect(early).toMatchObject({ freed: { fileCount: 0 }, warnings: [{ code: "lease-timeout" }] });
  expect(leaseFiles(uri)).toHaveLength(1);

  const late = await collect(uri, { ...options, store: later(61 * 60_000) });
  expect(late).toMatchObject({ expiredVersionCount: 4, warnings: [] });
  expect([existing(uri, files), leaseFiles(uri)]).toEqual([[], []]);
  expect(await latestIds(uri)).toEqual(IDS_AT_5);
});

describe("a long scan while the table is overwritten and collected with a window of 0s", () => {
  async function slowScan(lease) {
    const { uri, table } = await newTable();
    for (const first of [10, 20, 30]) await table.add(rowsFrom(first, 10));
    await table.createIndex("text", { config: lance13.Index.fts() });
    const ids = await lease(uri, async () => {
      const reader = await openTable(uri);
      const seen = [];
      for (const offset of [0, 10, 20, 30]) {
        seen.push(...(await reader.query().offset(offset).limit(10).toArray()).map(({ id }) => id));
        await table.add(rowsFrom(100, 1), { mode: "overwrite" });
        await collect(uri, { ...expireAll, grace: "0s" });
      }
      expect(await reader.query().fullTextSearch("word35").toArray()).toHaveLength(1);
      return seen;
    });
    return { uri, table, ids };
  }

  it("reads every row under a read lease, whose end frees them", async () => {
    const { uri, table, ids } = await slowScan(withReadLease);
    expect(ids).toEqual(idsFrom(0, 40));
    await collect(uri, expireAll);
    expect([...filesOnDisk(uri).keys()].filter((path) => /^(?:data|_indices)/.test(path))).toHaveLength(1);
    expect(await readIds(table)).toEqual([100]);
  });

  it("control: fails without one", async () => {
    await expect(slowScan((_, work) => work())).rejects.toThrow(/not found/i);
  });
});
