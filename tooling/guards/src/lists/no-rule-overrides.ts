// "What no rule can override" in the safety model.
import { inCore } from "../guard.ts";

// prettier-ignore
export const guards = [
  ...inCore("what is needed stays", [
    ["apply/reason-to-keep", 'planned?.verdict !== "delete"', "!planned", "races-plans", "does not release"],
    ["apply/reason-to-keep", "!STATES_THAT_MAY_GO.includes(file.state)", "false", "races-plans", "release everything"],
    ["apply/reason-to-keep", "if (look.isNamedBySurvivingVersion(file))", "if (false)", "races-writers", "no longer the latest"],
    ["apply/reason-to-keep", "|| file.modifiedMs !== planned.modifiedMs", "", "races-writers", "unfinished index"],
    ["apply/select-deletions", "keptUnits.has(file.unit ?? file.path)", "false", "races-writers", "unfinished index"],
    ["apply/expiring-versions", 'role !== "older" ||', 'role === "retired" ||', "races-plans", "release everything"],
    ["apply/expiring-versions", "isPinned(version, leases) ||", "", "races-plans", "release everything"],
    ["scan/catalog", "based.get(key) ?? catalog.names.get(key)", "catalog.names.get(key)", "sample-tables", "reads as before"],
    ["format/layout", "key: `${stem}.lance`", "key: stem", "sample-tables", "blob-v2"],
    ["model/lease", "Number(lease.version) <= manifest.version", "Number(lease.version) === manifest.version", "leases", "all later ones"],
  ]),
  ...inCore("the kept versions have no gap", [
    ["plan/plan-versions", "run && freeAtMs < run.freeAtMs", "false", "beyond-native", "after a kept one"],
    ["apply/expiring-versions", "|| stopped.has(branch)", "", "races-plans", "keeps all later ones"],
    ["apply/retire", "if (!succeeded) break;", "", "faults", "no gap"],
  ]),
  ...inCore("what is not understood is refused", [
    ["format/known-format", "!KNOWN_FIELDS[message].has(number)", "false", "packages/core/src/format/manifest", "is noticed"],
    ["format/known-format", "unknown !== 0n", "false", "packages/core/src/format/manifest", "exactly the flags"],
    ["scan/snapshot", "refusals.push(refusal);", "", "refusals", "a missing"],
    ["scan/clone-search", "mayBorrowFrom(other, table.root)", "false", "refusals", "unreadable clone"],
    ["apply/expiring-versions", "if (replaced)", "if (false)", "races-plans", "created again"],
    ["apply/apply", 'checkOptions("collect", options);', "", "ordinary-operation", "deletes nothing"],
  ]),
  ...inCore("what a clone reads stays", [
    ["scan/classify", "clonesNeeding(clones, found.key)", "undefined", "beyond-native", "leaves the clone readable"],
    ["scan/clone-area", "else if (own)", "else if (false)", "shared-search", "joins the search"],
    ["scan/clone-area", "round.skipped = asker;", "round.skipped = undefined;", "shared-search", "left out the clone"],
  ]),
  ...inCore("nothing goes through a link", [
    ["scan/links", "refusals.push(symbolicLink(path));", "", "refusals", "behind a link"],
    ["scan/links", "target?.startsWith(`${root}/`)", "false", "refusals", "through a link"],
  ]),
];
