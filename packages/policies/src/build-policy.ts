import { UsageError } from "@lancegc/core";
import { checkSpec, type Blame } from "./check-spec.ts";
import { buildRule, type Policy } from "./policy.ts";

const blame: Blame = (path, problem) => {
  const place = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`)).join("");
  return new UsageError(`policy${place}: ${problem}`);
};

/** Checks a `PolicySpec` and builds its rules. Reads no file and loads no module, so it may come from a request. */
export function buildPolicy(data: unknown): Policy {
  const spec = checkSpec(data, blame);
  const rules = spec.rules.map((rule, index) => {
    if (rule.rule !== "custom") return buildRule(rule);
    throw blame(["rules", index], "A custom rule runs code, so only a policy file can name one.");
  });
  return { name: spec.name, rules, spec };
}
