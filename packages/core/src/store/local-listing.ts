import { lstatSync, type Dirent, type Stats } from "node:fs";
import { lstat, readdir } from "node:fs/promises";
import { setImmediate } from "node:timers/promises";
import { unlessAbsent } from "./local-errors.ts";
import type { StoreEntry } from "./store.ts";

const SLICE_MS = 5;
/** A slice that holds fewer calls than this is waiting for a disk or a network, not for the processor. */
const MIN_CALLS_PER_SLICE = 50;
const ASYNC_BATCH = 64;

export function typeOf(entry: Stats | Dirent): StoreEntry["type"] {
  if (entry.isFile()) return "file";
  return entry.isDirectory() ? "directory" : "link";
}

export function toEntry(path: string, stats: Stats): StoreEntry {
  const type = typeOf(stats);
  return { path, type, sizeBytes: type === "file" ? stats.size : 0, modifiedMs: stats.mtimeMs };
}

/**
 * With a warm cache, a synchronous lstat costs a fraction of a trip through the thread pool. So this makes
 * them in short slices, and changes to the pool for a directory that proves slow.
 */
export async function listLocal(root: string, signal: AbortSignal | undefined): Promise<StoreEntry[]> {
  const entries: StoreEntry[] = [];
  const pending: StoreEntry[] = [{ path: "", type: "directory", sizeBytes: 0, modifiedMs: 0 }];
  for (let directory = pending.pop(); directory; directory = pending.pop()) {
    const prefix = directory.path === "" ? "" : `${directory.path}/`;
    const names = await unlessAbsent(readdir(`${root}/${prefix}`));
    if (!names) continue;
    if (names.length === 0 && prefix !== "") entries.push(directory);

    const add = (name: string, stats: Stats | undefined): void => {
      if (stats) (stats.isDirectory() ? pending : entries).push(toEntry(prefix + name, stats));
    };
    let slow = false;
    for (let next = 0; next < names.length;) {
      signal?.throwIfAborted();
      const first = next;
      if (slow) {
        const started = performance.now();
        const batch = names.slice(first, (next += ASYNC_BATCH));
        await Promise.all(
          batch.map(async (name) => add(name, await unlessAbsent(lstat(`${root}/${prefix}${name}`)))),
        );
        slow = performance.now() - started > SLICE_MS;
        continue;
      }
      const sliceEnd = performance.now() + SLICE_MS;
      do {
        const name = names[next++]!;
        add(name, lstatSync(`${root}/${prefix}${name}`, { throwIfNoEntry: false }));
      } while (next < names.length && performance.now() < sliceEnd);
      slow = next - first < MIN_CALLS_PER_SLICE;
      if (next < names.length) await setImmediate();
    }
  }
  return entries;
}
