import { getHeapStatistics, setFlagsFromString } from "node:v8";

const CHECK_EVERY_MS = 600;
const LARGE_HEAP_BYTES = 550e6;

/**
 * V8 lets the heap grow to several times what is in use, which for a million files is gigabytes. Saving
 * memory costs time, so it begins only once a run has proved long, and tightens once the heap is large.
 */
export function keepHeapSmall(): void {
  const timer = setInterval(() => {
    const large = getHeapStatistics().used_heap_size > LARGE_HEAP_BYTES;
    setFlagsFromString("--optimize-for-size");
    setFlagsFromString(`--heap-growing-percent=${large ? 18 : 40}`);
    if (large) clearInterval(timer);
  }, CHECK_EVERY_MS).unref();
}
