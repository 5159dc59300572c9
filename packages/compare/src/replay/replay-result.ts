import type { Amount, FileKind } from "@lancegc/core";
import type { Assumption } from "../compared-policy.ts";

/** All curves of one replay have their points at the same, evenly spaced times. */
export interface CurvePoint {
  atMs: number;
  bytes: number;
  /** The most since the previous point. Draw this, or a sawtooth between two points is lost. */
  peakBytes: number;
}

export interface Footprint {
  curve: CurvePoint[];
  peakBytes: number;
  /** Weighted by time. */
  meanBytes: number;
  finalBytes: number;
}

/** A file that a pass deletes, and that a later commit names. */
export interface Loss {
  path: string;
  sizeBytes: number;
  kind: FileKind;
  /** `slow-write`: no commit had named it yet. `revived`: a restore or a new branch named it again. */
  cause: "slow-write" | "revived";
  deletedAtMs: number;
  /** The planner's reason for deleting it. */
  reason: string;
  neededBy: { branch: string | null; version: number; committedAtMs: number };
}

/** The amount counts all of them; `files` lists the earliest. */
export type Losses = Amount & { files: Loss[] };

export interface PolicyReplay extends Footprint {
  name: string;
  freed: Amount;
  /** From when a byte was last live (or, if it never was, written) until it was freed. Null if none was. */
  timeToFree: { meanMs: number; maxMs: number } | null;
  /** History, stranded and unverified bytes left at the end, which `timeToFree` does not cover. */
  unfreedBytes: number;
  /** The part of `finalBytes` that is lancegc's own ledger and scan cache. An estimate. */
  recordBytes: number;
  /** How far back main's unbroken run of versions reaches. */
  timeTravel: { meanMs: number; finalMs: number; finalVersionCount: number };
  /** What passes at this interval would have deleted, and a later commit needed. */
  losses: Losses;
  /** `losses`, and what a pass at the worst moment would have added: only the schedule's luck spared those. */
  atRisk: Losses;
  assumptions: Assumption[];
}

/** JSON as it stands. */
export interface Replay {
  everyMs: number;
  fromMs: number;
  untilMs: number;
  passCount: number;
  /** No manifest is missing from this time on. */
  completeFromMs: number;
  /** Where main's unbroken run of versions begins: 1 if nothing was ever cleaned up. */
  completeFromVersion: number;
  /** What the replay cannot see in the table, in sentences for the user. */
  takenOnTrust: string[];
  /** With no collection at all. */
  baseline: Footprint;
  policies: PolicyReplay[];
}
