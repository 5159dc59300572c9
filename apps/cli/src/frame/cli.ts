import { setMaxListeners } from "node:events";
import { constants } from "node:os";
import picocolors from "picocolors";
import { safeJson } from "../terminal/safe-text.ts";
import { StatusLine } from "../terminal/status-line.ts";
import { EXIT } from "./exit-status.ts";

export type Colors = ReturnType<typeof picocolors.createColors>;

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** All that a command has of the process. Text from tables and users goes through `safe` first. */
export interface Cli {
  /** Aborts on Ctrl-C or SIGTERM. A second one ends the process at once. */
  readonly signal: AbortSignal;
  /** For standard output. They do nothing unless it is a terminal. */
  readonly colors: Colors;
  /** The process exits with this as soon as the command's action has settled. */
  exitStatus: number;
  /** A line of the result, on standard output. */
  print(line?: string): void;
  /** The one document of `--json`. `format` is added. */
  printJson(document: object): void;
  /** A line on standard error. */
  note(line: string): void;
  /** Says what is going on, on standard error, if it lasts. No text clears it. */
  status(text?: string): void;
  /** What a shell reports for the signal that aborted `signal`. */
  interruptedStatus(): number;
  /** Sends stop signals to a child instead of aborting, until the returned function is called. */
  forwardSignals(forward: (name: NodeJS.Signals) => void): () => void;
  /** Exits once the output has been written. */
  exit(): Promise<never>;
}

export const statusOfSignal = (name: NodeJS.Signals): number => 128 + constants.signals[name];

export function createCli(): Cli {
  const { stdout, stderr, env } = process;
  const statusLine = new StatusLine(stderr);
  const stop = new AbortController();
  // Every table in flight listens.
  setMaxListeners(0, stop.signal);
  let stoppedBy: NodeJS.Signals = "SIGINT";
  let stoppedAtMs = 0;
  let forward: ((name: NodeJS.Signals) => void) | undefined;
  let outputError: Error | undefined;

  const onSignal = (name: NodeJS.Signals): void => {
    if (forward) return forward(name);
    statusLine.clear();
    if (!stop.signal.aborted) {
      [stoppedBy, stoppedAtMs] = [name, performance.now()];
      stop.abort(new Error(`Stopped by ${name}.`));
      // Under npm one Ctrl-C arrives twice: from the terminal, and passed on by the parent.
    } else if (performance.now() - stoppedAtMs > 500) process.exit(statusOfSignal(name));
  };
  for (const name of STOP_SIGNALS) process.on(name, onSignal);
  // A reader that has seen enough, such as `head`, is no reason to stop a pass half way.
  stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") outputError ??= error;
  });
  stderr.on("error", () => {});

  const write = (stream: NodeJS.WriteStream, line: string): void => {
    statusLine.clear();
    stream.write(`${line}\n`);
  };
  const flushed = (stream: NodeJS.WriteStream): Promise<unknown> =>
    new Promise((done) => stream.write("", () => setImmediate(done)));

  const cli: Cli = {
    signal: stop.signal,
    colors: picocolors.createColors(Boolean(stdout.isTTY) && !env.NO_COLOR && env.TERM !== "dumb"),
    exitStatus: EXIT.done,
    print: (line = "") => write(stdout, line),
    printJson: (document) => write(stdout, safeJson({ format: 1, ...document })),
    note: (line) => write(stderr, line),
    status: (text) => (text === undefined ? statusLine.clear() : statusLine.set(text)),
    interruptedStatus: () => statusOfSignal(stoppedBy),
    forwardSignals(to) {
      forward = to;
      return () => (forward = undefined);
    },
    async exit() {
      statusLine.clear();
      await flushed(stdout);
      if (outputError) {
        cli.note(`lancegc: Cannot write the output: ${outputError.message}`);
        cli.exitStatus ||= EXIT.failed;
      }
      await flushed(stderr);
      // Idle connections and the engine's threads would otherwise keep the process alive.
      process.exit(cli.exitStatus);
    },
  };
  return cli;
}
