import { randomUUID } from "node:crypto";
import { countOf } from "@lancegc/fleet/internal";
import type { Logger } from "pino";
import type { Queue, Worker } from "../../contract/queue.ts";
import type { Health } from "../../contract/status.ts";
import { INTERRUPTED, type Pool } from "../../workers/pool.ts";
import type { InputOf, OutputOf } from "../../workers/protocol.ts";
import type { Runner, TableJobKind, TableJobOptions, Work } from "../../workers/runner.ts";
import { WORKER_LOST } from "../../workers/worker-process.ts";
import type { QueueSettings } from "../address.ts";
import { Alarm, atMost } from "../alarm.ts";
import { Connection, sqlStateOf } from "../connection.ts";
import { parseJob } from "../job-format.ts";
import { SentJob } from "./sent-job.ts";
import { serverIdIn } from "./server-id.ts";
import { ServerQueries, type JobRow } from "./server-queries.ts";
import { toJob } from "./to-job.ts";

const BUSY_POLL_MS = 200;
const IDLE_POLL_MS = 1000;
const TIDY_EVERY_MS = 3_600_000;
const SENDS_PER_ROUND = 200;
/** How long a server that stops waits for its workers to stop their jobs. */
const STOP_WAIT_MS = 6000;
/** SQLSTATEs that blame the job itself: bad data, or too much of it. */
const UNSENDABLE = /^(?:22|54)/;

/** How the queue and the history are kept in step. */
export interface Recorder {
  /** Takes up a job from before the server started. False if there is nothing to record. */
  resume(job: SentJob): boolean;
  isUnrecorded(jobId: string): boolean;
}

const failure = (code: string, message: string) => ({ failure: { code, message, refused: false } });

/** Hands jobs to the workers of a queue, and follows them. */
export class QueueRunner implements Runner {
  isReady = false;
  readonly #connection: Connection;
  readonly #queries: ServerQueries;
  readonly #workerTimeoutMs: number;
  readonly #pool: Pool;
  /** Until they are taken off the queue, after their end. */
  readonly #jobs = new Map<string, SentJob>();
  readonly #results = new Set<Promise<unknown>>();
  readonly #alarm = new Alarm();
  #recorder: Recorder | undefined;
  #loop: Promise<void> | undefined;
  #phase: "open" | "closing" | "closed" = "open";
  #workers: Worker[] = [];
  #noWorkerSinceMs: number | undefined;
  readonly #dueAtMs = { survey: 0, tidy: 0 };

  constructor({ address, workerTimeoutMs }: QueueSettings, dataDir: string, pool: Pool, log: Logger) {
    this.#connection = new Connection(address, log, Math.min(60, Math.ceil(workerTimeoutMs / 10_000)));
    this.#queries = new ServerQueries(this.#connection, serverIdIn(dataDir));
    this.#workerTimeoutMs = workerTimeoutMs;
    this.#pool = pool;
  }

