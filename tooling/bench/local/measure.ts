import { spawnSync } from "node:child_process";
import { join } from "node:path";

export interface Measurement {
  seconds: number;
  peakMb: number;
  stdout: string;
}

const here = (name: string): string => join(import.meta.dirname, name);

/** Times a whole Node process, start-up included. */
function measure(script: string, args: string[]): Measurement {
  const started = performance.now();
  const { status, output } = spawnSync(
    process.execPath,
    ["--require", here("report-peak.cjs"), script, ...args],
    {
      stdio: ["ignore", "pipe", "pipe", "pipe"],
      encoding: "utf8",
      maxBuffer: 1 << 28,
    },
  );
  const seconds = (performance.now() - started) / 1000;
  if (status !== 0) throw new Error(`${script} ${args.join(" ")} ended with ${status}:\n${output[2]}`);
  return { seconds, peakMb: (Number(output[3]) * 1024) / 1e6, stdout: output[1] ?? "" };
}

export const ours = (...args: string[]): Measurement =>
  measure(here("../../../apps/cli/bin/lancegc.js"), [...args, "--json"]);
export const native = (database: string, prune: "nothing" | "all"): Measurement =>
  measure(here("native.js"), [database, prune]);
export const floor = (database: string, work: "list" | "read" | "unlink"): Measurement =>
  measure(here("floor.js"), [database, work]);

/** The run with the median time. */
export function median(runs: number, run: () => Measurement): Measurement {
  return Array.from({ length: runs }, run).sort((a, b) => a.seconds - b.seconds)[runs >> 1]!;
}
