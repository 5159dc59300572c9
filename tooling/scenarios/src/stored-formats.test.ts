import {
  appendFileSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { apply, collect, listLeases, localStore, scan } from "@lancegc/core";
import { removalLedger } from "@lancegc/policies";
import { openTable, readIds, scratchDirectory } from "@lancegc/testing";
import { describe, expect, it } from "vitest";

// formats/<N> is what a release with format N stored for the sample table below. These files never change.
const fixtures = join(import.meta.dirname, "../fixtures");
const LEDGER = "_lancegc/ledger.jsonl";

function sampleWith(format, ...stored) {
  const uri = join(scratchDirectory(), "t.lance");
  cpSync(join(fixtures, "tables/rebase-restore/lake/t.lance"), uri, { recursive: true });
  for (const name of stored)
    cpSync(join(fixtures, "formats", format, name), join(uri, "_lancegc", name), { recursive: true });
  return uri;
}

function removeOldManifests(uri) {
  const manifests = readdirSync(join(uri, "_versions")).filter((name) => name.endsWith(".manifest"));
  for (const name of manifests.sort().slice(1)) rmSync(join(uri, "_versions", name));
}

describe.each(readdirSync(join(fixtures, "formats")))("format %s", (format) => {
  it("a ledger tells stranded from unverified", async () => {
    const uri = sampleWith(format, "ledger.jsonl");
    removeOldManifests(uri);
    const { files, bytes } = await scan(uri);
    expect(files.filter(({ state }) => state === "stranded")).toHaveLength(6);
    expect(bytes.unverified).toBe(698);
  });

  it("a record of clones protects them, and refuses the table if it is damaged", async () => {
    const uri = sampleWith(format, "clones.jsonl");
    // The record names its table by location, which a checkout cannot have.
    const local = localStore();
    const store = new Proxy(local, {
      get: (_, method) =>
        typeof local[method] !== "function"
          ? local[method]
          : async (path, ...rest) => {
              if (method === "resolve") return path.startsWith("/srv/lake") ? path : undefined;
              return local[method](path?.replace("/srv/lake", dirname(uri)), ...rest);
            },
    });
    const refusals = async () =>
      (await scan("/srv/lake/t.lance", { store })).refusals.map(({ message }) => message);
    expect(await refusals()).toEqual([expect.stringContaining("/srv/clones/c.lance was a clone")]);
    appendFileSync(join(uri, "_lancegc/clones.jsonl"), "x");
    expect(await refusals()).toEqual([expect.stringContaining("is damaged")]);
  });

  it("a time to live that is written as text is honoured", async () => {
    const uri = sampleWith(format, "leases");
    const path = join(uri, "_lancegc/leases/read.json");
    writeFileSync(path, readFileSync(path, "utf8").replace("600", '"86400"'));
    expect(await listLeases(uri)).toContainEqual(
      expect.objectContaining({ kind: "read", ttlSeconds: 86_400 }),
    );
  });

  it("leases are read whole", async () => {
    const leases = await listLeases(sampleWith(format, "leases"));
    expect(leases.sort((a, b) => a.id.localeCompare(b.id))).toMatchObject([
      { kind: "read", version: "3", branch: null, owner: "export", ttlSeconds: 600 },
      { kind: "write", owner: "ingest", ttlSeconds: 3600 },
    ]);
  });

  it("retired manifests hold their files, until any pass finishes the job", async () => {
    const uri = sampleWith(format, "retired");
    removeOldManifests(uri);
    expect((await scan(uri)).bytes.history).toBe(3019);
    expect((await collect(uri, { rules: [], grace: "0s" })).freed.bytes).toBe(3019);
    expect(readdirSync(join(uri, "_lancegc/retired"))).toEqual([]);
    expect(await readIds(await openTable(uri))).toHaveLength(3);
  });

  it("a plan applies", async () => {
    const uri = sampleWith(format);
    const plan = JSON.parse(readFileSync(join(fixtures, "formats", format, "plan.json"), "utf8"));
    // A checkout keeps neither the table's place nor its file times.
    for (const file of plan.files) file.modifiedMs = statSync(join(uri, file.path)).mtimeMs;
    expect((await apply({ ...plan, uri }, { grace: "0s" })).freed).toEqual(plan.reclaimable);
    expect(await readIds(await openTable(uri))).toHaveLength(3);
    await expect(apply({ ...plan, uri, format: 99 })).rejects.toThrow(/newer lancegc/);
    await expect(apply({ ...plan, uri, files: [{}] })).rejects.toThrow(/not a lancegc plan/);
  });
});

describe("the ledger", () => {
  const byLedger = { rules: [removalLedger()], grace: "0s" };
  function stranded(editLedger = (text) => text) {
    const uri = sampleWith("1", "ledger.jsonl");
    removeOldManifests(uri);
    writeFileSync(join(uri, LEDGER), editLedger(readFileSync(join(uri, LEDGER), "utf8")));
    return uri;
  }

  it("if damaged, is ignored with a warning and replaced", async () => {
    const uri = stranded((text) => text.replace(".txn", ".tyn"));
    expect(await collect(uri, byLedger)).toMatchObject({
      freed: { fileCount: 0 },
      warnings: [{ code: "ledger-damaged" }],
    });
    expect((await collect(uri, byLedger)).warnings).toEqual([]);
  });

  it("if newer, is ignored and left untouched", async () => {
    const uri = stranded((text) => text.replace('"format":1', '"format":99'));
    const before = readFileSync(join(uri, LEDGER));
    expect(await collect(uri, byLedger)).toMatchObject({
      freed: { fileCount: 0 },
      warnings: [{ code: "ledger-newer" }],
    });
    expect(readFileSync(join(uri, LEDGER))).toEqual(before);
  });

  it("is no evidence for a file whose size has changed", async () => {
    const uri = stranded();
    const { path } = (await scan(uri)).files.find(
      ({ state, kind }) => state === "stranded" && kind === "data",
    );
    writeFileSync(join(uri, path), "another file under the same name");
    expect((await collect(uri, byLedger)).freed.fileCount).toBe(5);
    expect(existsSync(join(uri, path))).toBe(true);
  });

  it("is no evidence for an index directory that has gained a file", async () => {
    const uri = join(scratchDirectory(), "t.lance");
    cpSync(join(fixtures, "tables/clones/lake/src.lance"), uri, { recursive: true });
    await collect(uri, { rules: [] });
    removeOldManifests(uri);
    const indexStates = async () =>
      (await scan(uri)).files.filter(({ kind }) => kind === "index").map(({ state }) => state);
    expect(await indexStates()).toEqual(["stranded", "stranded"]);
    writeFileSync(join(uri, "_indices", readdirSync(join(uri, "_indices"))[0], "new.lance"), "being built");
    expect(await indexStates()).toEqual(["unverified", "unverified", "unverified"]);
  });

  it("is no evidence while it is ahead of the manifests, as in a replica that is being copied", async () => {
    const uri = sampleWith("1", "ledger.jsonl");
    const manifests = readdirSync(join(uri, "_versions")).filter((name) => name.endsWith(".manifest"));
    for (const name of manifests.sort().slice(0, -1)) rmSync(join(uri, "_versions", name));
    expect((await collect(uri, byLedger)).freed.fileCount).toBe(0);
  });

  it("forgets the files that are gone, and is not written again without need", async () => {
    const uri = stranded();
    await collect(uri, byLedger);
    const [, rows] = readFileSync(join(uri, LEDGER), "utf8").split("\n");
    expect(JSON.parse(rows).map(([path]) => existsSync(join(uri, path)))).toEqual([true, true, true, true]);
    utimesSync(join(uri, LEDGER), 1e9, 1e9);
    await collect(uri, byLedger);
    expect(statSync(join(uri, LEDGER)).mtimeMs).toBe(1e12);
  });
});
