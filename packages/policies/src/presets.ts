import { UsageError } from "@lancegc/core";
import { POLICY_FORMAT, type BuiltInRuleSpec } from "./policy-spec.ts";
import { buildRule, type Policy } from "./policy.ts";

export const PRESET_NAMES = ["default", "lance"] as const;
export type PresetName = (typeof PRESET_NAMES)[number];

const PRESETS: Record<PresetName, { description: string; rules: BuiltInRuleSpec[] }> = {
  default: {
    description: "Seven days of history. Stranded files go at once, unverified ones after seven days.",
    rules: [
      { rule: "retainFor", window: "7d" },
      { rule: "removalLedger" },
      { rule: "ageThreshold", age: "7d" },
    ],
  },
  lance: {
    description: "What Lance's own cleanup does, as a baseline.",
    rules: [{ rule: "lanceCleanup", window: "7d" }],
  },
};

export const isPresetName = (name: string): name is PresetName => Object.hasOwn(PRESETS, name);

/** A preset by its name. Never reads a file, so the name may come from a request. */
export function presetPolicy(name: string): Policy {
  if (!isPresetName(name)) {
    throw new UsageError(
      `There is no preset ${JSON.stringify(name)}. The presets are ${PRESET_NAMES.join(" and ")}.`,
    );
  }
  const { description, rules } = structuredClone(PRESETS[name]);
  return { name, rules: rules.map(buildRule), spec: { format: POLICY_FORMAT, name, description, rules } };
}
