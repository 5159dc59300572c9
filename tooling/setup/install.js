// Installs the workspace with its pinned pnpm and Node, unless that is already done.
// Runs before any dependency exists, on whatever Node the machine has.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));
const read = (name) => readFileSync(join(root, name), "utf8");
const stamp = "node_modules/.lancegc-installed";
const wanted = createHash("sha256").update(read("pnpm-lock.yaml")).digest("hex");

if (!existsSync(join(root, stamp)) || read(stamp) !== wanted) {
  const { packageManager } = JSON.parse(read("package.json"));
  const { status } = spawnSync("npx", ["-y", packageManager, "install", "--frozen-lockfile"], {
    cwd: root,
    // Standard output belongs to the command that follows, which may print JSON.
    stdio: ["ignore", 2, 2],
    env: { ...process.env, CI: "true" },
    shell: process.platform === "win32",
  });
  if (status !== 0) {
    console.error("Installing the dependencies failed: see the messages above.");
    process.exit(1);
  }
  writeFileSync(join(root, stamp), wanted);
}
