import type { Report } from "@lancegc/core";
import { ApiError, failureOf, type Failure } from "../api-error.ts";
import type { Run } from "../contract/runs.ts";
import { lastRunId, saveRun } from "../history/runs.ts";
import { saveRecord, type PassKind } from "../history/table-records.ts";
import type { Note } from "../jobs/job-context.ts";
import type { PassInput } from "../jobs/pass.ts";
import type { Fleet } from "./fleet.ts";
import { recordSample } from "./record-sample.ts";
import type { Services } from "./services.ts";
import type { WatchedTable } from "./watched-table.ts";

type Trigger = Run["trigger"];

interface Outcome {
  /** Whether the table was measured and planned. */
  sampled: boolean;
  report: Report | undefined;
  failure: Failure | null;
}

/** Runs samples and collections, one at a time for each table, and records how they went. */
export class Passes {
  readonly #services: Services;
  readonly #fleet: Fleet;
  readonly #unfinished = new Set<Promise<void>>();
  readonly #unsaved = new Map<number, Run>();
  #lastRunId: number;

  constructor(services: Services, fleet: Fleet) {
    this.#services = services;
    this.#fleet = fleet;
    this.#lastRunId = lastRunId(services.db);
  }

  sample(table: WatchedTable, trigger: Trigger): Promise<void> {
    return this.#inTurn(table, async () => {
      const { failure } = await this.#pass(table, trigger, undefined);
      this.#conclude(table, { sample: failure });
    });
  }

  /** Without a plan, by the table's own policy. This is the only way to a deletion. */
  collect(table: WatchedTable, plan?: { policy: string; packed: Uint8Array }): Run {
    const { care, record } = table;
    if (!care.collects) {
      const why = this.#services.settings.collect
        ? "The config file exempts this table from collection."
        : "This server only watches. Start it with --collect to let it delete, or run `lancegc collect`.";
      throw new ApiError("watch-only", why);
    }
    if (table.run)
      throw new ApiError("busy", `Run ${table.run.id} is collecting this table. Try again after it.`);
    const run: Run = {
      id: ++this.#lastRunId,
      tableId: table.id,
      tableName: record.name,
      tableUri: record.uri,
      trigger: plan ? "manual" : "schedule",
      policy: plan?.policy ?? care.policy.spec.name,
      status: "running",
      startedAtMs: Date.now(),
      endedAtMs: null,
      progress: null,
      report: null,
      error: null,
    };
    table.run = run;
    // Ahead of any deletion, so that a crash leaves a trace.
    this.#save(run);
    const { graceMs, waitMs, deleteRate } = care;
    void this.#inTurn(table, async () => {
      const outcome = await this.#pass(table, run.trigger, {
        graceMs,
        waitMs,
        deleteRate,
        packedPlan: plan?.packed,
      });
      this.#finish(table, run, outcome);
    });
    return run;
  }

  /** A run that is ahead of its record: it is under way, or the record could not be written. */
  unsavedRun(id: number): Run | undefined {
    return this.#unsaved.get(id);
  }

  async ended(): Promise<void> {
    await Promise.all(this.#unfinished);
  }

  #inTurn(table: WatchedTable, work: () => Promise<void>): Promise<void> {
    const turn = (table.busy ?? Promise.resolve())
      .then(work)
      .catch((error: unknown) => this.#services.log.error({ err: error }, "a pass could not be recorded"))
      .finally(() => {
        this.#unfinished.delete(turn);
        if (table.busy === turn) table.busy = undefined;
      });
    this.#unfinished.add(turn);
    return (table.busy = turn);
  }

  async #pass(table: WatchedTable, trigger: Trigger, collect: PassInput["collect"]): Promise<Outcome> {
    const { care, record, conduct } = table;
    const { pool, events } = this.#services;
    const outcome: Outcome = { sampled: false, report: undefined, failure: null };
    const run = collect && table.run;
    let startedMs = 0;
    const onNote = (note: Note): void => {
      if (note.type === "collected") outcome.report = note.report;
      else if (note.type === "progress" && run) {
        run.progress = note.progress;
        // A schedule over many tables would drown the stream in the scans of passes with nothing to do.
        if (trigger === "manual" || !["listing", "reading", "clones"].includes(note.progress.phase))
          events.publish({ type: "run", run });
      } else if (note.type === "measured" && !table.gone) {
        if (!outcome.sampled) conduct.usualMs = performance.now() - startedMs;
        recordSample(this.#services, table, note.measurement);
      } else if (note.type === "planned") {
        record.reclaimable = note.reclaimable;
        outcome.sampled = true;
      }
    };
    try {
      const input = { ...this.#fleet.targetOf(table), policy: care.policy, rebuild: !record.latest, collect };
      await pool.run("pass", input, {
        lane: trigger === "manual" ? "interactive" : "background",
        conduct,
        deadlineMs: care.deadlineMs,
        graceMs: care.graceMs,
        onStart: () => (startedMs = performance.now()),
        onNote,
      });
    } catch (error) {
      // After the report, only the closing sample can have failed.
      if (!outcome.report) outcome.failure = failureOf(error);
    }
    return outcome;
  }

  #finish(table: WatchedTable, run: Run, { sampled, report, failure: thrown }: Outcome): void {
    const failure = thrown ?? undeleted(report);
    run.status = statusOf(failure);
    run.error = failure && { code: failure.code, message: failure.message };
    run.endedAtMs = Date.now();
    run.progress = null;
    if (report) {
      const { uri: _uri, name: _name, ...figures } = report;
      run.report = figures;
      table.record.reclaimed.bytes += report.freed.bytes;
      table.record.reclaimed.fileCount += report.freed.fileCount;
    }
    table.run = undefined;
    // Only the schedule says whether maintenance works. Passes that a lease holds up for ever are stalled too.
    const held = report?.warnings.find(({ code }) => code === "lease-timeout");
    const scheduled = { collect: failure ?? (held ? { ...held, refused: false } : null) };
    this.#conclude(table, { ...(sampled && { sample: null }), ...(run.trigger === "schedule" && scheduled) });
    this.#save(run);
    const eventful =
      run.trigger === "manual" || (report?.freed.fileCount ?? 0) + (report?.warnings.length ?? 0) > 0;
    if (eventful || failure) {
      const { id, trigger, policy, status } = run;
      const facts = { run: id, table: table.record.uri, trigger, policy, status };
      this.#services.log.info(
        { ...facts, freed: report?.freed, warnings: report?.warnings },
        "collection ended",
      );
    }
  }

  #conclude(table: WatchedTable, results: Partial<Record<PassKind, Failure | null>>): void {
    const { db, events, log } = this.#services;
    const { record } = table;
    if (table.gone) return;
    for (const kind of ["sample", "collect"] as const) {
      const [failure, tally] = [results[kind], record.passes[kind]];
      if (failure === undefined || failure?.code === "interrupted" || failure?.code === "overloaded")
        continue;
      const facts = { table: record.uri, pass: kind };
      if (failure && failure.message !== tally.failure?.message)
        log.warn({ ...facts, code: failure.code }, failure.message);
      if (!failure && tally.failure) log.info(facts, "table recovered");
      tally.failure = failure;
      if (failure) tally.failureCount++;
      else tally.lastSuccessAtMs = Date.now();
      if (failure?.refused) record.reclaimable = { fileCount: 0, bytes: 0 };
    }
    db.write(() => saveRecord(db, record));
    events.publish({ type: "sample", tableId: table.id, atMs: Date.now() });
  }

  #save(run: Run): void {
    const { db, events } = this.#services;
    db.write(() => saveRun(db, run));
    if (run.status === "running" || (db.writeProblem && run.trigger === "manual"))
      this.#unsaved.set(run.id, run);
    else this.#unsaved.delete(run.id);
    events.publish({ type: "run", run });
  }
}

function undeleted(report: Report | undefined): Failure | null {
  if (!report?.failedDeleteCount) return null;
  const message = `${report.failedDeleteCount} of the files could not be deleted. ${report.failures[0]?.message}`;
  return { code: "delete-failed", message, refused: false };
}

function statusOf(failure: Failure | null): Run["status"] {
  if (!failure) return "ok";
  if (failure.refused) return "refused";
  if (failure.code === "deadline") return "timed-out";
  return failure.code === "interrupted" ? "interrupted" : "failed";
}
