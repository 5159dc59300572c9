import { Admission, type Applicant, type Seat } from "./admission.ts";
import { Queue } from "./queue.ts";
import type { WorkerProcess } from "./worker-process.ts";

const ISOLATED_PROCESSES = 2;

/** Room for one job in a process. */
export interface Berth extends Seat {
  /** Starts the process if need be, which can fail. */
  worker(): WorkerProcess;
}

/** One process in which jobs overlap. It starts when needed, and ends when it has been idle for `idleMs`. */
export class SharedLane {
  readonly #admission = new Admission();
  readonly #start: () => WorkerProcess;
  readonly #idleMs: number;
  #worker: WorkerProcess | undefined;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(start: () => WorkerProcess, idleMs: number) {
    this.#start = start;
    this.#idleMs = idleMs;
  }

  async enter(applicant: Applicant, signal: AbortSignal): Promise<Berth> {
    const seat = await this.#admission.enter(applicant, signal);
    return {
      worker: () => (this.#worker?.usable ? this.#worker : (this.#worker = this.#start())),
      heard: (waitMs) => seat.heard(waitMs),
      leave: () => {
        seat.leave();
        clearTimeout(this.#idleTimer);
        this.#idleTimer = setTimeout(() => this.#worker?.idle && this.#worker.kill(), this.#idleMs).unref();
      },
    };
  }
}

/** A process for each job. Tables that hung the last time take turns in one, so that the other stays free. */
export class IsolatedLane {
  readonly #queue = new Queue<{ hungBefore: boolean }>();
  readonly #start: () => WorkerProcess;
  #busyCount = 0;
  #hungCount = 0;

  constructor(start: () => WorkerProcess) {
    this.#start = start;
  }

  enter(hungBefore: boolean, signal: AbortSignal): Promise<Berth> {
    const count = (sign: 1 | -1): void => {
      this.#busyCount += sign;
      if (hungBefore) this.#hungCount += sign;
    };
    const berth = this.#queue.wait({ hungBefore }, signal, (): Berth => {
      count(1);
      let worker: WorkerProcess | undefined;
      return {
        worker: () => (worker ??= this.#start()),
        heard() {},
        leave: () => {
          worker?.kill();
          count(-1);
          this.#advance();
        },
      };
    });
    this.#advance();
    return berth;
  }

  #advance(): void {
    this.#queue.advance(({ hungBefore }) => {
      if (this.#busyCount >= ISOLATED_PROCESSES) return "stop";
      return hungBefore && this.#hungCount >= ISOLATED_PROCESSES - 1 ? "skip" : "admit";
    });
  }
}
