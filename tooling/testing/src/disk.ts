import { lstatSync, mkdtempSync, readdirSync, realpathSync, rmSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

/** A folder that is removed when the current test ends. */
export function scratchDirectory(): string {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "lancegc-test-")));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true, maxRetries: 3 }));
  return directory;
}

function pathsUnder(root: string, prefix = ""): string[] {
  return readdirSync(join(root, prefix), { withFileTypes: true }).flatMap((entry) => {
    const path = prefix + entry.name;
    return entry.isDirectory() ? [path, ...pathsUnder(root, `${path}/`)] : [path];
  });
}

/** The size of each regular file by its relative path. `_lancegc` is left out unless `own` is set. */
export function filesOnDisk(root: string, { own = false } = {}): Map<string, number> {
  const sizes = new Map<string, number>();
  for (const path of pathsUnder(root).sort()) {
    const stats = lstatSync(join(root, path));
    if (stats.isFile() && (own || !path.split("/").includes("_lancegc"))) sizes.set(path, stats.size);
  }
  return sizes;
}

export function bytesOnDisk(root: string, options?: { own?: boolean }): number {
  return [...filesOnDisk(root, options).values()].reduce((sum, size) => sum + size, 0);
}

/** Sets the modification time of everything under `root` to `days` ago. */
export function backdate(root: string, days: number): void {
  const time = new Date(Date.now() - days * 86_400_000);
  for (const path of pathsUnder(root)) utimesSync(join(root, path), time, time);
}
