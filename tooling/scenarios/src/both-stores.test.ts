import {
  apply,
  breakLease,
  collect,
  findTables,
  listLeases,
  plan,
  scan,
  verify,
  withReadLease,
  withWriteLease,
} from "@lancegc/core";
import { ageThreshold, removalLedger, retainFor, singleWriter, writerLeases } from "@lancegc/policies";
import {
  engines,
  interceptStore,
  lance13,
  openTable,
  readEveryVersion,
  readIds,
  rowsFrom,
} from "@lancegc/testing";
import { describeOnBothStores } from "@lancegc/testing/places";
import { describe, expect, it, vi } from "vitest";

const everything = { rules: [retainFor("0s"), removalLedger(), singleWriter()], grace: "20ms" };
const ids = (first, count = 10) => rowsFrom(first, count).map(({ id }) => id);
const overwrite = (table, first) => table.add(rowsFrom(first, 10), { mode: "overwrite" });
const compact = (table) => table.optimize({ cleanupOlderThan: new Date(0) });
const sum = (sizes) => [...sizes.values()].reduce((a, b) => a + b, 0);
const readLatest = async (uri, lancedb = lance13) => [...(await readEveryVersion(uri, lancedb))].slice(-1);

describeOnBothStores("collection", (place) => {
  /** Version n holds the ten ids from 100 × (n − 1). */
  async function newTable(versionCount, lancedb = lance13, folder = "lake") {
    const database = `${await place.newRoot()}/${folder}`;
    const db = await lancedb.connect(database);
    const table = await db.createTable("t", rowsFrom(0, 10));
    for (let n = 1; n < versionCount; n++) await overwrite(table, n * 100);
    return { db, database, table, uri: `${database}/t.lance` };
  }

  describe.each(engines)("$name", ({ lancedb }) => {
    it("history: the states add up, planned = reported = gone, and a tag keeps its version", async () => {
      const { table, uri } = await newTable(1, lancedb);
      await table.createIndex("text", { config: lancedb.Index.fts() });
      for (const round of [1, 2]) {
        await table.add(rowsFrom(round * 10, 10));
        await table.delete(`id = ${round}`);
        await compact(table);
      }
      await (await table.tags()).create("old", 4);
      await place.put(`${uri}/data/notes.txt`, "a stranger's");
      const rows = await readEveryVersion(uri, lancedb);
      const before = await place.files(uri, { own: true });

      const inventory = await scan(uri);
      expect(inventory.bytes).toMatchObject({ total: sum(before), foreign: 12, stranded: 0 });
      expect(await place.files(uri, { own: true })).toEqual(before);
      const planned = plan(inventory, everything);
      const report = await collect(uri, everything);

      const after = await place.files(uri);
      const gone = [...before.keys()].filter((path) => !after.has(path)).sort();
      expect(gone).toEqual(
        planned.files.flatMap(({ path, verdict }) => (verdict === "delete" ? [path] : [])).sort(),
      );
      expect(gone.some((path) => path.startsWith("_indices/"))).toBe(true);
      expect(report.freed).toEqual({ fileCount: gone.length, bytes: sum(before) - sum(after) });
      expect([...(await readEveryVersion(uri, lancedb))]).toEqual(
        [4, await table.version()].map((v) => [v, rows.get(v)]),
      );
      expect([...(await place.files(uri, { own: true })).keys()].join()).not.toContain("retired");
    });

    it("a table is found by the awkward location that made it, and a branch keeps its parent's files", async () => {
      const { table, uri, database } = await newTable(
        2,
        lancedb,
        place.kind === "s3" ? "my lake/é$+%25" : "my lake",
      );
      await (await (await table.branches()).create("fix/x")).add(rowsFrom(900, 10));
      for (const first of [200, 300]) await overwrite(table, first);
      expect((await findTables([database])).tables.map(({ name }) => name)).toContain("t");

      expect((await collect(uri, everything)).freed.fileCount).toBeGreaterThan(0);
      expect([...(await readEveryVersion(uri, lancedb))]).toEqual([
        [2, ids(100)],
        [4, ids(300)],
      ]);
      const branch = await (await (await openTable(uri, lancedb)).branches()).checkout("fix/x");
      expect(await readIds(branch)).toEqual([...ids(100), ...ids(900)]);
    });

    it("a sibling clone, and one under `also`, keep the files they read", async () => {
      const { db, table, uri, database } = await newTable(2, lancedb);
      // In the same bucket, as Lance cannot clone from one to another.
      const elsewhere = `${database}-other/deep`;
      await db.cloneTable("near", uri);
      await overwrite(table, 200);
      await (await lancedb.connect(elsewhere)).cloneTable("far", uri);
      await overwrite(table, 300);

      await expect(collect(uri, { ...everything, also: [`${elsewhere}-typo`] })).rejects.toThrow(
        /does not exist/,
      );
      expect((await collect(uri, { ...everything, also: [elsewhere] })).expiredVersionCount).toBe(3);
      expect(await readLatest(`${database}/near.lance`, lancedb)).toEqual([[2, ids(100)]]);
      expect(await readLatest(`${elsewhere}/far.lance`, lancedb)).toEqual([[3, ids(200)]]);
      expect((await place.files(`${uri}/data`)).size).toBe(3);
    });
  });

  it("stranded: files whose manifests another cleaner removed go at once, by the ledger alone", async () => {
    const { uri } = await newTable(4);
    await collect(uri, { rules: [] });
    for (const { path, role } of (await scan(uri)).versions)
      if (role === "older") await place.remove(`${uri}/${path}`);
    const { stranded, unverified } = (await scan(uri)).bytes;
    expect([stranded > 0, unverified]).toEqual([true, 0]);

    expect((await collect(uri, { rules: [ageThreshold()], grace: "0s" })).freed.bytes).toBe(0);
    expect((await collect(uri, { rules: [removalLedger()], grace: "0s" })).freed.bytes).toBe(stranded);
    expect([...(await readEveryVersion(uri))]).toEqual([[4, ids(300)]]);
  });

  it("lost commits: their files stay while a write lease is held, and go when it ends", async () => {
    const { table, uri } = await newTable(1);
    await table.createIndex("text", { config: lance13.Index.fts() });
    await table.add(rowsFrom(10, 10));
    await compact(table);
    await table.add(rowsFrom(20, 10));
    const optimizer = await openTable(uri);
    await table.mergeInsert("id").whenMatchedUpdateAll().execute(rowsFrom(2, 3));
    await expect(compact(optimizer)).rejects.toThrow(/conflict/i);
    const { unverified } = (await scan(uri)).bytes;
    expect(unverified).toBeGreaterThan(0);
    const rows = await readEveryVersion(uri);

    const options = { rules: [writerLeases({ minAge: "0s" })], grace: "0s" };
    const held = await withWriteLease(uri, () => collect(uri, { ...options, wait: "50ms" }));
    expect([held.freed.bytes, held.warnings.map(({ code }) => code)]).toEqual([0, ["lease-timeout"]]);

    const waiting = Promise.withResolvers();
    const { pass } = await withWriteLease(uri, async () => {
      const started = collect(uri, {
        ...options,
        onProgress: ({ phase }) => phase === "leases" && waiting.resolve(),
      });
      await Promise.race([waiting.promise, started]);
      return { pass: started };
    });
    expect((await pass).freed.bytes).toBe(unverified);
    expect(await readEveryVersion(uri)).toEqual(rows);
  });

  it("a read lease keeps its version and all later ones, until it ends", async () => {
    const { uri } = await newTable(4);
    await withReadLease(uri, () => collect(uri, everything), { version: 3 });
    expect([...(await readEveryVersion(uri))]).toEqual([
      [3, ids(200)],
      [4, ids(300)],
    ]);
    expect(await listLeases(uri)).toEqual([]);
    expect((await collect(uri, everything)).expiredVersionCount).toBe(1);
  });

  it("a lease is renewed, and once broken it stays broken and its holder is told", async () => {
    const { uri } = await newTable(1);
    const work = async ({ signal }) => {
      const [{ id, renewedAtMs }] = await listLeases(uri);
      await vi.waitUntil(async () => (await listLeases(uri))[0].renewedAtMs > renewedAtMs, {
        timeout: 60_000,
        interval: 200,
      });
      expect(await breakLease(uri, id)).toBe(true);
      expect(await breakLease(uri, id)).toBe(false);
      await vi.waitUntil(() => signal.aborted, { timeout: 60_000 });
      expect(await listLeases(uri)).toEqual([]);
    };
    await expect(withWriteLease(uri, work, { ttl: "10s" })).rejects.toMatchObject({ code: "lease-lost" });
  });

  it("a version that is tagged during the grace is put back", async () => {
    const { uri } = await newTable(4);
    let moved = false;
    const store = interceptStore(place.store(), async ({ method }) => {
      if (moved && method === "list")
        await place.put(`${uri}/_refs/tags/late.json`, '{"version":2,"manifestSize":0}');
      moved = method === "move";
    });
    expect(await collect(uri, { ...everything, store })).toMatchObject({
      expiredVersionCount: 2,
      restoredVersionCount: 1,
    });
    expect([...(await readEveryVersion(uri))]).toEqual([
      [2, ids(100)],
      [4, ids(300)],
    ]);
  });

  it("a saved plan only shrinks, and is refused by a table that was made again", async () => {
    const { db, table, uri } = await newTable(4);
    const saved = JSON.stringify(plan(await scan(uri), everything));
    await (await table.tags()).create("since", 2);
    await overwrite(table, 400);
    expect((await apply(JSON.parse(saved), { grace: "0s" })).expiredVersionCount).toBe(2);
    expect([...(await readEveryVersion(uri))]).toEqual([
      [2, ids(100)],
      [4, ids(300)],
      [5, ids(400)],
    ]);

    await db.dropTable("t");
    const again = await db.createTable("t", rowsFrom(0, 10));
    for (const first of [100, 200, 300]) await overwrite(again, first);
    await expect(apply(JSON.parse(saved), { grace: "0s" })).rejects.toMatchObject({ code: "table-replaced" });
    expect((await readEveryVersion(uri)).size).toBe(4);
  });

  it("a table that lacks a file of its latest version is refused, and verify names the file", async () => {
    const { uri } = await newTable(2);
    const { path } = (await scan(uri)).files.find(({ kind, state }) => kind === "data" && state === "live");
    await place.remove(`${uri}/${path}`);
    const before = await place.files(uri);
    expect((await verify(uri)).missing).toEqual([path]);
    await expect(collect(uri, everything)).rejects.toMatchObject({ code: "missing-files" });
    expect(await place.files(uri)).toEqual(before);
  });

  it("a table at the top of a bucket or a folder is collected", async () => {
    const { uri } = await newTable(3);
    const top = await place.newRoot();
    const copy = async (from, to) => {
      for (const path of (await place.files(from)).keys())
        await place.put(`${to}/${path}`, await place.get(`${from}/${path}`));
    };
    // Locally the folder's siblings would be every other temporary folder.
    const root = place.kind === "s3" ? top : `${top}/plain`;
    await copy(uri, root);
    expect((await collect(`${root}/`, everything)).expiredVersionCount).toBe(2);
    const readable = `${await place.newRoot()}/t.lance`;
    await copy(root, readable);
    expect([...(await readEveryVersion(readable))]).toEqual([[3, ids(200)]]);
  });

  it("ages go by the store's clock, not by this machine's", async () => {
    const { uri } = await newTable(2);
    await place.put(`${uri}/data/lost.lance`, "a write in flight");
    const store = place.store();
    const later = { ...store, now: async () => (await store.now()) + 8 * 86_400_000 };
    const defaults = { rules: [retainFor(), ageThreshold()], grace: "0s" };
    expect((await collect(uri, { ...defaults, store })).freed.fileCount).toBe(0);
    expect((await collect(uri, { ...defaults, store: later })).expiredVersionCount).toBe(1);
    expect((await place.files(`${uri}/data`)).size).toBe(1);
  });
});
