import { rmSync, utimesSync } from "node:fs";
import { collect, listLeases, localStore, StoreError, withWriteLease } from "@lancegc/core";
import { removalLedger, writerLeases } from "@lancegc/policies";
import { interceptStore, readEveryVersion } from "@lancegc/testing";
import { describe, expect, it } from "vitest";
import {
  appendInFlight,
  existing,
  expireAll,
  holding,
  IDS_AT_5,
  later,
  latestIds,
  leaseFiles,
  manifestPath,
  pausing,
  putFile,
  putLease,
  tableWithPast,
  warningsOf,
  writeInFlight,
} from "./races-stage.ts";

const HOUR_MS = 3_600_000;
const WRITE = { format: 1, kind: "write" };
const everything = { rules: [...expireAll.rules, writerLeases({ minAge: "0s" })], grace: "0s", wait: "0s" };
const setAge = (path, ms) => utimesSync(path, new Date(Date.now() - ms), new Date(Date.now() - ms));

describe("a pass that finds a write lease", () => {
  it("expires nothing and keeps unverified files if it times out, names the holder, and frees stranded files", async () => {
    const { uri } = await tableWithPast();
    await collect(uri, { rules: [] });
    rmSync(`${uri}/${manifestPath(1)}`);
    const { files } = await appendInFlight(uri);
    const pass = () =>
      collect(uri, { ...everything, rules: [...everything.rules, removalLedger()], wait: "30ms" });
    const report = await withWriteLease(uri, pass, { owner: "nightly-indexer" });
    expect(report).toMatchObject({
      expiredVersionCount: 0,
      freed: { fileCount: 1 },
      warnings: [{ code: "lease-timeout", message: expect.stringContaining("nightly-indexer") }],
    });
    expect(existing(uri, files)).toEqual(files);
    expect([...(await readEveryVersion(uri)).keys()]).toEqual([2, 3, 4, 5]);
  });

  it("waits for all that were held, and for none taken later, so a table that is never idle is collected", async () => {
    const { uri } = await tableWithPast();
    const { files } = await appendInFlight(uri);
    const releases = [];
    const take = async () => releases.push(await holding((work) => withWriteLease(uri, work)));
    await take();
    await take();
    let handovers = 0;
    const handOver = async () => (await take(), releases[handovers++]());
    let isWaiting = false;
    const store = interceptStore(localStore(), async ({ method, paths }) => {
      if (!isWaiting || method !== "list" || !paths[0].endsWith("/leases")) return;
      isWaiting = false;
      expect(handovers, "It waits for a lease that was taken later.").toBeLessThan(2);
      await handOver();
    });
    const onProgress = ({ phase }) => (isWaiting = phase === "leases");
    const report = await collect(uri, { ...everything, wait: "1min", store, onProgress });
    expect([handovers, report.expiredVersionCount, existing(uri, files)]).toEqual([2, 4, []]);
    expect(leaseFiles(uri)).toHaveLength(2);
    for (const release of releases) await release();
    expect(await latestIds(uri)).toEqual(IDS_AT_5);
  });

  it("stops waiting when the lease lapses", async () => {
    const { uri } = await tableWithPast();
    const path = putLease(uri, WRITE);
    const paused = pausing({ waiting: () => setAge(path, 2 * HOUR_MS) });
    expect((await collect(uri, { ...everything, wait: "5s", ...paused })).expiredVersionCount).toBe(4);
  });

  it("stops waiting when it is aborted", async () => {
    const { uri } = await tableWithPast();
    putLease(uri, WRITE);
    const stop = new AbortController();
    const onProgress = ({ phase }) => phase === "leases" && stop.abort(new Error("stop"));
    await expect(
      collect(uri, { ...everything, wait: "1h", onProgress, signal: stop.signal }),
    ).rejects.toThrow("stop");
  });

  it("leaves a lapsed lease that is renewed before it can be removed", async () => {
    const { uri } = await tableWithPast();
    const path = putLease(uri, WRITE);
    setAge(path, 2 * HOUR_MS);
    await collect(uri, { ...everything, ...pausing({ deleting: () => setAge(path, 0) }) });
    expect(leaseFiles(uri)).toHaveLength(1);
  });

  it("does not take it for lapsed because the listing was slow", async () => {
    const { uri } = await tableWithPast();
    putLease(uri, WRITE);
    let delayMs = 0;
    const store = {
      ...localStore(),
      now: async () => Date.now() + delayMs,
      list: (path) =>
        localStore()
          .list(path)
          .finally(() => (delayMs = 2 * HOUR_MS)),
    };
    expect(await listLeases(uri, { store })).toMatchObject([{ lapsed: false }]);
  });

  it("is not held up by other files among the leases", async () => {
    const { uri } = await tableWithPast();
    putFile(`${uri}/_lancegc/leases/.DS_Store`, "");
    expect((await collect(uri, everything)).expiredVersionCount).toBe(4);
  });
});

describe("a lease that cannot be understood", () => {
  it.each([
    ["is empty", ""],
    ["is not JSON", '{"format":1,"kind":"re'],
    ["has a newer format", { format: 2, kind: "read", version: "5", ttlSeconds: 1 }],
    ["has an unknown kind", { format: 1, kind: "compact" }],
    ["reads no version", { format: 1, kind: "read" }],
    ["reads something that is not a version", { format: 1, kind: "read", version: "latest" }],
    ["has a negative ttl", { ...WRITE, ttlSeconds: -1 }],
    ["is huge", " ".repeat(100_000)],
  ])("because it %s holds every version and unverified file for an hour", async (_, content) => {
    const { uri } = await tableWithPast();
    await appendInFlight(uri);
    putLease(uri, content);
    const held = await collect(uri, { ...everything, store: later(HOUR_MS / 2) });
    expect([held.freed.fileCount, warningsOf(held)]).toEqual([0, ["lease-timeout"]]);
    expect((await collect(uri, { ...everything, store: later(2 * HOUR_MS) })).expiredVersionCount).toBe(4);
  });

  it.each([
    ["permission-denied", (pass) => expect(pass).resolves.toMatchObject({ freed: { fileCount: 0 } })],
    ["storage-failed", (pass) => expect(pass).rejects.toThrow("closed")],
  ])("because reading it gives %s is never taken for absent", async (code, check) => {
    const { uri } = await tableWithPast();
    const path = putLease(uri, WRITE);
    const store = interceptStore(localStore(), ({ method, paths }) => {
      if (method === "read" && paths[0] === path) throw new StoreError(code, "closed");
    });
    await check(collect(uri, { ...everything, store }));
  });

  it("pins nothing if it is a later one that is still empty, as every lease is for a moment", async () => {
    const { uri } = await tableWithPast();
    const report = await collect(uri, { ...expireAll, ...pausing({ graceOver: () => putLease(uri, "") }) });
    expect(report.expiredVersionCount).toBe(4);
  });
});

it("leases that cover indexes free a lost index, and leave the files of a write that needs no lease", async () => {
  const { uri } = await tableWithPast();
  const index = await writeInFlight(uri, (table) => table.createIndex("id"));
  const append = await appendInFlight(uri);
  await collect(uri, { rules: [writerLeases({ covers: "indexes", minAge: "0s" })], grace: "0s" });
  expect(existing(uri, index.files).filter((path) => path.startsWith("_indices"))).toEqual([]);
  append.land();
  expect(await latestIds(uri)).toHaveLength(30);
});
