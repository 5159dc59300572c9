import { cpSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  filesOnDisk,
  lancegc,
  openTable,
  readEveryVersion,
  readIds,
  scratchDirectory,
} from "@lancegc/testing";
import { describe, expect, it } from "vitest";
import { AT_ONCE, EVERYTHING, json, SURVIVING_IDS, tableWithHistory } from "./arrange.ts";

async function savedForTwoTables() {
  const a = await tableWithHistory("a");
  const b = await tableWithHistory("b", a.database);
  const file = join(scratchDirectory(), "plan.json");
  const { tables } = await json(["plan", a.database, ...EVERYTHING, "--out", file]);
  return { a, b, file, planned: tables };
}

describe("a saved plan", () => {
  it("frees what it said, in the tables that are named and then in the rest", async () => {
    const { a, b, file, planned } = await savedForTwoTables();
    const c = await tableWithHistory("c", a.database);
    const untouched = [b, c].map(({ uri }) => filesOnDisk(uri, { own: true }));
    expect(await json(["collect", a.uri, "--plan", file, ...AT_ONCE])).toMatchObject({
      status: 0,
      tables: [{ name: "a", freed: planned[0].reclaimable }],
    });
    expect(filesOnDisk(b.uri, { own: true })).toEqual(untouched[0]);
    expect(await json(["collect", c.uri, "--plan", file, ...AT_ONCE])).toMatchObject({
      status: 2,
      tables: [{ reason: expect.stringContaining("has no plan for") }],
    });
    expect(await json(["collect", "--plan", file, ...AT_ONCE])).toMatchObject({
      status: 0,
      tables: [{ freed: { bytes: 0 } }, { name: "b", freed: planned[1].reclaimable }],
    });
    expect(filesOnDisk(c.uri, { own: true })).toEqual(untouched[1]);
    for (const { uri } of [a, b]) expect(await readEveryVersion(uri)).toEqual(new Map([[4, SURVIVING_IDS]]));
  });

  it("is refused by a table that was made again, and deletes no live file when edited", async () => {
    const { a, b, file } = await savedForTwoTables();
    await a.db.dropTable("a");
    await tableWithHistory("a", a.database);
    const before = filesOnDisk(a.uri, { own: true });
    writeFileSync(
      file,
      readFileSync(file, "utf8").replace(/("state":"live","verdict":)"keep"/g, '$1"delete"'),
    );
    expect(await json(["collect", "--plan", file, ...AT_ONCE])).toMatchObject({
      status: 3,
      tables: [{ code: "table-replaced" }, { status: "ok" }],
    });
    expect(filesOnDisk(a.uri, { own: true })).toEqual(before);
    expect(await readEveryVersion(b.uri)).toEqual(new Map([[4, SURVIVING_IDS]]));
  });

  it("that cannot be used exits 2 and says why", async () => {
    const { a, file } = await savedForTwoTables();
    const [text, before] = [readFileSync(file, "utf8"), filesOnDisk(a.database, { own: true })];
    const cases: [string | undefined, RegExp][] = [
      [text.slice(0, 500), /cut off/],
      ["null", /no format number/],
      [text.replace('"format":1', '"format":2'), /newer lancegc/],
      ['{"format":1,"tables":[{"uri":"x"}]}', /lacks/],
      [text.replaceAll('"verdict":"expire"', '"verdict":"burn"'), /verdict/],
      [undefined, /no such file/],
    ];
    for (const [content, message] of cases) {
      if (content === undefined) rmSync(file);
      else writeFileSync(file, content);
      expect(await lancegc(["collect", "--plan", file, ...AT_ONCE])).toMatchObject({
        status: 2,
        stderr: expect.stringMatching(message),
      });
    }
    expect(filesOnDisk(a.database, { own: true })).toEqual(before);
  });

  it("is not replaced by a run that planned nothing, and leaves no temporary file", async () => {
    const { uri } = await tableWithHistory();
    const folder = scratchDirectory();
    const file = join(folder, "plan.json");
    writeFileSync(file, "earlier");
    expect((await lancegc(["plan", `${uri}-absent`, "--out", file])).status).toBe(2);
    expect((await lancegc(["plan", uri, "--out", join(folder, "absent/plan.json")])).status).toBe(2);
    expect(await lancegc(["plan", uri, "--out", folder])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("not a regular file"),
    });
    expect(readFileSync(file, "utf8")).toBe("earlier");
    expect(readdirSync(folder)).toEqual(["plan.json"]);
  });

  // What a release saved for a sample table whose files all had the time 0. These files never change.
  const fixtures = join(import.meta.dirname, "fixtures");
  it.each(readdirSync(fixtures))("of an earlier release still applies: %s", async (name) => {
    const uri = join(scratchDirectory(), "t.lance");
    const sample = "../../../tooling/scenarios/fixtures/tables/rebase-restore/lake/t.lance";
    cpSync(join(import.meta.dirname, sample), uri, { recursive: true });
    for (const path of filesOnDisk(uri).keys()) utimesSync(join(uri, path), 0, 0);
    const text = readFileSync(join(fixtures, name), "utf8");
    const file = join(scratchDirectory(), name);
    writeFileSync(file, text.replace("/lake/t.lance", uri));
    const { table } = await json(["collect", "--plan", file, ...AT_ONCE]);
    expect(table).toMatchObject({ expiredVersionCount: 4, freed: JSON.parse(text).tables[0].reclaimable });
    expect(await readIds(await openTable(uri))).toHaveLength(3);
  });
});
