import { existsSync, renameSync, rmSync, statSync, symlinkSync } from "node:fs";
import { apply, collect, plan, scan } from "@lancegc/core";
import {
  filesOnDisk,
  lance13,
  newTable,
  openTable,
  readEveryVersion,
  readIds,
  rowsFrom,
  scratchDirectory,
} from "@lancegc/testing";
import { describe, expect, it } from "vitest";
import {
  appendInFlight,
  applyBlindly,
  existing,
  expireAll,
  IDS_AT_3,
  IDS_AT_5,
  latestIds,
  manifestPath,
  pausing,
  putFile,
  putTag,
  tableWithPast,
} from "./races-stage.ts";

const savedPlan = async (uri, options = {}) =>
  JSON.parse(JSON.stringify(plan(await scan(uri, options), { ...expireAll, ...options })));
const noGrace = { grace: "0s" };

describe("a saved plan, applied to a table that was dropped and created again", () => {
  async function replaced() {
    const { uri, db, database } = await newTable();
    await (await openTable(uri)).add(rowsFrom(10, 10));
    const replace = async () => {
      await db.dropTable("t");
      await (await newTable(lance13, database)).table.add(rowsFrom(50, 10));
      return filesOnDisk(uri);
    };
    return { uri, replace, saved: await savedPlan(uri) };
  }

  it("is refused, although the manifests have the same names, and writes nothing", async () => {
    const { uri, replace, saved } = await replaced();
    const files = await replace();
    await expect(apply(saved, noGrace)).rejects.toMatchObject({ code: "table-replaced" });
    expect(filesOnDisk(uri, { own: true })).toEqual(files);
  });

  it.each(["scanned", "retiring", "graceOver"])(
    "is refused when that happens at the moment '%s'",
    async (moment) => {
      const { uri, replace, saved } = await replaced();
      let files;
      const paused = pausing({ [moment]: async () => (files = await replace()) });
      await expect(apply(saved, { grace: "1ms", ...paused })).rejects.toMatchObject({
        code: "table-replaced",
      });
      expect(filesOnDisk(uri)).toEqual(files);
    },
  );

  it("control: takes a version from the new table if it is trusted", async () => {
    const { uri, replace, saved } = await replaced();
    await replace();
    applyBlindly({ ...saved, files: saved.files.filter(({ path }) => existsSync(`${uri}/${path}`)) });
    expect([...(await readEveryVersion(uri)).keys()]).toEqual([2]);
  });
});

describe("a saved plan", () => {
  it("is refused when the table has lost its latest version since", async () => {
    const { uri } = await tableWithPast();
    const saved = await savedPlan(uri);
    rmSync(`${uri}/${manifestPath(5)}`);
    await expect(apply(saved, noGrace)).rejects.toMatchObject({ code: "table-replaced" });
  });

  it("is refused when the latest version has lost a file since", async () => {
    const { uri } = await tableWithPast();
    const saved = await savedPlan(uri);
    rmSync(`${uri}/${saved.files.find(({ state, kind }) => state === "live" && kind === "data").path}`);
    const before = filesOnDisk(uri);
    await expect(apply(saved, noGrace)).rejects.toMatchObject({ code: "missing-files" });
    expect(filesOnDisk(uri)).toEqual(before);
  });

  it("deletes nothing that it does not release, however dead", async () => {
    const { uri, table } = await tableWithPast();
    const kept = await appendInFlight(uri);
    const saved = await savedPlan(uri);
    const unknown = await appendInFlight(uri);
    await table.delete("id = 100");
    await table.delete("id = 101");
    await apply(saved, noGrace);
    expect([...(await readEveryVersion(uri)).keys()]).toEqual([5, 6, 7]);
    expect(existing(uri, [...kept.files, ...unknown.files])).toEqual([...kept.files, ...unknown.files]);
  });

  it("still looks for clones wherever its scan did", async () => {
    const { uri } = await tableWithPast();
    const elsewhere = scratchDirectory();
    const saved = await savedPlan(uri, { also: [elsewhere] });
    await (await lance13.connect(elsewhere)).cloneTable("copy", uri, { sourceVersion: 3 });
    await apply(saved, noGrace);
    expect(await readIds(await openTable(`${elsewhere}/copy.lance`))).toEqual(IDS_AT_3);
  });
});

