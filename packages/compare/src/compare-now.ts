import { plan, type Amount, type Inventory, type PlannedFile } from "@lancegc/core";
import { assumptionsOf, type Assumption, type ComparedPolicy } from "./compared-policy.ts";
import { checkLimit } from "./limits.ts";

export interface CompareOptions {
  /** Defaults to the time of the scan. */
  nowMs?: number;
  /** How many differing files to list. Default 100. */
  maxFiles?: number;
}

export interface PolicyOutcome {
  name: string;
  reclaimable: Amount;
  expiredVersionCount: number;
  /** The part of `reclaimable` that goes only if a condition holds when the plan is applied. */
  conditional: Amount;
  assumptions: Assumption[];
}

export interface DifferingFile extends Pick<PlannedFile, "path" | "sizeBytes" | "kind" | "state"> {
  /** One for each policy, in order. */
  verdicts: Pick<PlannedFile, "verdict" | "reason" | "freeAtMs" | "conditions">[];
}

/** JSON as it stands. */
export interface Comparison {
  comparedAtMs: number;
  totalBytes: number;
  policies: PolicyOutcome[];
  /** The files that some policies delete and others keep. The amount counts all; `files` lists the largest. */
  differences: Amount & { files: DifferingFile[] };
}

/** Plans each policy on one inventory. Pure. Throws `RefusedError` for a refused table. */
export function compareNow(
  inventory: Inventory,
  policies: readonly ComparedPolicy[],
  { nowMs = inventory.scannedAtMs, maxFiles = 100 }: CompareOptions = {},
): Comparison {
  checkLimit("maxFiles", maxFiles, 0);
  const plans = policies.map(({ rules }) => plan(inventory, { rules, nowMs }));
  // Every plan lists the inventory's files in the inventory's order.
  const differing = inventory.files
    .map(({ path, sizeBytes, kind, state }, index) => ({ path, sizeBytes, kind, state, index }))
    .filter(({ index }) =>
      plans.some(({ files }) => files[index]!.verdict !== plans[0]!.files[index]!.verdict),
    );
  const files = differing
    .sort((a, b) => b.sizeBytes - a.sizeBytes)
    .slice(0, maxFiles)
    .map(({ index, ...file }) => ({ ...file, verdicts: plans.map((each) => verdictOf(each.files[index]!)) }));
  return {
    comparedAtMs: nowMs,
    totalBytes: inventory.bytes.total,
    policies: plans.map((each, index) => ({
      name: policies[index]!.name,
      reclaimable: each.reclaimable,
      expiredVersionCount: each.expiredVersionCount,
      conditional: amountOf(each.files.filter(({ conditions }) => conditions)),
      assumptions: assumptionsOf(policies[index]!),
    })),
    differences: { ...amountOf(differing), files },
  };
}

function verdictOf({
  verdict,
  reason,
  freeAtMs,
  conditions,
}: PlannedFile): DifferingFile["verdicts"][number] {
  return { verdict, reason, ...(freeAtMs !== undefined && { freeAtMs }), ...(conditions && { conditions }) };
}

function amountOf(files: readonly { sizeBytes: number }[]): Amount {
  return { fileCount: files.length, bytes: files.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0) };
}
