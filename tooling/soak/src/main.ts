import { parseArgs } from "node:util";
import { parseDuration, UsageError } from "@lancegc/core";
import { brokenPromises } from "./outcome.ts";
import { present } from "./present.ts";
import { ARMS, usesLancegc, type Arm } from "./settings.ts";
import { soak } from "./soak.ts";

const USAGE = `Usage: npm run soak -- [duration] [--arm NAME]... [--window 5s] [--beat 1s] [--s3]

Runs writers, readers and a cleaner on one table, for the duration (default 1min) in each arm.
The status is 1 if lancegc broke a promise. The other arms are only measured.
The table is in a temporary directory or, with --s3, on a MinIO server that the run starts.

Arms (default: all):
${Object.entries(ARMS)
  .map(([name, what]) => `  ${name.padEnd(19)}${what}`)
  .join("\n")}`;

const isArm = (name: string): name is Arm => Object.hasOwn(ARMS, name);

function readArguments() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      arm: { type: "string", multiple: true, default: ["all"] },
      window: { type: "string", default: "5s" },
      beat: { type: "string", default: "1s" },
      s3: { type: "boolean", default: false },
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help) {
    console.log(USAGE);
    process.exit(0);
  }
  const unknown = values.arm.find((name) => !isArm(name));
  if (unknown !== undefined) throw new UsageError(`There is no arm "${unknown}".`);
  if (positionals.length > 1) throw new UsageError("Give one duration.");
  const beatMs = parseDuration(values.beat);
  if (beatMs < 10 || beatMs > 60_000) throw new UsageError("The beat must be between 10ms and 60s.");
  return {
    arms: values.arm.filter(isArm),
    durationMs: parseDuration(positionals[0] ?? "1min"),
    windowMs: parseDuration(values.window),
    beatMs,
    s3: values.s3,
  };
}

let parsed: ReturnType<typeof readArguments>;
try {
  parsed = readArguments();
} catch (error) {
  console.error(`${error instanceof Error ? error.message : String(error)}\n\n${USAGE}`);
  process.exit(2);
}

let interrupted = false;
process.once("SIGINT", () => (interrupted = true));
const { arms, s3, ...pace } = parsed;
const minio = s3 ? await (await import("@lancegc/testing/s3")).startMinio() : undefined;
minio?.enter();
try {
  for (const arm of arms) {
    if (interrupted) break;
    console.error(`Running the arm "${arm}". Ctrl-C ends it early.`);
    const outcome = await soak({
      arm,
      ...pace,
      database: await minio?.newBucket(),
      isEnough: () => interrupted,
    });
    console.log(present(outcome));
    if (!usesLancegc(arm)) continue;
    const broken = brokenPromises(outcome);
    console.log(broken.length === 0 ? "  PASSED" : broken.map((each) => `  FAILED: ${each}`).join("\n"));
    if (broken.length > 0) process.exitCode = 1;
  }
} finally {
  await minio?.stop();
}
