import { setTimeout } from "node:timers/promises";
import pLimit, { type LimitFunction } from "p-limit";
import { LancegcError } from "../model/errors.ts";
import type { Failure } from "./failure.ts";
import type { Limits } from "./settings.ts";
import { StoreClock } from "./store-clock.ts";

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 10_000;
/** A server that has never answered is more likely mistyped than busy. */
const ATTEMPTS_AT_FIRST_CONTACT = 3;

export interface AttemptContext {
  signal: AbortSignal | undefined;
  /** For an attempt that makes several changes, as on S3: the first may have acted although the last was declined. */
  isRepeat: boolean;
  /** An earlier attempt ended in a way that leaves its effect open. One that the server declined had none. */
  mayHaveActed: boolean;
}

export interface Request<T> {
  /** For a message: "Cannot `action` `path`". */
  action: string;
  path: string;
  /** Runs before each attempt, as to get a token. It fails as an attempt does, but has sent nothing. */
  prepare?(): Promise<unknown>;
  /** Sends the request, and reads and checks the whole answer. A `LancegcError` is final. */
  attempt(context: AttemptContext): Promise<T>;
  failureOf(error: unknown): Failure;
  /** True if it has removed the cause, so that the next attempt follows at once. It must not be true for ever. */
  mend?(failure: Failure): Promise<boolean> | boolean;
  /** What to throw in the end. `failed` begins its message. */
  toError(error: unknown, failed: string): Promise<Error> | Error;
}

/**
 * Sends requests: a bounded number at once, each again after a passing failure. An SDK's own repeats cover
 * neither a body that breaks off nor an answer that parses and is incomplete, so turn them off.
 */
export class RequestQueue {
  readonly #limits: Limits;
  readonly #limit: LimitFunction;
  readonly #clock = new StoreClock();
  #hasAnswered = false;

  constructor(limits: Limits) {
    this.#limits = limits;
    this.#limit = pLimit(limits.concurrency);
  }

  /** Call this as the headers of each answer arrive. `sentMs` is from `performance.now()`. */
  noteAnswer(status: number, date: string | undefined, sentMs: number): void {
    this.#hasAnswered = true;
    // An error may come from a proxy, with a clock of its own.
    if (status < 300) this.#clock.observe(date, sentMs, performance.now());
  }

  /** The server's time. */
  now(): number {
    return this.#clock.now(Date.now(), performance.now());
  }

  run<T>(request: Request<T>, signal?: AbortSignal): Promise<T> {
    if (!signal) return this.#limit(() => this.#persist(request, undefined));
    // A signal of its own, or a caller's would collect enough listeners for Node to warn of a leak.
    const own = AbortSignal.any([signal]);
    return new Promise((done, fail) => {
      own.throwIfAborted();
      const onAbort = (): void => fail(own.reason);
      own.addEventListener("abort", onAbort);
      void this.#limit(() => this.#persist(request, own))
        .then(done, fail)
        .finally(() => own.removeEventListener("abort", onAbort));
    });
  }

  async #persist<T>(request: Request<T>, signal: AbortSignal | undefined): Promise<T> {
    const { concurrency, maxAttempts } = this.#limits;
    let mayHaveActed = false;
    for (let count = 1; ; count++) {
      signal?.throwIfAborted();
      let isPrepared = false;
      try {
        await request.prepare?.();
        isPrepared = true;
        const result = await request.attempt({ signal, isRepeat: count > 1, mayHaveActed });
        if (this.#limit.concurrency < concurrency) this.#limit.concurrency++;
        return result;
      } catch (error) {
        signal?.throwIfAborted();
        if (error instanceof LancegcError) throw error;
        const failure = request.failureOf(error);
        mayHaveActed ||= isPrepared && !wasDeclined(failure);
        if (await request.mend?.(failure)) continue;
        const isStranger = failure.kind === "unreachable" && !this.#hasAnswered;
        if (
          failure.kind === "lasting" ||
          count >= Math.min(maxAttempts, isStranger ? ATTEMPTS_AT_FIRST_CONTACT : Infinity)
        ) {
          const tried = count > 1 ? ` (tried ${count} times)` : "";
          throw await request.toError(error, `Cannot ${request.action} ${request.path}${tried}`);
        }
        // The table's writers share the allowance that has just run out.
        if (failure.kind === "throttled") this.#limit.concurrency = Math.ceil(this.#limit.concurrency / 2);
        await setTimeout(pauseAfter(count, failure), undefined, { signal });
      }
    }
  }
}

const wasDeclined = ({ status = 0 }: Failure): boolean => status >= 300 && status < 500;

function pauseAfter(count: number, { headers }: Failure): number {
  const ceilingMs = Math.min(FIRST_PAUSE_MS * 2 ** (count - 1), LONGEST_PAUSE_MS);
  const askedMs = Math.min(Number(headers["retry-after"]) * 1000 || 0, LONGEST_PAUSE_MS);
  return Math.max(askedMs, (ceilingMs * (1 + Math.random())) / 2);
}
