import type { Amount, Inventory, Plan, PlannedFile, Report } from "@lancegc/core";
import { outlookOf, type Outlook } from "../explain/outlook.ts";
import type { Remedy } from "../explain/remedies.ts";
import { sumOf } from "../terminal/quantities.ts";

export interface PlanSummary extends Outlook {
  plannedAtMs: number | null;
  versionCount: number;
  expiredVersionCount: number;
  reclaimable: Amount;
  rules: Plan["rules"];
  warnings: Report["warnings"];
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
  warnings: [],
};

const CLONE_DOUBTS = ["unreadable-neighbour", "no-tables-in-also", "linked-directory"];

export type WarnedPlan = Plan & { warnings?: Report["warnings"] };

/** Adds the findings that whoever approves the plan must see: a clone may have been overlooked. */
export function withWarnings(plan: Plan, { findings }: Inventory): WarnedPlan {
  const doubts = findings.filter(({ code }) => CLONE_DOUBTS.includes(code));
  return { ...plan, warnings: doubts.map(({ code, message }) => ({ code, message })) };
}

/** Counts the verdicts instead of trusting the totals, as a saved plan may have been edited. */
export function summaryOf(plan: WarnedPlan): PlanSummary {
  const { plannedAtMs, versions, files, rules, warnings = [] } = plan;
  const going = files.filter(({ verdict }) => verdict === "delete");
  return {
    plannedAtMs,
    versionCount: versions.length,
    expiredVersionCount: versions.filter(({ verdict }) => verdict === "expire").length,
    reclaimable: { fileCount: going.length, bytes: sumOf(going, ({ sizeBytes }) => sizeBytes) },
    ...outlookOf(plan),
    rules,
    warnings,
  };
}
