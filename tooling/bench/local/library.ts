import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { rmSync } from "node:fs";
import { collect, withWriteLease } from "@lancegc/core";
import { retainFor } from "@lancegc/policies";
import type { Row } from "./rows.ts";
import { dropWorkingCopy, history, workingCopy } from "./tables.ts";

const LEASES = 2000;

/** What lancegc costs the process that embeds it. */
export async function library(): Promise<Row[]> {
  const uri = `${workingCopy(await history(3000))}/t.lance`;
  rmSync(`${uri}/_lancegc`, { recursive: true, force: true });

  const leaseMs: number[] = [];
  while (leaseMs.length < LEASES) {
    const started = performance.now();
    await withWriteLease(uri, () => undefined);
    leaseMs.push(performance.now() - started);
  }
  leaseMs.sort((a, b) => a - b);
  const [typical, slow] = [leaseMs[LEASES * 0.5]!, leaseMs[LEASES * 0.99]!];

  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  await sleep(10);
  await collect(uri, { rules: [retainFor("0s")], grace: "100ms" });
  await sleep(10);
  delay.disable();
  dropWorkingCopy();
  const stallMs = delay.max / 1e6;

  return [
    {
      work: "Taking and ending a write lease",
      ours: `${typical.toFixed(2)} ms median`,
      beside: "",
      result: `${slow.toFixed(2)} ms at p99`,
      target: "< 1 ms",
      met: typical < 1,
    },
    {
      work: "3,000 appends: longest event-loop stall in `collect()`",
      ours: `${stallMs.toFixed(0)} ms`,
      beside: "",
      result: `${(delay.percentile(99) / 1e6).toFixed(0)} ms at p99`,
      target: "< 100 ms",
      met: stallMs < 100,
    },
  ];
}
