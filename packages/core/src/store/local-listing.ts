import { lstatSync, type Dirent, type Stats } from "node:fs";
import { lstat, readdir } from "node:fs/promises";
import { setImmediate } from "node:timers/promises";
import { StoreError } from "../errors.ts";
import { unlessAbsent } from "./local-errors.ts";
import type { StoreEntry } from "./store.ts";

const SLICE_MS = 5;
/** A slice that holds fewer calls than this is waiting for a disk or a network, not for the processor. */
const MIN_CALLS_PER_SLICE = 50;
const ASYNC_BATCH = 64;
const MAX_READINGS = 50;

export function typeOf(entry: Stats | Dirent): StoreEntry["type"] {
  if (entry.isFile()) return "file";
  return entry.isDirectory() ? "directory" : "link";
}

export function toEntry(path: string, stats: Stats): StoreEntry {
  const type = typeOf(stats);
  return { path, type, sizeBytes: type === "file" ? stats.size : 0, modifiedMs: stats.mtimeMs };
}

export async function listLocal(root: string, signal: AbortSignal | undefined): Promise<StoreEntry[]> {
  const entries: StoreEntry[] = [];
  const pending: StoreEntry[] = [{ path: "", type: "directory", sizeBytes: 0, modifiedMs: 0 }];
  for (let directory = pending.pop(); directory; directory = pending.pop()) {
    const prefix = directory.path === "" ? "" : `${directory.path}/`;
    const place = `${root}/${prefix}`;
    let names = await unlessAbsent(readdir(place));
    if (names?.length === 0 && prefix !== "") entries.push(directory);

    let seen: Set<string> | undefined;
    for (let readings = 1; names && names.length > 0; readings++) {
      let manifestVanished = false;
      await lstatEach(place, names, signal, (name, stats) => {
        // `join` makes one flat string, where `+` would keep both halves alive for every file.
        if (stats) (stats.isDirectory() ? pending : entries).push(toEntry([prefix, name].join(""), stats));
        else manifestVanished ||= name.endsWith(".manifest");
      });
      if (!manifestVanished) break;
      // It may have been the latest, and then its successor was committed after the names were read.
      if (readings === MAX_READINGS)
        throw new StoreError("storage-failed", `The manifests in ${place} kept vanishing.`);
      const known = (seen ??= new Set());
      for (const name of names) known.add(name);
      names = (await unlessAbsent(readdir(place)))?.filter((name) => !known.has(name));
    }
  }
  return entries;
}

/**
 * With a warm cache, a synchronous lstat costs a fraction of a trip through the thread pool. So this makes
 * them in short slices, and changes to the pool for as long as they prove slow.
 */
async function lstatEach(
  place: string,
  names: string[],
  signal: AbortSignal | undefined,
  visit: (name: string, stats: Stats | undefined) => void,
): Promise<void> {
  let slow = false;
  for (let next = 0; next < names.length;) {
    signal?.throwIfAborted();
    const first = next;
    const sliceEnd = performance.now() + SLICE_MS;
    if (slow) {
      const batch = names.slice(first, (next += ASYNC_BATCH));
      await Promise.all(batch.map(async (name) => visit(name, await unlessAbsent(lstat(place + name)))));
      slow = performance.now() > sliceEnd;
      continue;
    }
    do {
      const name = names[next++]!;
      visit(name, lstatSync(place + name, { throwIfNoEntry: false }));
    } while (next < names.length && performance.now() < sliceEnd);
    slow = next - first < MIN_CALLS_PER_SLICE;
    if (next < names.length) await setImmediate();
  }
}
