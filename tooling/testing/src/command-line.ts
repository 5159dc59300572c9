import { spawn, type ChildProcessWithoutNullStreams, type SpawnOptions } from "node:child_process";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const LANCEGC_BIN = fileURLToPath(new URL("../../../apps/cli/bin/lancegc.js", import.meta.url));

export interface Finished {
  status: number | null;
  stdout: string;
  stderr: string;
}

export interface Started {
  child: ChildProcessWithoutNullStreams;
  /** What it has printed so far. */
  output: Pick<Finished, "stdout" | "stderr">;
  finished: Promise<Finished>;
}

/** Starts a program, and kills it if it outlives the current test. `env` adds to this process's. */
export function startProgram(program: string, args: string[], options: SpawnOptions = {}): Started {
  const child = spawn(program, args, { ...options, env: { ...process.env, ...options.env }, stdio: "pipe" });
  const output = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text: string) => (output.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text: string) => (output.stderr += text));
  const finished = new Promise<Finished>((done, fail) => {
    child.on("error", fail).on("close", (status) => done({ status, ...output }));
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  return { child, output, finished };
}

/** Starts the built command line. */
export function startLancegc(args: string[], options?: SpawnOptions): Started {
  return startProgram(process.execPath, [LANCEGC_BIN, ...args], options);
}

/** Runs the built command line to its end, with nothing on standard input. */
export function lancegc(args: string[], options?: SpawnOptions): Promise<Finished> {
  const { child, finished } = startLancegc(args, options);
  child.stdin.end();
  return finished;
}
