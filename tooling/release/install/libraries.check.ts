import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { newTable, readEveryVersion, scratchDirectory } from "@lancegc/testing";
import { beforeAll, describe, expect, it } from "vitest";
import { SLOW_TABLE_IDS, slowTable } from "../../../apps/api/test/slow-tables.ts";
import { LIBRARIES, manifestOf, run } from "../src/libraries.ts";
import { deleteFrom, env, installed, itMaintains, LEFT, overwrittenTable, tarballOf } from "./installing.ts";

describe("the libraries from their tarballs", () => {
  const programs = ["consumer.mts", "host.mts", "embedder.mts", "maintainer.mts"];
  let cwd;
  beforeAll(() => {
    cwd = installed("libraries", ...LIBRARIES.map(tarballOf), "@types/node@24");
    for (const name of programs) copyFileSync(join(import.meta.dirname, name), join(cwd, name));
  });

  it.each(LIBRARIES.map((folder) => [manifestOf(folder).name, folder]))(
    "%s passes publint and attw",
    (_, folder) => {
      const tool = (name, ...args) => run(join(import.meta.dirname, "../node_modules/.bin", name), args);
      expect(tool("publint", "run", tarballOf(folder), "--strict")).not.toContain("Errors");
      expect(tool("attw", tarballOf(folder), "--profile", "esm-only", "--no-definitely-typed")).toContain(
        "node16 (from ESM)",
      );
    },
  );

  it("a strict consumer type-checks", () => {
    const options = ["--strict", "--module", "nodenext", "--target", "es2023", "--types", "node"];
    expect(run("tsc", [...options, ...programs], { cwd })).toBe("");
  });

  it("that consumer collects a real table, with no native code installed", async () => {
    const needed = LIBRARIES.filter((folder) => /(?:core|policies|compare|store-s3)$/.test(folder));
    const alone = installed("without-engine", ...needed.map(tarballOf));
    copyFileSync(join(cwd, "consumer.mjs"), join(alone, "consumer.mjs"));
    const { uri } = await overwrittenTable();
    expect(JSON.parse(run("node", ["consumer.mjs", uri], { cwd: alone, env }))).toEqual({
      policyCount: 2,
      leased: "leased",
      expiredVersionCount: 1,
      errorCode: "no-table",
      batchSizes: [1000, 1000],
    });
    expect(await readEveryVersion(uri)).toEqual(LEFT);
    const files = readdirSync(join(alone, "node_modules"), { recursive: true });
    expect(files.filter((path) => path.endsWith(".node"))).toEqual([]);
  });

  it("one call collects a database by a config file, after a dry run that changes nothing", async () => {
    const { database, uri } = await overwrittenTable();
    const config = join(scratchDirectory(), "lancegc.yaml");
    writeFileSync(config, `roots: ${database}\ntables:\n  - match: "*"\n    grace: 0s\n`);
    const { planned, plannedAgain, freed } = JSON.parse(run("node", ["embedder.mjs", config], { cwd, env }));
    expect(planned.fileCount).toBeGreaterThan(0);
    expect([plannedAgain, freed]).toEqual([planned, planned]);
    expect(await readEveryVersion(uri)).toEqual(LEFT);
  });

  itMaintains((uri, engine = []) => {
    const { actionCount, table } = JSON.parse(
      run("node", ["maintainer.mjs", uri].concat(engine), { cwd, env }),
    );
    expect(actionCount).toBeGreaterThan(0);
    return table;
  });

  it("the engine brings LanceDB's binary and the licences of what it bundles, and no embedding provider", () => {
    const modules = join(cwd, "node_modules");
    expect(readdirSync(join(modules, "@lancedb")).filter((name) => !name.startsWith("lancedb-"))).toEqual([]);
    expect(readdirSync(modules).filter((name) => /openai|huggingface|arrow/.test(name))).toEqual([]);
    const licenses = readFileSync(join(modules, "@lancegc/engine/dist/licenses.txt"), "utf8");
    expect(licenses).toMatch(/^==== @lancedb\/lancedb [^]*^==== apache-arrow /m);
  });

  it("one import puts leases into a program", async () => {
    const { uri } = await newTable();
    run("node", ["--import", "@lancegc/instrument/register", "-e", deleteFrom(uri)], { cwd, env });
    expect(existsSync(`${uri}/_lancegc/leases`)).toBe(true);
  });

  it("the API maintains a table from inside another Hono app", async () => {
    const database = scratchDirectory();
    const uri = await slowTable(database);
    expect(
      run(process.execPath, ["host.mjs", database, scratchDirectory()], { cwd, timeout: 120_000 }),
    ).toContain(uri);
    expect([...(await readEveryVersion(uri)).values()].at(-1)).toEqual(SLOW_TABLE_IDS);
  });
});
