import type { Amount, Plan, PlannedFile } from "@lancegc/core";
import { outlookOf, type Outlook } from "../explain/outlook.ts";
import type { Remedy } from "../explain/remedies.ts";
import { sumOf } from "../terminal/quantities.ts";

export interface PlanSummary extends Outlook {
  plannedAtMs: number | null;
  versionCount: number;
  expiredVersionCount: number;
  reclaimable: Amount;
  rules: Plan["rules"];
  /** With `--files` or `--file`. */
  files?: PlannedFile[];
}

/** What the text shows besides. */
export type ShownPlan = PlanSummary & { remedies?: Remedy[] };

export const NOTHING_PLANNED: PlanSummary = {
  plannedAtMs: null,
  versionCount: 0,
  expiredVersionCount: 0,
  reclaimable: { fileCount: 0, bytes: 0 },
  released: [],
  later: [],
  held: [],
  rules: [],
};

/** Counts the verdicts instead of trusting the totals, as a saved plan may have been edited. */
export function summaryOf(plan: Plan): PlanSummary {
  const { plannedAtMs, versions, files, rules } = plan;
  const going = files.filter(({ verdict }) => verdict === "delete");
  return {
    plannedAtMs,
    versionCount: versions.length,
    expiredVersionCount: versions.filter(({ verdict }) => verdict === "expire").length,
    reclaimable: { fileCount: going.length, bytes: sumOf(going, ({ sizeBytes }) => sizeBytes) },
    ...outlookOf(plan),
    rules,
  };
}
