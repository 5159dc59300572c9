import type { PolicyDocument } from "@lancegc/api/contract";

type Rules = PolicyDocument["rules"];

interface Remedy {
  name: string;
  description: string;
  rule: Rules[number];
}

const SHORT_HISTORY: Remedy = {
  name: "short-history",
  description: "One hour of history.",
  rule: { rule: "retainFor", window: "1h" },
};
const SINGLE_WRITER: Remedy = {
  name: "single-writer",
  description: "Unverified files go at once, if nothing else is writing.",
  rule: { rule: "singleWriter" },
};
const LEASED_WRITERS: Remedy = {
  name: "leased-writers",
  description: "Unverified files go once the writers' leases have drained.",
  rule: { rule: "writerLeases", covers: "all" },
};

const REMEDIES = new Map([
  ["index-rebuilt", SHORT_HISTORY],
  ["fragment-rewritten", SHORT_HISTORY],
  ["manifest-overhead", SHORT_HISTORY],
  ["lost-commits", SINGLE_WRITER],
]);

function applied({ name, description, rule }: Remedy, rules: Rules): PolicyDocument {
  const index = rules.findIndex((each) => each.rule === rule.rule);
  return { name, description, rules: index < 0 ? [...rules, rule] : rules.with(index, rule) };
}

/** Starting points for an edit, one for each remedy. */
export const TEMPLATES = [SHORT_HISTORY, SINGLE_WRITER, LEASED_WRITERS].map((remedy) =>
  applied(remedy, [
    { rule: "retainFor", window: "7d" },
    { rule: "removalLedger" },
    { rule: "ageThreshold", age: "7d" },
  ]),
);

/** The table's own rules with one change, so that a remedy never also shortens a retention or drops a veto. */
export function remedyFor(findingCode: string, ownRules: Rules): PolicyDocument | undefined {
  const remedy = REMEDIES.get(findingCode);
  return remedy && applied(remedy, ownRules);
}
