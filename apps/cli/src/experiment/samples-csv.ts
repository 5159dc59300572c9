import type { Experiment } from "@lancegc/workloads";
import { stringify } from "csv-stringify/sync";
import { safe } from "../terminal/safe-text.ts";

/** One row a sample. An arm's name comes from a policy file, and must stay text in a spreadsheet. */
export function samplesCsv(experiments: readonly Experiment[]): string {
  const rows = experiments.flatMap(({ workload, arms }) =>
    arms.flatMap(({ name, samples }) =>
      samples.map(({ round, after, elapsedMs, bytes, deadIndexBytes }) => ({
        workload,
        arm: safe(name).trim(),
        round,
        after,
        elapsed_ms: elapsedMs,
        ...Object.fromEntries(Object.entries(bytes).map(([state, size]) => [`${state}_bytes`, size])),
        dead_index_bytes: deadIndexBytes,
      })),
    ),
  );
  // Some locales split cells at a semicolon, which would let a formula begin inside a name.
  return stringify(rows, { header: true, escape_formulas: true, quoted_match: ";", eof: false });
}
