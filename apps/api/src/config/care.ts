import { formatDuration, parseDuration, UsageError, type Duration } from "@lancegc/core";
import type { PolicyRef } from "../jobs/job-context.ts";
import type { CareOptions } from "./options.ts";

/** Timers overflow at 24.8 days. */
const LONGEST_MS = 21 * 86_400_000;

/** How one table is looked after. */
export interface Care {
  policy: PolicyRef;
  collects: boolean;
  sampleEveryMs: number;
  collectEveryMs: number;
  deadlineMs: number;
  staleAfterMs: number;
  graceMs: number;
  waitMs: number;
  deleteRate: number | undefined;
}

export type Timing = Omit<CareOptions, "policy">;
export type Blame = (key: keyof Timing, problem: string) => UsageError;

export function careOf(timing: Timing, policy: PolicyRef, collects: boolean, blame: Blame): Care {
  const ms = (
    key: Exclude<keyof Timing, "deleteRate">,
    fallback: Duration,
    least: number,
    most = LONGEST_MS,
  ) => {
    const value = parseDuration(timing[key] ?? fallback);
    if (value >= least && value <= most) return value;
    const limit = value < least ? `at least ${formatDuration(least)}` : `at most ${formatDuration(most)}`;
    throw blame(key, `is ${formatDuration(value)}, and must be ${limit}.`);
  };
  const sampleEveryMs = ms("sampleEvery", "1min", 100);
  const collectEveryMs = ms("collectEvery", "15min", 100);
  const deadlineMs = ms("deadline", "15min", 1000);
  const graceMs = ms("grace", "2s", 0, 60_000);
  if (collects && deadlineMs <= graceMs)
    throw blame(
      "deadline",
      `must be longer than the grace of ${formatDuration(graceMs)}, or no collection could finish.`,
    );
  const { deleteRate } = timing;
  if (deleteRate !== undefined && !(deleteRate > 0))
    throw blame("deleteRate", "must be above 0 files a second.");
  const intervalMs = collects ? collectEveryMs : sampleEveryMs;
  return {
    policy,
    collects,
    sampleEveryMs,
    collectEveryMs,
    deadlineMs,
    staleAfterMs: ms("staleAfter", 3 * intervalMs + deadlineMs, intervalMs, Infinity),
    graceMs,
    waitMs: ms("wait", "60s", 0),
    deleteRate,
  };
}
