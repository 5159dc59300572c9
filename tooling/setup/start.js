// `npm start`: installs and builds where needed, then runs the command line in the caller's directory.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import "./install.js";

const { status, error, stdout, stderr } = spawnSync("npm", ["run", "--silent", "build"], {
  cwd: fileURLToPath(new URL("../..", import.meta.url)),
  encoding: "utf8",
  shell: process.platform === "win32",
});
if (status !== 0) {
  console.error(`${error?.message ?? stdout + stderr}\nBuilding lancegc failed.`);
  process.exit(1);
}

// npm runs scripts in the package's root, and records where it was called.
process.chdir(process.env.INIT_CWD ?? process.cwd());
if (process.argv.length === 2) process.argv.push("demo", "--serve");
await import("../../apps/cli/bin/lancegc.js");
