import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import {
  LANCEGC_BIN,
  lance13,
  lancegc,
  requiredProgram,
  rowsFrom,
  scratchDirectory,
  startProgram,
} from "@lancegc/testing";

export const EVERYTHING = ["--retain", "0s", "--single-writer"];
export const AT_ONCE = ["--grace", "0s", "--yes"];

export const python = requiredProgram({
  suite: "the tests on a terminal and of the Python lease",
  names: ["python3"],
  setting: "LANCEGC_PYTHON",
  remedy: "Install Python 3",
});

/** Four versions, of which the first is dead weight. The latest has ids 101 to 109 and an index. */
export async function tableWithHistory(
  name = "t",
  database = join(scratchDirectory(), "lake"),
  lancedb = lance13,
) {
  const db = await lancedb.connect(database);
  const table = await db.createTable(name, rowsFrom(0, 10));
  await table.add(rowsFrom(100, 10), { mode: "overwrite" });
  await table.createIndex("id", { config: lancedb.Index.btree() });
  await table.delete("id = 100");
  return { db, table, database, uri: join(database, `${name}.lance`) };
}
export const SURVIVING_IDS = rowsFrom(101, 9).map(({ id }) => id);

export const manifestPath = (uri: string, version: number) =>
  join(uri, "_versions", `${0xffff_ffff_ffff_ffffn - BigInt(version)}.manifest`);

export const filesIn = (directory: string) => readdirSync(directory).map((name) => join(directory, name));

/** Runs a command with `--json`. */
export async function json(args: string[], options?: Parameters<typeof lancegc>[1]) {
  const finished = await lancegc([...args, "--json"], options);
  const { tables } = JSON.parse(finished.stdout);
  return { ...finished, tables, table: tables[0] };
}

/** Starts the command line on a pseudo-terminal, which sends all of its output to `stdout`. */
export function onTerminal(args: string[], env = {}) {
  const spawn = "import os, pty, sys; sys.exit(os.WEXITSTATUS(pty.spawn(sys.argv[1:])))";
  return startProgram(python!, ["-c", spawn, process.execPath, LANCEGC_BIN, ...args], {
    env: { TERM: "xterm", NO_COLOR: "", ...env },
  });
}

/** The bundle with no `node_modules` in reach, and so without LanceDB's binary. */
export function copyOfBundle(): string {
  const directory = scratchDirectory();
  for (const name of ["bin", "dist", "package.json"]) {
    cpSync(join(import.meta.dirname, "..", name), join(directory, name), { recursive: true });
  }
  return join(directory, "bin/lancegc.js");
}