describe("a plan that was edited", () => {
  it.each(["0s", "1ms"])(
    "to release everything takes nothing that is needed, with a grace of %s",
    async (grace) => {
      const { uri } = await tableWithPast();
      putTag(uri, 3);
      const foreign = putFile(`${uri}/_mem_wal/shard/wal/1.arrow`, "acknowledged rows");
      const saved = await savedPlan(uri);
      for (const version of saved.versions) version.verdict = "expire";
      for (const file of saved.files) Object.assign(file, { verdict: "delete", state: "stranded" });
      await apply(saved, { grace });
      expect([...(await readEveryVersion(uri))]).toEqual([
        [3, IDS_AT_3],
        [5, IDS_AT_5],
      ]);
      const kept = [foreign, `${uri}/_refs/tags/late.json`, `${uri}/_versions/latest_version_hint.json`];
      expect(kept.filter((path) => !existsSync(path))).toEqual([]);
    },
  );

  it("to keep a version keeps all later ones, and their files", async () => {
    const { uri } = await tableWithPast();
    const saved = await savedPlan(uri);
    saved.versions[1].verdict = "keep";
    await apply(saved, noGrace);
    expect([...(await readEveryVersion(uri)).keys()]).toEqual([2, 3, 4, 5]);
  });

  it("to name another commit under a branch's version number leaves that version", async () => {
    const { uri, table } = await tableWithPast();
    const dev = await (await table.branches()).create("dev");
    await dev.add(rowsFrom(50, 1));
    const saved = await savedPlan(uri);
    const first = saved.versions.find(({ branch }) => branch === "dev");
    expect(first.verdict).toBe("expire");
    first.committedAtMs -= 1;
    await apply(saved, noGrace);
    expect(existing(uri, [first.path])).toEqual([first.path]);
  });

  it("to name paths outside the table deletes none of them", async () => {
    const { uri, database } = await tableWithPast();
    const outside = putFile(`${database}/outside.lance`, "mine");
    symlinkSync(database, `${uri}/data/link`);
    const saved = await savedPlan(uri);
    const { mtimeMs: modifiedMs } = statSync(outside);
    for (const path of ["../outside.lance", "data/../../outside.lance", "data/link/outside.lance", outside])
      saved.files.push({
        path,
        sizeBytes: 4,
        modifiedMs,
        kind: "data",
        state: "stranded",
        verdict: "delete",
      });
    saved.versions[0].path = "../outside.lance";
    await apply(saved, noGrace);
    expect(existsSync(outside)).toBe(true);
    expect(await latestIds(uri)).toEqual(IDS_AT_5);
  });

  it.each([
    ["a newer format", { format: 2 }, /newer lancegc/],
    [
      "an unknown condition",
      { files: [{ path: "a", sizeBytes: 1, modifiedMs: 1, verdict: "delete", conditions: ["x"] }] },
      /conditions/,
    ],
  ])("to %s is bad usage", async (_, edit, message) => {
    const { uri } = await tableWithPast();
    await expect(apply({ ...(await savedPlan(uri)), ...edit }, noGrace)).rejects.toThrow(message);
    expect((await readEveryVersion(uri)).size).toBe(5);
  });
});

it("a directory that turns into a link after the last look is not deleted through", async () => {
  const { uri } = await tableWithPast();
  const moved = `${scratchDirectory()}/data`;
  let before;
  const deleting = () => {
    renameSync(`${uri}/data`, moved);
    symlinkSync(moved, `${uri}/data`);
    before = filesOnDisk(moved);
  };
  const report = await collect(uri, { ...expireAll, ...pausing({ deleting }) });
  expect(report.failures).toMatchObject([{ message: expect.stringContaining("symbolic link") }]);
  expect(filesOnDisk(moved)).toEqual(before);
});

it.each([
  [{ grace: "61s" }, /at most 60s/],
  [{ deleteRate: 0 }, /above 0/],
])("the setting %o is bad usage", async (setting, message) => {
  const { uri } = await tableWithPast();
  const signal = AbortSignal.abort(new Error("The setting was accepted."));
  await expect(collect(uri, { ...expireAll, ...setting, signal })).rejects.toThrow(message);
});
