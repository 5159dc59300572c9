import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  bytesOnDisk,
  findPython,
  lance13,
  newTable,
  pythonEngines,
  readEveryVersion,
  rowsFrom,
  scratchDirectory,
  startProgram,
} from "@lancegc/testing";
import { OBJECT_STORE_NAMES } from "@lancegc/testing/object-servers";
import { describeOnStores } from "@lancegc/testing/places";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { describeOnPostgres } from "../../../apps/api/test/queue-harness.ts";
import { findChromium, launch, visit } from "../../../apps/web/e2e/browser.ts";
import { ROOT, run } from "../src/libraries.ts";
import {
  deleteFrom,
  env,
  gitUrl,
  installed,
  itMaintains,
  LEFT,
  overwrittenTable,
  tarballOf,
  version,
} from "./installing.ts";

const chromium = findChromium("loading the installed dashboard in a browser");

describe.each([
  ["tarball", () => tarballOf(ROOT)],
  ["git URL", gitUrl],
])("the command line from the %s", (name, source) => {
  let cwd;
  const bin = () => join(cwd, "node_modules/.bin/lancegc");
  const lancegc = (...args) => run(bin(), args, { cwd, env });
  beforeAll(() => void (cwd = installed(name, source())));

  it("brings nothing but LanceDB's binary", () => {
    expect(lancegc("--version")).toBe(`${version}\n`);
    expect(readdirSync(join(cwd, "node_modules")).filter((each) => !each.startsWith("."))).toEqual([
      "@lancedb",
      "lancegc",
    ]);
  });

  it("compares, collects and reads back a real table", async () => {
    const { uri } = await overwrittenTable();
    const policy = join(cwd, "policy.yaml");
    writeFileSync(policy, "name: none\nrules:\n  - rule: retainFor\n    window: 0s\n");
    const table = (...args) => JSON.parse(lancegc(...args, uri, "--json")).tables[0];
    const before = bytesOnDisk(uri);
    const { policies } = table("compare", "--policy", "default", "--policy", policy);
    const { freed } = table("collect", "--policy", policy, "--yes");
    expect(freed).toEqual(policies[1].reclaimable);
    expect(before - bytesOnDisk(uri)).toBe(freed.bytes);
    expect(await readEveryVersion(uri)).toEqual(LEFT);
    expect(table("verify", "--deep").read).toMatchObject([{ rowCount: 10 }]);
  });

  itMaintains((uri, engine) => {
    const flags = [
      "--retain",
      "0s",
      "--grace",
      "0s",
      "--yes",
      "--json",
      ...(engine ? ["--engine", engine] : []),
    ];
    return JSON.parse(lancegc("maintain", uri, ...flags)).tables[0];
  });

  it("puts leases into a Node and a Python program", async () => {
    const { uri } = await newTable();
    lancegc("run", "--", "node", "-e", deleteFrom(uri));
    expect(existsSync(`${uri}/_lancegc/leases`)).toBe(true);
    const other = await newTable();
    const code = "import lance, sys; lance.dataset(sys.argv[1]).delete('id = 1')";
    lancegc("run", "--", findPython(pythonEngines.pylance15, "the install check"), "-c", code, other.uri);
    expect(existsSync(`${other.uri}/_lancegc/leases`)).toBe(true);
  });

  it("runs the demo", () => {
    expect(JSON.parse(lancegc("demo", "--json")).format).toBe(1);
  });

  it("serves the dashboard", async () => {
    const { database, db } = await overwrittenTable();
    await db.createTable("installed_table", rowsFrom(0, 1));
    // On the workspace's Node, as the machine's may be too old for the server.
    const args = [bin(), "serve", database, "--port", "0", "--data-dir", scratchDirectory()];
    const { child, output, finished } = startProgram(process.execPath, args, { cwd });
    const link = () => /http:\/\/\S+/.exec(output.stdout)?.[0];
    await expect.poll(link, { timeout: 60_000 }).toBeDefined();
    expect(await (await fetch(link())).text()).toContain("<script");
    if (chromium) {
      const browser = await launch(chromium);
      onTestFinished(() => browser.close());
      await (await visit(browser, link())).getByText("installed_table").first().waitFor();
    }
    child.kill();
    expect((await finished).status).toBe(0);
  });

  // Both sources give the same bundle, so these parts of it are loaded from one.
  if (name !== "tarball") return;

  describeOnStores(OBJECT_STORE_NAMES, "its store", (place) => {
    it("collects a real table", async () => {
      const database = await place.newRoot();
      const table = await (await lance13.connect(database)).createTable("t", rowsFrom(0, 10));
      await table.add(rowsFrom(100, 10), { mode: "overwrite" });
      const args = ["collect", database, "--retain", "0s", "--grace", "0s", "--yes"];
      const { status, stderr } = await startProgram(bin(), args, { cwd, env: { PATH: env.PATH } }).finished;
      expect(status, stderr).toBe(0);
      expect(await readEveryVersion(`${database}/t.lance`)).toEqual(LEFT);
    });
  });

  describeOnPostgres("its worker", (postgres) => {
    it("collects for its server", async () => {
      const { database, uri } = await overwrittenTable();
      const both = [database, "--collect", "--queue", postgres().newDatabase()];
      const own = ["--port", "0", "--data-dir", scratchDirectory(), "--retain", "0s", "--grace", "0s"];
      const programs = [
        ["serve", ...both, ...own],
        ["worker", ...both],
      ].map((args) => startProgram(process.execPath, [bin(), ...args], { cwd }));
      await expect.poll(() => readdirSync(join(uri, "data")), { timeout: 60_000 }).toHaveLength(1);
      for (const { child } of programs) child.kill();
      for (const { finished } of programs) expect((await finished).status).toBe(0);
      expect(await readEveryVersion(uri)).toEqual(LEFT);
    });
  });
});
