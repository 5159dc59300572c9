import { RefusedError } from "../errors.ts";
import type { Plan } from "../plan/plan-format.ts";
import { versionKey, type History } from "../scan/history.ts";
import type { ManifestFile } from "../scan/list-manifests.ts";

/** A table that was dropped and made again has manifests of the same names, but not of the same times. */
export function checkSameTable(plan: Plan, { versions }: History): void {
  const planned = new Map(
    plan.versions.filter(({ branch }) => branch === null).map((each) => [each.version, each]),
  );
  const newest = [...planned.keys()].filter(Number.isSafeInteger).reduce((a, b) => Math.max(a, b), 0);
  const replaced = versions.some(({ branch, version, role, committedAtMs }) => {
    if (branch !== null || role === "retired") return false;
    return (
      (role === "latest" && version < newest) ||
      (planned.get(version)?.committedAtMs ?? committedAtMs) !== committedAtMs
    );
  });
  if (replaced) {
    const message = `${plan.uri} is not the table that the plan was made for: it was dropped and created again, or rolled back. Make a new plan.`;
    throw new RefusedError({ code: "table-replaced", message });
  }
}

/**
 * What may expire now, for each branch and oldest first: the plan's choice, as far as it is an unbroken
 * run from the oldest version, less the latest and the pinned. The plan may be old, or edited.
 */
export function selectExpiring(
  plan: Plan,
  { versions, manifests }: History,
): Map<string | null, ManifestFile[]> {
  const planned = new Map(plan.versions.map((version) => [versionKey(version), version]));
  const expiring = new Map<string | null, ManifestFile[]>();
  const stopped = new Set<string | null>();
  versions.forEach((version, position) => {
    const { role, branch, pins, committedAtMs } = version;
    if (role !== "older" || pins.length > 0 || stopped.has(branch)) return;
    const choice = planned.get(versionKey(version));
    if (choice?.verdict !== "expire" || choice.committedAtMs !== committedAtMs)
      return void stopped.add(branch);
    if (!expiring.has(branch)) expiring.set(branch, []);
    expiring.get(branch)!.push(manifests[position]!);
  });
  return expiring;
}
