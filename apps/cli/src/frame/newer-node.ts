import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { LancegcError } from "@lancegc/core";
import { statusOfSignal, type Cli } from "./cli.ts";

/**
 * Returns if this Node has `node:sqlite`. Otherwise a checkout runs the whole command again on the Node
 * that it pins, and exits with that run's status.
 */
export async function ensureSqlite(cli: Cli, args: string[]): Promise<void> {
  const isRerun = process.env.LANCEGC_RERUN === "1" && process.channel !== undefined;
  delete process.env.LANCEGC_RERUN;
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if (major > 23 || (major === 23 && minor >= 4) || (major === 22 && minor >= 13)) {
    if (isRerun) stopWithParent();
    return;
  }

  // From apps/cli/dist, the only place where a Node without type stripping can run this.
  const inRoot = (path: string): string => fileURLToPath(new URL(`../../../${path}`, import.meta.url));
  const pinned = inRoot(`node_modules/node/bin/node${process.platform === "win32" ? ".exe" : ""}`);
  if (isRerun || !existsSync(inRoot("pnpm-workspace.yaml")) || !existsSync(pinned)) {
    const message = `The server needs Node.js 22.13 or later, and this is ${process.version}. The other commands work on this one.`;
    throw new LancegcError("node-too-old", message);
  }
  const child = spawn(pinned, [inRoot("apps/cli/bin/lancegc.js"), ...args], {
    stdio: ["inherit", "inherit", "inherit", "ipc"],
    env: { ...process.env, LANCEGC_RERUN: "1" },
  });
  cli.forwardSignals((name) => child.kill(name));
  if (cli.signal.aborted) child.kill();
  const [status, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
  cli.exitStatus = status ?? statusOfSignal(signal);
  await cli.exit();
}

/** The channel carries nothing. It closes when the parent ends, even by SIGKILL. */
function stopWithParent(): void {
  const stop = (): void => void process.kill(process.pid, "SIGTERM");
  if (process.connected) process.once("disconnect", stop);
  else stop();
}
