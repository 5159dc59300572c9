import { scan, type Inventory, type Progress } from "@lancegc/core";
import type { JobContext, Target } from "./job-context.ts";

const PROGRESS_EVERY_MS = 250;

/** Passes on every change of phase, and the counts within one a few times a second. */
export function progressTeller({ tell }: JobContext): (progress: Progress) => void {
  let last = { phase: "", atMs: 0 };
  return ({ phase, done, total }) => {
    const atMs = performance.now();
    if (phase === last.phase && atMs - last.atMs < PROGRESS_EVERY_MS) return;
    last = { phase, atMs };
    tell({ type: "progress", progress: { phase, done, total } });
  };
}

export async function scanTarget({ location, also }: Target, context: JobContext): Promise<Inventory> {
  const access = await context.workshop.access(location, "looking");
  return scan(location, { ...access, also, signal: context.signal, onProgress: progressTeller(context) });
}
