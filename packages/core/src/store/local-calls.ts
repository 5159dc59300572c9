import { setImmediate } from "node:timers/promises";

const SLICE_MS = 8;
/** Calls that take longer than this on average are waiting for a disk or a network, not for the processor. */
const SLOW_CALL_MS = 0.4;
const CALLS_AVERAGED = 32;
const POOLED_FOR_MS = 100;

/**
 * With a warm cache, a synchronous file system call costs a fraction of a trip through the thread pool.
 * So calls are made directly, in slices between which the host's event loop runs, and go to the pool for
 * as long as they prove slow.
 */
export class LocalCalls {
  #sliceEndMs = 0;
  #pause: Promise<void> | undefined;
  #averageMs = 0;
  #pooledUntilMs = 0;

  /** `direct` and `pooled` must do the same, which is `count` calls. */
  async run<T>(direct: () => T, pooled: () => Promise<T>, count = 1): Promise<T> {
    let startedMs = performance.now();
    for (; startedMs > this.#sliceEndMs && startedMs >= this.#pooledUntilMs; startedMs = performance.now()) {
      await (this.#pause ??= this.#nextSlice());
    }
    if (startedMs < this.#pooledUntilMs) return pooled();
    try {
      return direct();
    } finally {
      const endedMs = performance.now();
      const weight = Math.min(count / CALLS_AVERAGED, 1);
      this.#averageMs += ((endedMs - startedMs) / count - this.#averageMs) * weight;
      if (this.#averageMs > SLOW_CALL_MS) {
        this.#averageMs = SLOW_CALL_MS / 2;
        this.#pooledUntilMs = endedMs + POOLED_FOR_MS;
      }
    }
  }

  async #nextSlice(): Promise<void> {
    await setImmediate();
    this.#pause = undefined;
    this.#sliceEndMs = performance.now() + SLICE_MS;
  }
}
