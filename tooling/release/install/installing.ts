import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import {
  findPython,
  newTable,
  pythonEngines,
  readEveryVersion,
  rowsFrom,
  scratchDirectory,
} from "@lancegc/testing";
import { expect, inject, it } from "vitest";
import { SLOW_TABLE_IDS, slowTable } from "../../../apps/api/test/slow-tables.ts";
import { manifestOf, ROOT, run } from "../src/libraries.ts";

const work = inject("work");
export const { version } = manifestOf(ROOT);
export const tarballOf = (folder) =>
  join(work, `${manifestOf(folder).name.replace("@", "").replace("/", "-")}-${version}.tgz`);

/** A user's shell: the machine's own Node and npm, and nothing of this workspace. */
export const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) =>
        !/^(?:npm_(?!config_(?:registry|cache|userconfig))|NODE_(?:PATH|ENV)$|INIT_CWD$)/.test(name),
    ),
  ),
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.includes("node_modules"))
    .join(delimiter),
};

export function installed(name, ...packages) {
  const cwd = join(work, name);
  mkdirSync(cwd);
  writeFileSync(join(cwd, "package.json"), '{ "private": true }');
  run("npm", ["install", "--no-audit", "--no-fund", ...packages], { cwd, env });
  return cwd;
}

/** A repository of the working tree as it stands, so that a change can be checked before it is committed. */
export function gitUrl() {
  const repository = join(mkdtempSync(join(work, "git-")), "lancegc.git");
  run("git", ["init", "--quiet", "--bare", repository]);
  const git = (...args) => run("git", ["--git-dir", repository, "--work-tree", ROOT, ...args], { cwd: ROOT });
  git("add", "--all");
  git(
    "-c",
    "user.name=check",
    "-c",
    "user.email=check@localhost",
    "commit",
    "--quiet",
    "--no-gpg-sign",
    "--message",
    "Check",
  );
  return `git+${pathToFileURL(repository).href}`;
}

export async function overwrittenTable() {
  const made = await newTable();
  await made.table.add(rowsFrom(100, 10), { mode: "overwrite" });
  return made;
}
/** A program that uses the workspace's LanceDB, as an application would use its own. */
export const deleteFrom = (
  uri,
) => `require(${JSON.stringify(join(ROOT, "apps/cli/node_modules/@lancedb/lancedb"))})
  .connect(${JSON.stringify(dirname(uri))}).then((db) => db.openTable("t")).then((table) => table.delete("id = 1"))`;
export const LEFT = new Map([[2, rowsFrom(100, 10).map(({ id }) => id)]]);

/** With the bundled engine, and with the application's own from Python. `maintain` returns the table's entry. */
export function itMaintains(maintain) {
  it.each(["lancedb", "pylance"])("maintains a real table with %s", async (library) => {
    const uri = await slowTable(scratchDirectory());
    const engine =
      library === "pylance" ? findPython(pythonEngines.pylance14, "the install check") : undefined;
    const after = { deletedRowCount: 0, indexes: [{ unindexedRowCount: 0 }] };
    expect(maintain(uri, engine)).toMatchObject({
      status: "ok",
      maintenance: { engine: { library }, after },
    });
    expect([...(await readEveryVersion(uri)).values()]).toEqual([SLOW_TABLE_IDS]);
  });
}
