import type { PolicyDocument } from "@lancegc/api/contract";

const template = (
  name: string,
  description: string,
  window: string,
  ...more: PolicyDocument["rules"]
): PolicyDocument => ({
  name,
  description,
  rules: [
    { rule: "retainFor", window },
    { rule: "removalLedger" },
    { rule: "ageThreshold", age: "7d" },
    ...more,
  ],
});

const SHORT_HISTORY = template("short-history", "One hour of history instead of seven days.", "1h");
const SINGLE_WRITER = template(
  "single-writer",
  "Unverified files go at once, if nothing else is writing.",
  "7d",
  { rule: "singleWriter" },
);
const LEASED_WRITERS = template(
  "leased-writers",
  "Unverified files go once the writers' leases have drained.",
  "7d",
  { rule: "writerLeases", covers: "all" },
);

/** Starting points for an edit, one for each remedy. */
export const TEMPLATES = [SHORT_HISTORY, SINGLE_WRITER, LEASED_WRITERS];

const REMEDIES = new Map([
  ["index-rebuilt", SHORT_HISTORY],
  ["fragment-rewritten", SHORT_HISTORY],
  ["manifest-overhead", SHORT_HISTORY],
  ["lost-commits", SINGLE_WRITER],
]);

/** A policy worth comparing on a table with this finding. */
export const templateFor = (findingCode: string) => REMEDIES.get(findingCode);
