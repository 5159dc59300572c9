import { spawn } from "node:child_process";
import { once } from "node:events";
import { isatty } from "node:tty";
import { withReadLease, withWriteLease } from "@lancegc/core";
import { statusOfSignal, type Cli } from "../frame/cli.ts";
import { safe } from "../terminal/safe-text.ts";

export interface LeaseFlags {
  read?: boolean;
  version?: number;
  branch?: string;
  ttl?: string;
  owner?: string;
}

/** Returns the program's exit status as a shell would report it. Rejects if the lease did not last. */
export function runLeased(
  cli: Cli,
  table: string,
  command: [string, ...string[]],
  flags: LeaseFlags,
): Promise<number> {
  const { read, ...rest } = flags;
  const options = { ...rest, signal: cli.signal };
  if (!read) return withWriteLease(table, ({ signal }) => run(cli, command, {}, signal), options);
  return withReadLease(
    table,
    ({ signal, version }) => run(cli, command, { LANCEGC_READ_VERSION: String(version) }, signal),
    options,
  );
}

/** Settles only once the program has ended, whatever signals arrive: until then it needs the lease. */
async function run(
  cli: Cli,
  [program, ...args]: [string, ...string[]],
  env: object,
  lost: AbortSignal,
): Promise<number> {
  lost.throwIfAborted();
  const child = spawn(program, args, { stdio: "inherit", env: { ...process.env, ...env } });
  // A terminal sends Ctrl-C to the program itself, and a second one would cut its clean-up short.
  const onTerminal = [0, 1, 2].some(isatty);
  cli.forwardSignals((name) => (name === "SIGINT" && onTerminal) || child.kill(name));
  lost.addEventListener("abort", () => {
    if (child.kill("SIGTERM")) cli.note(safe(`lancegc: The lease is lost. Stopping ${program}.`));
  });
  try {
    const [status, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
    return status ?? statusOfSignal(signal);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const why = code === "ENOENT" ? "it was not found" : code === "EACCES" ? "permission denied" : message;
    cli.note(safe(`lancegc: Cannot run ${program}: ${why}.`));
    return code === "ENOENT" ? 127 : 126;
  }
}
