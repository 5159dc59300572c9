import {
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import {
  collect,
  findTables,
  localStore,
  NoTableError,
  RefusedError,
  RuleError,
  scan,
  StoreError,
  verify,
} from "@lancegc/core";
import { retainFor, singleWriter } from "@lancegc/policies";
import {
  engines,
  filesOnDisk,
  interceptStore,
  newTable,
  openTable,
  readIds,
  rowsFrom,
  scratchDirectory,
} from "@lancegc/testing";
import { describe, expect, it } from "vitest";

const everything = { rules: [retainFor("0s"), singleWriter()], grace: "0s" };
const UUID = "0a0a0a0a-1111-4222-8333-444444444444";

const manifestName = (version) => `${0xffff_ffff_ffff_ffffn - BigInt(version)}.manifest`;
const manifestPath = (uri, version) => join(uri, "_versions", manifestName(version));
const firstIn = (directory) => join(directory, readdirSync(directory)[0]);

/** Adds protobuf fields at the end of the Manifest message, as a newer writer would. */
function appendFields(path, fields) {
  const bytes = readFileSync(path);
  const footer = bytes.subarray(-16);
  const offset = Number(footer.readBigUInt64LE());
  bytes.writeUInt32LE(bytes.readUInt32LE(offset) + fields.length, offset);
  writeFileSync(path, Buffer.concat([bytes.subarray(0, -16), Buffer.from(fields), footer]));
}

function writeRef(uri, path, text) {
  mkdirSync(join(uri, "_refs", path, ".."), { recursive: true });
  writeFileSync(join(uri, "_refs", path), text);
}

describe.each(engines)("$name", ({ lancedb }) => {
  /** Version 1 is dead weight; the latest, 4, has a data file, a deletion file and an index. */
  async function tableWithGarbage() {
    const made = await newTable(lancedb);
    await made.table.add(rowsFrom(100, 10), { mode: "overwrite" });
    await made.table.createIndex("id", { config: lancedb.Index.btree() });
    await made.table.delete("id = 100");
    return made;
  }
  const liveFile = async (uri, kind) =>
    join(uri, (await scan(uri)).files.find((file) => file.state === "live" && file.kind === kind).path);

  async function expectRefused(uri, code) {
    const before = filesOnDisk(uri, { own: true });
    const error = await collect(uri, everything).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(RefusedError);
    expect(error.code).toBe(code);
    expect(filesOnDisk(uri, { own: true })).toEqual(before);
    expect((await scan(uri)).bytes.total).toBeGreaterThan(0);
  }

  it.each([
    ["a cut-off latest manifest", "unreadable-manifest", (uri) => truncateSync(manifestPath(uri, 4), 200)],
    ["an empty old manifest", "unreadable-manifest", (uri) => truncateSync(manifestPath(uri, 2), 0)],
    [
      "a manifest over the size limit",
      "unreadable-manifest",
      (uri) => truncateSync(manifestPath(uri, 2), 2 ** 30 + 1),
    ],
    [
      "a manifest under another's name",
      "unreadable-manifest",
      (uri) => copyFileSync(manifestPath(uri, 1), manifestPath(uri, 5)),
    ],
    [
      "mixed naming schemes",
      "unreadable-manifest",
      (uri) => renameSync(manifestPath(uri, 1), join(uri, "_versions/1.manifest")),
    ],
    [
      "an unknown reader flag",
      "unknown-flag",
      (uri) => appendFields(manifestPath(uri, 4), [9 << 3, 0x80, 0x20]),
    ],
    [
      "an unknown writer flag in an old version",
      "unknown-flag",
      (uri) => appendFields(manifestPath(uri, 1), [10 << 3, 64]),
    ],
    [
      "an unknown manifest field",
      "unknown-field",
      (uri) => appendFields(manifestPath(uri, 4), [0xf8, 0x01, 1]),
    ],
    ["a tag that is not JSON", "unreadable-ref", (uri) => writeRef(uri, "tags/x.json", '{"version":')],
    ["a tag with no version", "unreadable-ref", (uri) => writeRef(uri, "tags/x.json", "{}")],
    ["a malformed branch ref", "unreadable-ref", (uri) => writeRef(uri, "branches/x.json", "[]")],
    ["an unknown kind of ref", "unreadable-ref", (uri) => writeRef(uri, "retention/x.json", "{}")],
    [
      "a staged manifest above the latest",
      "staged-commit",
      (uri) => writeFileSync(`${manifestPath(uri, 5)}-${UUID}`, "x"),
    ],
    ["a missing data file", "missing-files", async (uri) => rmSync(await liveFile(uri, "data"))],
    ["a cut-off data file", "missing-files", async (uri) => truncateSync(await liveFile(uri, "data"), 10)],
    ["a missing deletion file", "missing-files", async (uri) => rmSync(await liveFile(uri, "deletion"))],
    ["a missing index file", "missing-files", async (uri) => rmSync(await liveFile(uri, "index"))],
    ["refs behind a link", "symbolic-link", (uri) => symlinkSync(scratchDirectory(), join(uri, "_refs"))],
  ])("%s refuses the table untouched", async (_, code, damage) => {
    const { uri } = await tableWithGarbage();
    await Promise.resolve(damage(uri));
    await expectRefused(uri, code);
  });

  it("dangling tags, half-written refs and a stale staged manifest are no refusal", async () => {
    const { uri } = await tableWithGarbage();
    writeRef(uri, "tags/gone.json", '{"version":99,"manifestSize":1}');
    writeRef(uri, `tags/new.json.tmp.${"a".repeat(32)}`, '{"vers');
    writeFileSync(`${manifestPath(uri, 4)}-${UUID}`, "x");
    expect((await scan(uri)).findings.map(({ code }) => code)).toEqual(
      expect.arrayContaining(["dangling-tag", "half-written-ref"]),
    );
    expect((await collect(uri, everything)).expiredVersionCount).toBe(3);
    expect(readdirSync(join(uri, "_refs/tags"))).toHaveLength(2);
  });

  it("verify names a file that only an old version lacks, and which versions are whole", async () => {
    const { uri } = await tableWithGarbage();
    const { path } = (await scan(uri)).files.find(
      ({ state, kind }) => state === "history" && kind === "data",
    );
    rmSync(join(uri, path));
    const { missing, versions } = await verify(uri);
    expect(missing).toEqual([path]);
    expect(versions.map(({ whole }) => whole)).toEqual([false, true, true, true]);
    await collect(uri, everything);
    expect((await verify(uri)).missing).toEqual([]);
  });

  it("verify follows bases, so it sees that a moved table's branch cannot be read", async () => {
    const { uri, table, database } = await tableWithGarbage();
    await (await table.branches()).create("dev");
    expect((await verify(uri)).missing).toEqual([]);
    renameSync(database, `${database}-moved`);
    const moved = join(`${database}-moved`, "t.lance");
    expect((await verify(moved)).missing).toContainEqual(expect.stringContaining(`${uri}/data/`));
    expect((await scan(moved)).refusals).toEqual([]);
  });

  it("an unreadable clone refuses its source, and no other table", async () => {
    const { uri, db, database, table } = await tableWithGarbage();
    const clone = await db.cloneTable("clone", uri);
    await clone.add(rowsFrom(900, 1));
    await table.add(rowsFrom(500, 1), { mode: "overwrite" });
    await db.createTable("bystander", rowsFrom(0, 1));
    truncateSync(manifestPath(join(database, "clone.lance"), 5), 50);

    await expectRefused(uri, "unreadable-clone");
    const bystander = await scan(join(database, "bystander.lance"));
    expect(bystander.refusals).toEqual([]);
    expect(bystander.findings.map(({ code }) => code)).toEqual(["unreadable-neighbour"]);
  });

  it("a sibling that fails to be read for a passing reason fails the pass", async () => {
    const { uri, db } = await tableWithGarbage();
    await db.cloneTable("clone", uri, { sourceVersion: 1 });
    const before = filesOnDisk(uri);
    const store = interceptStore(localStore(), ({ method, paths }) => {
      if (method === "read" && paths[0].includes("clone.lance/_versions"))
        throw new StoreError("storage-failed", "EIO");
    });
    await expect(collect(uri, { ...everything, store })).rejects.toThrow("EIO");
    expect(filesOnDisk(uri)).toEqual(before);
  });

  it("nothing is deleted through a link, and a link's target in the table stays", async () => {
    const { uri } = await tableWithGarbage();
    const outside = join(scratchDirectory(), "indices");
    cpSync(join(uri, "_indices"), outside, { recursive: true });
    cpSync(firstIn(outside), join(outside, UUID), { recursive: true });
    const data = await liveFile(uri, "data");
    rmSync(join(uri, "_indices"), { recursive: true });
    symlinkSync(outside, join(uri, "_indices"));
    renameSync(data, join(uri, "data/moved.lance"));
    symlinkSync("moved.lance", data);
    const before = filesOnDisk(outside);

    expect(await collect(uri, everything)).toMatchObject({
      expiredVersionCount: 3,
      warnings: [{ code: "linked-directory" }],
    });
    expect(filesOnDisk(outside)).toEqual(before);
    expect(await readIds(await openTable(uri, lancedb))).toHaveLength(9);
  });

  it.each([
    ["throws", () => JSON.parse("{")],
    ["mistypes its verdict", () => ({ verdict: "keep", reason: "" })],
    ["mistypes its condition", () => ({ verdict: "release", reason: "", condition: "leases" })],
    ["is async", async () => ({ verdict: "veto", reason: "" })],
  ])("a rule that %s fails the plan", async (_, judgeVersion) => {
    const { uri } = await tableWithGarbage();
    const before = filesOnDisk(uri, { own: true });
    const rules = [retainFor("0s"), { name: "broken", assumption: "", judgeVersion }];
    await expect(collect(uri, { rules })).rejects.toThrow(RuleError);
    expect(filesOnDisk(uri, { own: true })).toEqual(before);
  });
});

it("a folder with no manifest is no table, and nothing is written to it", async () => {
  const uri = join(scratchDirectory(), "t.lance");
  await expect(collect(uri, everything)).rejects.toThrow(NoTableError);
  mkdirSync(join(uri, "_versions"), { recursive: true });
  await expect(collect(uri, everything)).rejects.toThrow(NoTableError);
  expect(existsSync(join(uri, "_lancegc"))).toBe(false);
  expect((await findTables([uri])).problems.map(({ error }) => error.code)).toEqual(["no-table"]);
});
