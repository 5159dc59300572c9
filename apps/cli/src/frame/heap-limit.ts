import { getHeapSpaceStatistics, getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

const CHECK_EVERY_MS = 100;
/** Saving memory costs time, so it begins only once a run has proved long. */
const LONG_RUN_MS = 600;
const SMALL_BYTES = 48e6;
const GROWTH = 1.07;
const LEAST_GROWTH_BYTES = 16e6;
/** Left alone it grows to 130 MB. Much smaller, it is collected thousands of times. */
const LEAST_YOUNG_BYTES = 16e6;
const USED_PER_YOUNG_BYTE = 10;

/**
 * V8 lets garbage grow to several times what is in use, and hardly counts buffers, which hold most of a large
 * table. So this collects the garbage whenever heap and buffers together have grown by a little.
 */
export function keepHeapSmall(): void {
  let collect: (() => void) | undefined;
  /** The least in use since the last collection, whose buffers are freed only a little later. */
  let leastBytes = SMALL_BYTES;
  setInterval(() => {
    if (performance.now() < LONG_RUN_MS) return;
    const young =
      getHeapSpaceStatistics().find(({ space_name }) => space_name === "new_space")?.space_size ?? 0;
    const wanted = youngBytesFor(leastBytes);
    setFlagsFromString(`--semi-space-growth-factor=${young < wanted ? 2 : 1}`);
    const bytes = usedBytes();
    leastBytes = Math.max(SMALL_BYTES, Math.min(leastBytes, bytes));
    if (bytes < Math.max(leastBytes * GROWTH, leastBytes + LEAST_GROWTH_BYTES)) return;
    // With this flag, a collection shrinks the young generation.
    setFlagsFromString(young > 1.5 * wanted ? "--optimize-for-size" : "--no-optimize-for-size");
    (collect ??= garbageCollector())();
    leastBytes = usedBytes();
  }, CHECK_EVERY_MS).unref();
}

/** Collecting the young generation takes longer as the old one grows, so they grow together. V8 can only double it. */
function youngBytesFor(used: number): number {
  const doublings = Math.floor(Math.log2(used / USED_PER_YOUNG_BYTE / LEAST_YOUNG_BYTES));
  return LEAST_YOUNG_BYTES * 2 ** Math.max(0, doublings);
}

function usedBytes(): number {
  const { used_heap_size, external_memory } = getHeapStatistics();
  return used_heap_size + external_memory;
}

function garbageCollector(): () => void {
  // Or V8, having seen some entries last, makes all later ones in the old generation.
  setFlagsFromString("--no-allocation-site-pretenuring");
  setFlagsFromString("--expose-gc");
  return runInNewContext("gc") as () => void;
}
