// npm runs this before it packs the root, which it also does to install a git URL. pnpm runs it after
// every install, when a build would only start that install again.
import { spawnSync } from "node:child_process";
import { basename } from "node:path";

if (basename(process.env.npm_execpath ?? "").startsWith("npm")) {
  // The settings of the user's own install, such as --global, --omit or --dry-run, are not for the workspace.
  const inherited =
    /^npm_config_(?:global|location|prefix|omit|include|production|dry_run|install_links|json)$/i;
  const { status } = spawnSync("npm", ["run", "--silent", "build"], {
    // Standard output belongs to npm, which prints the tarball's name there.
    stdio: ["ignore", 2, 2],
    env: Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.test(name))),
    shell: process.platform === "win32",
  });
  process.exitCode = status ?? 1;
}
