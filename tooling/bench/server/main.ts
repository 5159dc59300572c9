import { mkdtempSync, realpathSync, rmSync, statSync } from "node:fs";
import { availableParallelism, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { load } from "./load.ts";
import { seedHistory, seedTables } from "./seed.ts";

const [MAX_P95_MS, MAX_MB] = [200, 400];
const MODES = {
  watching: ["--sample-every", "1s"],
  collecting: ["--sample-every", "1s", "--collect", "--retain", "0s"],
};

const { values } = parseArgs({
  options: {
    tables: { type: "string", default: "1000" },
    days: { type: "string", default: "30" },
    seconds: { type: "string", default: "60" },
  },
});
const [tableCount, days, seconds] = [Number(values.tables), Number(values.days), Number(values.seconds)];
if (![tableCount, days, seconds].every((value) => Number.isInteger(value) && value > 0))
  throw new Error("--tables, --days and --seconds take whole numbers above 0.");

const quantile = (ms: number[], share: number): number =>
  Math.round(ms.toSorted((a, b) => a - b)[Math.ceil(ms.length * share) - 1] ?? NaN);
const megabytes = (bytes: number): number => Math.round(bytes / 1e6);

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "lancegc-bench-")));
try {
  const [database, dataDir] = [join(scratch, "db"), join(scratch, "data")];
  console.error(`Making ${tableCount} tables and ${days} days of history.`);
  const seeded = await seedHistory(dataDir, await seedTables(scratch, database, tableCount), days);
  const size = megabytes(statSync(join(dataDir, "history.db")).size);
  console.log(
    `${tableCount} tables of ${seeded.fileCount} files; ${seeded.sampleCount} samples and ${seeded.runCount} runs in ${size} MB`,
  );
  console.log(
    `Node ${process.version}, ${availableParallelism()} cores, load average ${loadavg()[0]!.toFixed(1)}`,
  );

  for (const [mode, flags] of Object.entries(MODES)) {
    const result = await load([database, "--data-dir", dataDir, ...flags], tableCount, seconds);
    const { passCount, elapsedMs, firstRoundMs, failedCount, peakBytes } = result;
    console.log(
      `\n${mode}: ${passCount} passes in ${Math.round(elapsedMs / 1000)} s, every table once in ${Math.round(firstRoundMs / 1000)} s, ${failedCount} failing`,
    );
    const rows = [...result.overview, { name: "/metrics", ms: result.metricsMs }].map(({ name, ms }) => [
      name,
      {
        requests: ms.length,
        "p50 ms": quantile(ms, 0.5),
        "p95 ms": quantile(ms, 0.95),
        "max ms": quantile(ms, 1),
      },
    ]);
    console.table(Object.fromEntries(rows));
    const worstMs = Math.max(...result.overview.map(({ ms }) => quantile(ms, 0.95)));
    const met = worstMs < MAX_P95_MS && megabytes(peakBytes) < MAX_MB && failedCount === 0;
    console.log(
      `${met ? "Met" : "MISSED"}: slowest p95 ${worstMs} ms (under ${MAX_P95_MS}), peak memory ${megabytes(peakBytes)} MB (under ${MAX_MB})`,
    );
    if (!met) process.exitCode = 1;
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
