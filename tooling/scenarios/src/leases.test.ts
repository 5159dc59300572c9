import { existsSync, mkdirSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { breakLease, collect, listLeases, localStore, withReadLease, withWriteLease } from "@lancegc/core";
import { writerLeases } from "@lancegc/policies";
import { interceptStore, lance13, newTable, readEveryVersion, rowsFrom } from "@lancegc/testing";
import { describeOnBothStores } from "@lancegc/testing/places";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { expireAll, leaseFiles, manifestPath, putFile, putLease, tableWithPast } from "./races-stage.ts";

const HOUR_MS = 3_600_000;
const everything = { rules: [...expireAll.rules, writerLeases({ minAge: "0s" })], grace: "0s", wait: "0s" };
const lost = (why) => ({ code: "lease-lost", message: expect.stringContaining(why) });
const versionsOf = async (uri) => [...(await readEveryVersion(uri)).keys()];
const backdate = (path, ms) => utimesSync(path, new Date(Date.now() - ms), new Date(Date.now() - ms));

/** The holder's clock and renewal timer only. Storage is real. */
function fakeHolderClock() {
  vi.useFakeTimers({ toFake: ["Date", "setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
}

describeOnBothStores("a write lease", (place) => {
  async function setUp() {
    const database = `${await place.newRoot()}/lake`;
    const { db } = await newTable(lance13, database);
    return { db, database, uri: `${database}/t.lance`, options: { store: place.store() } };
  }

  it("exists while its work runs and not after, whether that returns or throws", async () => {
    const { uri, options } = await setUp();
    const during = await withWriteLease(uri, () => listLeases(uri, options), {
      ...options,
      owner: "indexer",
    });
    expect(during).toMatchObject([{ kind: "write", owner: "indexer", ttlSeconds: 3600, lapsed: false }]);
    await expect(withWriteLease(uri, () => Promise.reject(new Error("mine")), options)).rejects.toThrow(
      "mine",
    );
    expect(await listLeases(uri, options)).toEqual([]);
  });

  it("is renewed while it is held", async () => {
    const { uri, options } = await setUp();
    const renewedAt = async () => (await listLeases(uri, options))[0].renewedAtMs;
    vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
    onTestFinished(() => void vi.useRealTimers());
    const work = async () => {
      const first = await renewedAt();
      const renewed = () => (vi.advanceTimersByTime(30_000), renewedAt());
      await expect.poll(renewed, { timeout: 60_000 }).toBeGreaterThan(first);
    };
    await withWriteLease(uri, work, options);
  });

  it("that is broken aborts its work and rejects, and no renewal creates it again", async () => {
    const { uri, options } = await setUp();
    fakeHolderClock();
    let left;
    const work = async ({ signal }) => {
      const [{ id }] = await listLeases(uri, options);
      expect([await breakLease(uri, id, options), await breakLease(uri, id, options)]).toEqual([true, false]);
      vi.advanceTimersByTime(30_000);
      await vi.waitUntil(() => signal.aborted, { timeout: 20_000 });
      left = await listLeases(uri, options);
    };
    await expect(withWriteLease(uri, work, options)).rejects.toMatchObject(lost("was removed"));
    expect(left).toEqual([]);
  });

  it("that is broken rejects even if its work ends before the next renewal", async () => {
    const { uri, options } = await setUp();
    const work = async () => breakLease(uri, (await listLeases(uri, options))[0].id, options);
    await expect(withWriteLease(uri, work, options)).rejects.toMatchObject(lost("was removed"));
  });

  it("makes no phantom table where there is none, or where one was dropped under it", async () => {
    const { db, database, uri, options } = await setUp();
    await place.put(`${database}/notes/readme.txt`, "no table");
    const work = vi.fn();
    for (const name of ["typo.lance", "notes"])
      await expect(withWriteLease(`${database}/${name}`, work, options)).rejects.toMatchObject({
        code: "no-table",
      });
    expect(work).not.toHaveBeenCalled();

    fakeHolderClock();
    const drop = async () => (await db.dropTable("t"), vi.advanceTimersByTime(30_000));
    await expect(withWriteLease(uri, drop, options)).rejects.toMatchObject(lost("was removed"));
    expect([...(await place.files(database, { own: true })).keys()]).toEqual(["notes/readme.txt"]);
    expect(await db.tableNames()).toEqual([]);
  });
});

describe("a lease's holder", () => {
  /** Advances by one renewal interval, and waits for the renewal that this starts. */
  function renewing(touch = (path) => localStore().touch(path)) {
    let last;
    const store = { ...localStore(), touch: (path) => (last = touch(path)) };
    const tick = async () => {
      vi.advanceTimersByTime(15_000);
      await last?.catch(() => undefined);
      await new Promise((resolve) => setImmediate(resolve));
    };
    return { options: { store, ttl: "1min" }, tick };
  }

  it("keeps it for many times its ttl, through a failed renewal", async () => {
    const { uri } = await newTable();
    fakeHolderClock();
    let count = 0;
    const { options, tick } = renewing(async (path) => {
      if (++count === 2) throw new Error("reset");
      return localStore().touch(path);
    });
    const work = async () => {
      for (let ticks = 0; ticks < 12; ticks++) await tick();
      return listLeases(uri);
    };
    expect(await withWriteLease(uri, work, options)).toMatchObject([{ lapsed: false }]);
  });

  it.each([
    ["fail", () => Promise.reject(new Error("down"))],
    ["hang", () => new Promise((resolve) => setTimeout(resolve, 200, true))],
  ])("is told to abort once renewals %s for a whole ttl", async (how, touch) => {
    const { uri } = await newTable();
    fakeHolderClock();
    const { options, tick } = renewing(touch);
    const aborted = [];
    const work = async ({ signal }) => {
      for (let ticks = 0; ticks < 4; ticks++) {
        await (how === "fail" ? tick() : vi.advanceTimersByTime(15_000));
        aborted.push(signal.aborted);
      }
    };
    await expect(withWriteLease(uri, work, options)).rejects.toMatchObject(lost("lapsed"));
    expect(aborted).toEqual([false, false, false, true]);
  });

  it("rejects if the machine slept past the ttl, although no timer ran", async () => {
    const { uri } = await newTable();
    fakeHolderClock();
    const sleep = () => vi.setSystemTime(Date.now() + HOUR_MS);
    await expect(withWriteLease(uri, sleep)).rejects.toMatchObject(lost("lapsed"));
    expect(leaseFiles(uri)).toEqual([]);
  });

  it("rejects if a renewal succeeded only after the lease had lapsed", async () => {
    const { uri } = await newTable();
    fakeHolderClock();
    const { options, tick } = renewing(async () => (vi.setSystemTime(Date.now() + 50_000), true));
    await expect(withWriteLease(uri, tick, options)).rejects.toMatchObject(lost("lapsed"));
  });

  it("does not renew a lease that has lapsed", async () => {
    const { uri } = await newTable();
    fakeHolderClock();
    const touch = vi.fn(async () => true);
    const { options, tick } = renewing(touch);
    const sleep = () => (vi.setSystemTime(Date.now() + HOUR_MS), tick());
    await expect(withWriteLease(uri, sleep, options)).rejects.toMatchObject(lost("lapsed"));
    expect(touch).not.toHaveBeenCalled();
  });

  it("deletes it only after a renewal under way, which on an object store could bring it back", async () => {
    const { uri } = await newTable();
    fakeHolderClock();
    const { options } = renewing(async (path) => {
      const bytes = readFileSync(path, "utf8");
      await new Promise((resolve) => setTimeout(resolve, 100));
      return Boolean(putFile(path, bytes));
    });
    await withWriteLease(uri, () => void vi.advanceTimersByTime(15_000), options);
    await new Promise((resolve) => setTimeout(resolve, 150));
    expect(leaseFiles(uri)).toEqual([]);
  });

  it("sees its caller's abort", async () => {
    const { uri } = await newTable();
    const stop = new AbortController();
    const work = ({ signal }) => (stop.abort(), signal.aborted);
    expect(await withWriteLease(uri, work, { signal: stop.signal })).toBe(true);
  });

  it("does not start its work if the lease cannot be written, or its ttl is too short to renew", async () => {
    const { uri } = await newTable();
    const work = vi.fn();
    const store = { ...localStore(), create: () => Promise.reject(new Error("full")) };
    await expect(withWriteLease(uri, work, { store })).rejects.toThrow("full");
    await expect(withWriteLease(uri, work, { ttl: "999ms" })).rejects.toThrow("at least 1s");
    expect(work).not.toHaveBeenCalled();
  });
});

describe("a read lease", () => {
  it("pins its version and all later ones, and makes no pass wait", async () => {
    const { uri } = await tableWithPast();
    const report = await withReadLease(uri, () => collect(uri, everything), { version: 3 });
    expect([report.warnings, await versionsOf(uri)]).toEqual([[], [3, 4, 5]]);
  });

  it("pins versions of its own branch only", async () => {
    const { uri, table } = await tableWithPast();
    const dev = await (await table.branches()).create("dev");
    await dev.add(rowsFrom(50, 1));
    await table.add(rowsFrom(60, 1));
    await table.add(rowsFrom(61, 1));
    await withReadLease(uri, () => collect(uri, everything), { branch: "dev", version: 5 });
    expect(existsSync(`${uri}/tree/dev/${manifestPath(5)}`)).toBe(true);
    expect(await versionsOf(uri)).toEqual([5, 7]);
  });

  const beforeCreate = (action) => ({
    store: interceptStore(localStore(), ({ method }) => (method === "create" ? action() : undefined)),
  });

  it("fails if its version expired just before the lease was written", async () => {
    const { uri } = await tableWithPast();
    const options = { version: 3, ...beforeCreate(() => collect(uri, everything)) };
    await expect(withReadLease(uri, () => "read", options)).rejects.toMatchObject({ code: "version-gone" });
    expect(leaseFiles(uri)).toEqual([]);
  });

  it("on the latest version gives what is the latest once the lease exists", async () => {
    const { uri, table } = await tableWithPast();
    const overtake = async () => (await table.add(rowsFrom(120, 1)), collect(uri, everything));
    expect(await withReadLease(uri, ({ version }) => version, beforeCreate(overtake))).toBe(6);
  });

  it("pins nothing once it has lapsed", async () => {
    const { uri } = await tableWithPast();
    backdate(putLease(uri, { format: 1, kind: "read", version: 3, ttlSeconds: 60 }), 61_000);
    await collect(uri, everything);
    expect([await versionsOf(uri), leaseFiles(uri)]).toEqual([[5], []]);
  });

  it("needs a version number", async () => {
    const { uri } = await newTable();
    await expect(withReadLease(uri, () => 0, { version: "1.0" })).rejects.toMatchObject({
      code: "bad-usage",
    });
  });
});

it("breaking a lease cannot delete anything else", async () => {
  const { uri, table } = await newTable();
  await (await table.tags()).create("keep", 1);
  mkdirSync(`${uri}/_lancegc/leases`, { recursive: true });
  await expect(breakLease(uri, "../../_refs/tags/keep")).rejects.toMatchObject({ code: "bad-usage" });
  expect(readdirSync(`${uri}/_refs/tags`)).toEqual(["keep.json"]);
});