  /** At least one, so that maintenance which no worker may do is sent, refused and seen. */
  get engineCount(): number {
    return Math.max(1, this.#workers.filter(({ maintains }) => maintains).length);
  }

  check(): Promise<void> {
    return this.#connection.check();
  }

  start(recorder: Recorder): void {
    this.#recorder = recorder;
    this.#loop = this.#keepInStep();
  }

  run<Kind extends TableJobKind>(kind: Kind, input: InputOf<Kind>, options: TableJobOptions) {
    const data = toJob({ kind, input } as Work, options);
    // A sample only reads, as the dashboard's views do. No person should wait for a worker, and no table
    // should go unmeasured for the hour that its maintenance can take.
    if (data.kind === "sample" && (data.trigger === "manual" || options.isBesideMaintenance))
      return this.#pool.run(kind, input, options);
    const job = new SentJob(randomUUID(), data, "unsent");
    if (this.#phase === "open") this.#jobs.set(job.id, job);
    else job.end(failure("interrupted", INTERRUPTED));
    this.#alarm.ring();
    return this.follow(job, options) as Promise<OutputOf<Kind>>;
  }

  follow(job: SentJob, options: TableJobOptions): Promise<unknown> {
    const result = job.follow(options).finally(() => this.#results.delete(result));
    this.#results.add(result);
    return result;
  }

  /** A job whose worker does not answer in time stays on the queue, and its result is read at the next start. */
  async close(): Promise<void> {
    this.#phase = "closing";
    for (const job of this.#open) job.requestStop("interrupted", INTERRUPTED);
    this.#alarm.ring();
    if (!this.#connection.outage) await atMost(STOP_WAIT_MS, Promise.allSettled(this.#results));
    this.#phase = "closed";
    this.#alarm.ring();
    for (const job of this.#open) {
      this.#jobs.delete(job.id);
      job.end(failure("interrupted", INTERRUPTED));
    }
  }

  /** After `close`, once the results are recorded. */
  async disconnect(): Promise<void> {
    if (!this.#connection.outage)
      await atMost(
        2000,
        Promise.resolve(this.#loop).then(() => this.#forgetRecorded()),
      );
    await this.#connection.close();
  }

  status(): Queue {
    const open = this.#open;
    // A refused job is offered again and again, and runs only for the moment that a worker takes to refuse it.
    const waiting = open.filter(({ state, refusal }) => state !== "running" || refusal);
    const isReachable = !this.#connection.outage;
    const workers = isReachable ? this.#workers : [];
    const sinceMs = waiting.reduce((first, job) => Math.min(first, job.waitingSinceMs), Infinity);
    return {
      address: this.#connection.address.shown,
      isReachable,
      workerCount: workers.length,
      waitingCount: waiting.length,
      runningCount: open.length - waiting.length,
      refusedCount: waiting.filter(({ refusal }) => refusal).length,
      waitingSinceMs: waiting.length > 0 ? sinceMs : null,
      workers,
    };
  }

  problems(): Health["problems"] {
    const { outage, address } = this.#connection;
    if (outage) return [{ code: "queue-unreachable", ...outage }];
    if (this.#noWorkerSinceMs !== undefined) {
      const message = `No worker is on the queue ${address.shown}, so no table is sampled or collected. Start \`lancegc worker\`.`;
      return [{ code: "no-worker", message, sinceMs: this.#noWorkerSinceMs }];
    }
    const refused = this.#open.filter(({ refusal }) => refusal);
    const [first] = refused;
    if (!first) return [];
    const others = refused.length > 1 ? `, nor ${countOf(refused.length - 1, "other job")}` : "";
    const message = `No worker may ${first.data.kind} ${first.data.table}${others}. ${first.refusal!.reasons}`;
    return [{ code: "job-refused", message, sinceMs: first.refusal!.sinceMs }];
  }

  get #open(): SentJob[] {
    return [...this.#jobs.values()].filter(({ state }) => state !== "ended");
  }

  async #keepInStep(): Promise<void> {
    while (this.#phase !== "closed") {
      const isWell = await this.#connection.watch(() => this.#round());
      // After an outage, a worker that has not yet been seen again may be the right one.
      if (!isWell) for (const job of this.#jobs.values()) job.refusal = undefined;
      await this.#alarm.wait(this.#jobs.size > 0 && !this.#connection.outage ? BUSY_POLL_MS : IDLE_POLL_MS);
    }
  }

  async #round(): Promise<void> {
    if (!this.isReady) await this.#resumeAll();
    const nowMs = performance.now();
    const isSurvey = nowMs >= this.#dueAtMs.survey;
    if (isSurvey) await this.#countWorkers();
    await this.#forgetRecorded();
    await this.#passOnStops();
    await this.#sendSome();
    if (this.#jobs.size > 0) await this.#listen(isSurvey);
    if (isSurvey) this.#dueAtMs.survey = nowMs + IDLE_POLL_MS;
    if (nowMs < this.#dueAtMs.tidy) return;
    await this.#queries.tidy();
    this.#dueAtMs.tidy = nowMs + TIDY_EVERY_MS;
  }

  async #resumeAll(): Promise<void> {
    const found = (await this.#queries.allJobs()).filter(({ id }) => !this.#jobs.has(id));
    const unwanted: string[] = [];
    for (const { id, data } of this.#phase === "open" ? found : []) {
      const parsed = parseJob(data);
      const job = typeof parsed === "string" ? undefined : new SentJob(id, parsed, "waiting");
      if (job && this.#recorder!.resume(job)) this.#jobs.set(id, job);
      else unwanted.push(id);
    }
    await this.#queries.stop(unwanted);
    await this.#queries.forget(unwanted);
    this.isReady = true;
  }

  async #countWorkers(): Promise<void> {
    this.#workers = await this.#queries.workers(Math.min(30_000, this.#workerTimeoutMs / 2));
    this.#noWorkerSinceMs = this.#workers.length > 0 ? undefined : (this.#noWorkerSinceMs ?? Date.now());
  }

  async #passOnStops(): Promise<void> {
    for (const job of this.#open) {
      const why = job.whyUnwanted?.();
      if (why !== undefined) job.requestStop("interrupted", why);
      // Not at once, as the right worker may only be restarting. Not never, as the table's other jobs wait behind it.
      if (job.refusal && Date.now() - job.refusal.sinceMs >= this.#workerTimeoutMs)
        job.requestStop("job-refused", `No worker may ${job.data.kind} it. ${job.refusal.reasons}`);
    }
    const stopping = this.#open.filter(({ stop }) => stop && !stop.isPassedOn);
    const stored = stopping.filter(({ mayBeStored }) => mayBeStored).map(({ id }) => id);
    if (stored.length > 0) await this.#queries.stop(stored);
    for (const job of stopping) {
      job.stop!.isPassedOn = true;
      if (job.state === "unsent") job.end({ failure: job.stop!.why });
    }
  }

  async #sendSome(): Promise<void> {
    const heartbeatSeconds = Math.ceil(this.#workerTimeoutMs / 1000);
    // Each refusal uses one up. The limit only ends the jobs of a server that never comes back.
    const retryLimit = 100 + 10 * this.#workers.length;
    const unsent = this.#open.filter(({ state, stop }) => state === "unsent" && !stop);
    // Those whose tables have another job go last, or they could keep the rest from ever being tried.
    unsent.sort((a, b) => Number(a.mayBeStored) - Number(b.mayBeStored));
    for (const job of unsent.slice(0, SENDS_PER_ROUND)) {
      job.mayBeStored = true;
      try {
        if (await this.#queries.send(job.id, job.data, { heartbeatSeconds, retryLimit }))
          job.moveTo("waiting");
      } catch (error) {
        if (!UNSENDABLE.test(sqlStateOf(error))) throw error;
        job.end(
          failure(
            "job-refused",
            `The queue does not take the job: ${this.#connection.address.describe(error)}`,
          ),
        );
      }
    }
  }

  /** The states first: a worker stores all of its messages before it completes a job. */
  async #listen(isSurvey: boolean): Promise<void> {
    const rows = new Map((await this.#queries.states(isSurvey)).map((row) => [row.id, row]));
    await this.#queries.hearMessages((heard) => this.#jobs.get(heard.jobId)?.hear(heard));
    for (const job of this.#open) {
      const row = rows.get(job.id);
      if (row) takeState(job, row);
      else if (isSurvey && job.state !== "unsent")
        job.end(failure(WORKER_LOST, "The job has vanished from the queue."));
      job.judgeRefusals(this.#workers);
    }
  }

  async #forgetRecorded(): Promise<void> {
    const ended = [...this.#jobs.values()].filter(({ state }) => state === "ended");
    const ids = ended.map(({ id }) => id).filter((id) => !this.#recorder!.isUnrecorded(id));
    if (ids.length > 0) await this.#queries.forget(ids);
    for (const id of ids) this.#jobs.delete(id);
  }
}

function takeState(job: SentJob, { state, result, endedAtMs }: JobRow): void {
  if (state === "completed") job.end(result ?? {}, endedAtMs);
  else if (state === "cancelled")
    job.end(job.stop ? { failure: job.stop.why } : failure("interrupted", "The job was cancelled."));
  else if (state === "failed")
    job.end(failure(WORKER_LOST, "The job was given back to the queue too often."));
  else job.moveTo(state === "active" ? "running" : "waiting");
  // It was running when it was to stop, and its worker has died since.
  if (state === "retry" && job.stop) job.stop.isPassedOn = false;
}
