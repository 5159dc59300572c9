import pMap from "p-map";
import { Names } from "../format/names.ts";
import { isLasting } from "../model/errors.ts";
import { isTable, type Table } from "../store/table.ts";
import { sleep } from "../support/pacing.ts";
import { PathPool } from "../support/path-pool.ts";
import { readBorrower, type Borrower } from "./borrower.ts";

/** Each reads its own manifests several at a time. */
const TABLES_AT_ONCE = 4;
/** A sweep waits for more callers for at most this many times as long as the last one took. */
const GATHER_FACTOR = 10;
const MAX_GATHER_MS = 30_000;
/** It starts once no caller has come for this long. */
const MAX_QUIET_MS = 200;

export interface Candidates {
  /** Directories that may be tables. */
  tables: Table[];
  /** Places that could not be searched. */
  closed: { root: string; problem: string }[];
}

export interface Sweep {
  /** For each name that is read through a base, the tables that do so. */
  borrowers: Map<string, string[]>;
  unreadable: Borrower[];
  /** Every table that was read, by its root. */
  tables: ReadonlyMap<string, Borrower>;
  /** What the clones among them have recorded as their own clones. */
  clonesOfClones: string[];
}

interface Round {
  /** Infinity until it starts, as it will then be newer than any caller asks for. */
  startedMs: number;
  /** The one table that was not read, because only that table had asked. */
  skipped: string | undefined;
  result: Promise<Sweep>;
}

/** A set of tables that is searched as a whole. Callers that arrive during one sweep share the next. */
export class Area {
  readonly #list: () => Promise<Candidates>;
  readonly #askers = new Set<string>();
  #known = new Map<string, Borrower>();
  #round: Round | undefined;
  #finished: Round | undefined;
  #lastTookMs = 0;
  #callCount = 0;

  constructor(list: () => Promise<Candidates>) {
    this.#list = list;
  }

  /** The result of a sweep that began after `sinceMs`, on the monotonic clock. */
  sweep(asker: string, sinceMs: number): Promise<Sweep> {
    this.#askers.add(asker);
    this.#callCount++;
    const last = this.#round;
    // The finished one first: scans that queued behind the passes' sweeps could not start their graces.
    for (const round of [this.#finished, last]) {
      if (round && round.startedMs > sinceMs && (round.skipped ?? asker) === asker) return round.result;
    }

    const run = async (): Promise<Sweep> => {
      await last?.result.catch(() => undefined);
      await this.#gatherCallers();
      round.startedMs = performance.now();
      try {
        const sweep = await this.#read(round, asker);
        this.#finished = round;
        this.#lastTookMs = performance.now() - round.startedMs;
        return sweep;
      } catch (error) {
        round.startedMs = -Infinity;
        throw error;
      }
    };
    const round: Round = { startedMs: Infinity, skipped: undefined, result: run() };
    this.#round = round;
    return round.result;
  }

  /** Sweeps then take a bounded share of a run. Back to back, their number would grow with the tables'. */
  async #gatherCallers(): Promise<void> {
    if (this.#askers.size === 1) return;
    const endMs = performance.now() + Math.min(this.#lastTookMs * GATHER_FACTOR, MAX_GATHER_MS);
    for (let seen = -1; seen !== this.#callCount && performance.now() < endMs;) {
      seen = this.#callCount;
      await sleep(Math.min(this.#lastTookMs, MAX_QUIET_MS), undefined);
    }
  }

  async #read(round: Round, asker: string): Promise<Sweep> {
    const { tables, closed } = await this.#list();
    const others = new Map(tables.map((table) => [table.root, table]));
    const own = others.get(asker);
    others.delete(asker);
    const read = await pMap(others.values(), (table) => this.#readOne(table), {
      concurrency: TABLES_AT_ONCE,
    });
    // Decided last, so that callers who came meanwhile need no sweep of their own.
    if (this.#askers.size === 1) round.skipped = asker;
    else if (own) read.push(await this.#readOne(own));
    this.#known = new Map(read.filter((each) => each !== undefined).map((each) => [each.root, each]));

    const borrowers = new Map<string, string[]>();
    const unreadable = closed.map((place): Borrower => ({
      ...place,
      catalog: { manifests: [], names: new Names(new PathPool()) },
      bases: [],
    }));
    for (const borrower of this.#known.values()) {
      if (borrower.problem !== undefined) unreadable.push(borrower);
      for (const { key } of borrower.catalog.names.values()) {
        const roots = borrowers.get(key);
        if (roots) roots.push(borrower.root);
        else borrowers.set(key, [borrower.root]);
      }
    }
    const clonesOfClones = [...this.#known.values()].flatMap(({ ownClones }) => ownClones ?? []);
    return { borrowers, unreadable, tables: this.#known, clonesOfClones };
  }

  async #readOne(table: Table): Promise<Borrower | undefined> {
    const previous = this.#known.get(table.root);
    // A directory that cannot be looked into is reported by the reading itself.
    const closed = (error: unknown): boolean => {
      if (isLasting(error)) return true;
      throw error;
    };
    const worthReading = previous !== undefined || (await isTable(table.store, table.root).catch(closed));
    return worthReading ? readBorrower(table, previous) : undefined;
  }
}
