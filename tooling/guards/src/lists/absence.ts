// "Absence is not evidence" in the safety model.
import { inCore } from "../guard.ts";

// prettier-ignore
export const guards = [
  ...inCore("an age counts from the arrival", [
    ["store/local-listing", "stats.mtimeMs, arrivedMs }", "stats.mtimeMs }", "copies", "local disk > old data files stay"],
    ["store/local-listing", "Math.max(birthOf(stats), folderBornMs)", "birthOf(stats)", "ordinary-operation", "hard links"],
    ["plan/plan-versions", "&& !arrivedAfter(version, committedAtMs)", "", "ordinary-operation", "years behind"],
  ]),
  ...inCore("ages start again during a copy", [
    ["plan/during-copy", "!mayBeCopying(copiedAtMs, nowMs)", "true", "copies", "local disk > a replica's old history"],
    ["records/ledger", "isBehind(ledger, versions) ? nowMs : ledger.behindAtMs", "undefined", "copies", "local disk > a sync that begins"],
  ]),
  ...inCore("a record is evidence only about what it saw", [
    ["records/ledger", "arrivals.get(file.path) === arrivalStamp(file)", "true", "copies", "local disk > a copied ledger"],
    ["records/ledger", "|| isSyncing", "", "copies", "local disk > a ledger that a sync"],
    ["records/ledger", "|| mayBeCopied", "", "stored-formats", "came with a copy"],
    ["plan/plan-versions", "arrivedAfter(retired, deadlineMs) ||", "", "copies", "local disk > a manifest that a dead pass"],
  ]),
  ...inCore("a missing clone is not gone", [
    ["scan/missing-clones", "if (missing.length === 0) return readers;", "return readers;", "lost-places", "is unmounted"],
    ["scan/missing-clones", "clone.missingSinceMs === undefined ||", "true ||", "lost-places", "newest manifest first"],
    ["scan/borrower", "catalog.manifests.some(({ summary }) => summary?.bases)", "true", "lost-places", "made a new table"],
    ["scan/missing-clones", "&& isClockBehind", "&& false", "lost-places", "a year behind"],
    ["scan/borrower", "await recordedClonesOf(table)", "[]", "lost-places", "has recorded it"],
    ["plan/plan-clones", "&& judgement.condition ?", "&& false ?", "lost-places", "is unmounted"],
  ]),
  ...inCore("a folder that went away is not empty", [
    ["scan/find-tables", "if (abilitiesOf(place.store).isMountedDisk)", "if (false)", "no-manifest", "goes away"],
  ]),
  ...inCore("a size is not a content", [
    ["apply/run-pass", "await checkReplacements(pass, inventory);", "", "zeroed-files", "local disk > is found behind"],
    ["apply/check-replacements", "await table.store.flush?.(path);", ";", "zeroed-files", "written to disk"],
  ]),
  ...inCore("a refused table has no dead bytes", [
    ["scan/classify", "evidence.isRefused &&", "false &&", "findings", "only look lost"],
  ]),
  ...inCore("a staged manifest without a twin is a version", [
    ["scan/list-manifests", "manifests.push(manifest); continue;", "continue;", "ordinary-operation", "kept by its tag"],
  ]),
];
