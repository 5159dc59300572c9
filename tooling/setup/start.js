// `npm start`: installs and builds where needed, then runs the command line in the caller's directory.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));
const { status } = spawnSync("npm", ["run", "--silent", "build"], {
  cwd: root,
  // Standard output belongs to the command, which may print JSON.
  stdio: ["ignore", 2, 2],
  shell: process.platform === "win32",
});
if (status !== 0) {
  console.error("Building lancegc failed: see the messages above.");
  process.exit(1);
}

// npm runs scripts in the package's root, and records where it was called.
process.chdir(process.env.INIT_CWD ?? process.cwd());
if (process.argv.length === 2) process.argv.push("demo", "--serve");
await import("../../apps/cli/bin/lancegc.js");
