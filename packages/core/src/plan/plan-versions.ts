import { RuleError } from "../errors.ts";
import type { Inventory, Pin, TableVersion } from "../scan/inventory.ts";
import { decide, type Decision } from "./decide.ts";
import type { Rule, VersionFacts } from "./rule.ts";

export const labelOf = ({ branch, version }: TableVersion): string =>
  branch === null ? `version ${version}` : `version ${version} of ${branch}`;

const PIN_REASONS: Record<Pin["kind"], (name: string) => string> = {
  tag: (name) => `the tag "${name}" pins it`,
  fork: (name) => `the branch "${name}" forks from it`,
  detached: () => "it is a detached version",
  lease: (name) => `the read lease ${name} pins it`,
};

/** One decision for each of the inventory's versions. */
export function planVersions(inventory: Inventory, rules: readonly Rule[], nowMs: number): Decision[] {
  const { versions } = inventory;
  const facts = versionFacts(inventory);
  const context = { nowMs };
  // Writers detect conflicts from the manifests above the version that they read, and notice no gap.
  // So once the rules keep a version, all later ones stay for at least as long.
  let run: { branch: string | null; from: string; freeAtMs: number } | undefined;

  return versions.map((version, position): Decision => {
    let decision: Decision = { goes: false, reason: "it is the latest version" };
    if (version.role === "retired") decision = decideRetired(version, nowMs);
    if (version.role === "older") {
      const label = labelOf(version);
      decision = decide(rules, (rule) => judge(rule, facts[position]!, context), label, nowMs);
      const freeAtMs = decision.goes ? -Infinity : (decision.freeAtMs ?? Infinity);
      if (run?.branch !== version.branch) run = undefined;
      if (run && freeAtMs < run.freeAtMs) {
        const reason = `${run.from} is kept, and the versions after a kept one must stay unbroken`;
        decision = {
          goes: false,
          reason,
          freeAtMs: Number.isFinite(run.freeAtMs) ? run.freeAtMs : undefined,
        };
      } else if (!decision.goes) run = { branch: version.branch, from: label, freeAtMs };
    }
    const [pin] = version.pins;
    return pin && version.role !== "latest"
      ? { goes: false, reason: PIN_REASONS[pin.kind](pin.name) }
      : decision;
  });
}

function judge(
  rule: Rule,
  facts: VersionFacts,
  context: { nowMs: number },
): ReturnType<NonNullable<Rule["judgeVersion"]>> {
  const judgement = rule.judgeVersion?.(facts, context);
  if (judgement?.verdict === "release" && judgement.condition === "no-writes-observed") {
    throw new RuleError("a version cannot be released on the condition no-writes-observed");
  }
  return judgement;
}

function decideRetired({ deadlineMs = Infinity }: TableVersion, nowMs: number): Decision {
  if (nowMs >= deadlineMs) return { goes: true, reason: "an earlier pass expired it and did not finish" };
  return {
    goes: false,
    reason: "another pass has expired it, and may still put it back",
    freeAtMs: deadlineMs,
  };
}

/** By position; set for each `older` version. */
function versionFacts({ versions, files }: Inventory): (VersionFacts | undefined)[] {
  const bytesLastNamedAt = new Float64Array(versions.length);
  for (const { state, namedBy, sizeBytes } of files) {
    if (state === "history") bytesLastNamedAt[namedBy.at(-1)!]! += sizeBytes;
  }
  const facts = versions.map((): VersionFacts | undefined => undefined);
  let [newerCount, historyBytes, nextCommitMs] = [0, 0, 0];
  for (let position = versions.length - 1; position >= 0; position--) {
    const { role, branch, version, committedAtMs } = versions[position]!;
    if (role === "latest") [newerCount, historyBytes] = [0, 0];
    else if (role === "older") {
      historyBytes += bytesLastNamedAt[position]!;
      // Writers' clocks differ, and no version was superseded before it was made.
      const supersededAtMs = Math.max(nextCommitMs, committedAtMs);
      facts[position] = {
        branch,
        version,
        committedAtMs,
        supersededAtMs,
        newerCount: ++newerCount,
        historyBytes,
      };
    } else continue;
    nextCommitMs = committedAtMs;
  }
  return facts;
}
