export interface RuleField {
  key: string;
  label: string;
  type: "text" | "count" | "switch" | "choice";
  /** What applies while the field is empty. */
  placeholder?: string;
  choices?: string[];
}

interface RuleForm {
  title: string;
  /** For a rule without fields, which would otherwise be a bare title. */
  about?: string;
  fields: RuleField[];
  /** What a newly added rule holds. */
  initial?: Record<string, string | number>;
}

const text = (key: string, label: string, placeholder?: string): RuleField => ({
  key,
  label,
  type: "text",
  placeholder,
});
const count: RuleField = { key: "count", label: "Count", type: "count" };
const minWindow = text("minWindow", "Min. window", "1h");
const ages: RuleField[] = [
  text("age", "Age", "7d"),
  text("indexAge", "Index age", "same"),
  { key: "allowShortAge", label: "Allow under 1h", type: "switch" },
];

/** How the editor shows each built-in rule. The server alone decides what is valid. */
export const RULE_FORMS = new Map<string, RuleForm>([
  ["retainFor", { title: "Retain history", fields: [text("window", "Window", "7d")] }],
  ["keepLast", { title: "Keep last versions", fields: [count], initial: { count: 10 } }],
  ["maxVersions", { title: "Cap versions", fields: [count, minWindow], initial: { count: 100 } }],
  [
    "maxHistoryBytes",
    { title: "Cap history size", fields: [text("size", "Size"), minWindow], initial: { size: "1GiB" } },
  ],
  ["removalLedger", { title: "Removal ledger", about: "Stranded files go at once.", fields: [] }],
  ["ageThreshold", { title: "Age threshold", fields: ages }],
  [
    "singleWriter",
    { title: "Single writer", about: "Unverified files go if no write is observed.", fields: [] },
  ],
  [
    "writerLeases",
    {
      title: "Writer leases",
      fields: [
        { key: "covers", label: "Covers", type: "choice", choices: ["all", "indexes"] },
        text("minAge", "Min. age", "30s"),
      ],
    },
  ],
  ["lanceCleanup", { title: "Lance's cleanup", fields: [text("window", "Window", "7d"), ...ages] }],
]);

export const ruleTitle = (rule: string) => RULE_FORMS.get(rule)?.title ?? rule;
