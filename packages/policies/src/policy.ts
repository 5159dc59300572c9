import type { Rule } from "@lancegc/core";
import { ageThreshold } from "./age-threshold.ts";
import { keepLast } from "./keep-last.ts";
import { lanceCleanup } from "./lance-cleanup.ts";
import { maxHistoryBytes } from "./max-history-bytes.ts";
import { maxVersions } from "./max-versions.ts";
import type { BuiltInRuleSpec, PolicySpec } from "./policy-spec.ts";
import { removalLedger } from "./removal-ledger.ts";
import { retainFor } from "./retain-for.ts";
import { singleWriter } from "./single-writer.ts";
import { writerLeases } from "./writer-leases.ts";

export interface Policy {
  name: string;
  /** For `plan` and `collect`. */
  rules: Rule[];
  /** The same policy as data. Its rules line up with `rules`. */
  spec: PolicySpec;
}

export function buildRule(spec: BuiltInRuleSpec): Rule {
  switch (spec.rule) {
    case "retainFor":
      return retainFor(spec.window);
    case "keepLast":
      return keepLast(spec.count);
    case "maxVersions":
      return maxVersions(spec.count, spec);
    case "maxHistoryBytes":
      return maxHistoryBytes(spec.size, spec);
    case "removalLedger":
      return removalLedger();
    case "ageThreshold":
      return ageThreshold(spec.age, spec);
    case "singleWriter":
      return singleWriter();
    case "writerLeases":
      return writerLeases(spec);
    case "lanceCleanup":
      return lanceCleanup(spec.window, spec);
  }
}
