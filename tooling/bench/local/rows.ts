import { rmSync } from "node:fs";
import { join } from "node:path";
import { floor, median, native, ours, type Measurement } from "./measure.ts";
import { dropWorkingCopy, history, manyFiles, manyLinks, manyTables, workingCopy } from "./tables.ts";

export interface Row {
  work: string;
  ours: string;
  beside: string;
  result: string;
  target: string;
  met: boolean;
}

const RUNS = 5;
const COLLECT = ["collect", "--yes", "--retain", "3650d", "--unverified-age", "3650d"];
const EXPIRE_ALL = ["collect", "--yes", "--retain", "0s", "--grace", "0s"];

const shown = ({ seconds, peakMb }: Measurement): string =>
  `${seconds.toFixed(2)} s, ${peakMb.toFixed(0)} MB`;

function versus(
  work: string,
  we: Measurement,
  lance: Measurement,
  least: Measurement,
  times: number,
  mostMb = Infinity,
): Row {
  const ratio = ({ seconds }: Measurement): string => `${(lance.seconds / seconds).toFixed(1)}×`;
  return {
    work,
    ours: shown(we),
    beside: `Lance ${shown(lance)}`,
    result: `${ratio(we)} (floor ${ratio(least)})`,
    target: `≥ ${times}×${Number.isFinite(mostMb) ? `, ≤ ${mostMb} MB` : ""}`,
    met: lance.seconds / we.seconds >= times && we.peakMb <= mostMb,
  };
}

const dropRecords = (database: string): void =>
  rmSync(join(database, "t.lance/_lancegc"), { recursive: true, force: true });

function firstPlan(database: string): Measurement {
  dropRecords(database);
  return median(RUNS, () => ours("plan", database));
}

function onCopies(database: string, runs: number, run: (copy: string) => Measurement): Measurement {
  const measured = median(runs, () => run(workingCopy(database)));
  dropWorkingCopy();
  return measured;
}

export async function threeThousand(): Promise<Row[]> {
  const database = await history(3000);
  const least = median(RUNS, () => floor(database, "read"));
  const first = firstPlan(database);
  const idle = median(3, () => native(database, "nothing"));
  // Straight after Lance's runs, as a shared machine's speed drifts within a minute.
  ours(...COLLECT, database);
  const repeat = median(RUNS, () => ours(...COLLECT, database));
  dropRecords(database);
  const expire = onCopies(database, 3, (copy) => ours(...EXPIRE_ALL, copy));
  const prune = onCopies(database, 3, (copy) => native(copy, "all"));
  const freed = JSON.parse(expire.stdout).tables[0].freed.bytes;
  if (freed !== JSON.parse(prune.stdout).bytesRemoved)
    throw new Error(`The two sides did unlike work: ${freed} bytes and ${prune.stdout}`);
  const unlink = onCopies(database, 3, (copy) => floor(copy, "unlink"));
  return [
    versus("3,000 appends: first `plan`", first, idle, least, 8),
    versus(
      "3,000 appends: repeat `collect`",
      repeat,
      idle,
      median(RUNS, () => floor(database, "list")),
      15,
    ),
    versus("3,000 appends: expire everything", expire, prune, unlink, 2),
  ];
}

export async function tenThousand(): Promise<Row[]> {
  const database = await history(10_000);
  const first = firstPlan(database);
  const least = median(3, () => floor(database, "read"));
  const idle = native(database, "nothing");
  ours(...COLLECT, database);
  const list = median(RUNS, () => floor(database, "list"));
  return [
    versus("10,000 appends: first `plan`", first, idle, least, 15, 200),
    versus(
      "10,000 appends: repeat `plan`",
      median(RUNS, () => ours("plan", database)),
      idle,
      list,
      80,
      200,
    ),
    versus(
      "10,000 appends: repeat `collect`",
      median(RUNS, () => ours(...COLLECT, database)),
      idle,
      list,
      80,
      200,
    ),
  ];
}

export async function mixed(): Promise<Row[]> {
  const database = await history(3000, true);
  const least = median(RUNS, () => floor(database, "read"));
  const idle = median(3, () => native(database, "nothing"));
  return [versus("3,000 mixed commits: first `plan`", firstPlan(database), idle, least, 5)];
}

const MOST_MB = 400;

function scaling(work: string, large: Measurement, small: Measurement, mostMb: number): Row {
  const [time, memory] = [large.seconds / small.seconds, large.peakMb / small.peakMb];
  return {
    work,
    ours: shown(large),
    beside: `a tenth: ${shown(small)}`,
    result: `${time.toFixed(1)}× time, ${memory.toFixed(1)}× memory`,
    target: `≤ 12×, ≤ ${mostMb} MB`,
    met: time <= 12 && memory <= 12 && large.peakMb <= mostMb,
  };
}

async function scale(
  what: string,
  make: (count: number) => Promise<string>,
  count: number,
  runs: number,
): Promise<Row[]> {
  const [large, small] = [await make(count), await make(count / 10)];
  const plan = (database: string): Measurement => median(3, () => ours("plan", database));
  const expire = (database: string): Measurement =>
    onCopies(database, runs, (copy) => ours(...EXPIRE_ALL, "--single-writer", copy));
  return [
    scaling(`${what}: \`plan\``, plan(large), plan(small), MOST_MB),
    scaling(`${what}: collect everything`, expire(large), expire(small), MOST_MB),
  ];
}

export async function files(): Promise<Row[]> {
  const rows = await scale("1,000,000 files", manyFiles, 1_000_000, 1);
  // The file system itself slows down in so large a directory.
  const unlink = async (count: number): Promise<number> =>
    onCopies(await manyFiles(count), 1, (copy) => floor(copy, "unlink")).seconds;
  rows[1]!.result += ` (floor ${((await unlink(1_000_000)) / (await unlink(100_000))).toFixed(1)}× time)`;
  return rows;
}

/** Making the tables takes about five minutes, and the kernel's cache of their names 3 GB. */
export async function tenMillion(): Promise<Row[]> {
  const [large, small] = [await manyLinks(10_000_000), await manyLinks(1_000_000)];
  const plan = (database: string, runs: number): Measurement => median(runs, () => ours("plan", database));
  return [scaling("10,000,000 files: `plan`", plan(large, 1), plan(small, 3), 3000)];
}

export const tables = (): Promise<Row[]> => scale("1,000 tables", manyTables, 1000, 3);
