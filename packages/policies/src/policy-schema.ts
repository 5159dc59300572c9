import * as z from "zod/mini";
import { POLICY_FORMAT, type RuleSpec } from "./policy-spec.ts";

const UNITS = "ms, s, min, h, d or w, as in 90s, 15min or 7d";
/** For editors only: `parseDuration` decides, and explains itself better. */
const DURATION_HINT = String.raw`^\s*(\d+(\.\d+)?\s*[A-Za-z]+\s*)+$`;

const described = <Schema extends z.ZodMiniType>(schema: Schema, description: string): Schema =>
  schema.check(z.describe(description));

/** An error message that says what a key takes, and what it got. */
const takes = (what: string) => ({
  error: ({ input }: { input?: unknown }) =>
    input === undefined ? `is missing. It takes ${what}.` : `takes ${what}, not ${shown(input)}.`,
});

function shown(value: unknown): string {
  if (value === null) return "an empty value";
  if (typeof value === "object") return Array.isArray(value) ? "a list" : "a mapping";
  if (typeof value === "number") return String(value);
  return `${typeof value === "string" ? "the text " : ""}${JSON.stringify(value)}`;
}

/** Built on demand, because a run with a preset and flags needs none of it. */
export function policySchemas() {
  const text = (what: string) => z.string(takes(what)).check(z.regex(/\S/, takes(what)));
  const duration = (description: string) =>
    z.optional(
      z
        .string(takes(`a duration with a unit (${UNITS})`))
        .check(z.meta({ description, pattern: DURATION_HINT })),
    );
  const whole = takes("a whole number, 1 or more");
  const count = described(z.int(whole).check(z.gte(1, whole)), "A number of versions, the latest included.");
  const minWindow = duration("Versions superseded more recently than this stay. Default 1h.");
  const ages = {
    age: duration("Files that no manifest names go at this age. Default 7d."),
    indexAge: duration("A different age for index directories."),
    allowShortAge: z.optional(described(z.boolean(takes("true or false")), "Permits an age under 1h.")),
  };
  const rule = <Name extends string, Shape extends z.core.$ZodShape>(
    name: Name,
    about: string,
    shape: Shape,
  ) => described(z.strictObject({ rule: z.literal(name), ...shape }), about);

  const rules = {
    retainFor: rule("retainFor", "Releases versions that were superseded longer ago than the window.", {
      window: duration("Default 7d."),
    }),
    keepLast: rule("keepLast", "Vetoes the newest versions. Releases nothing.", { count }),
    maxVersions: rule("maxVersions", "Releases all but the newest versions.", { count, minWindow }),
    maxHistoryBytes: rule("maxHistoryBytes", "Releases the oldest versions until the history fits.", {
      size: described(
        text("a size with a unit (B, kB, MB, GB, TB, KiB, MiB, GiB or TiB)"),
        "Such as 500MB or 10GiB.",
      ),
      minWindow,
    }),
    removalLedger: rule("removalLedger", "Releases stranded files at once.", {}),
    ageThreshold: rule("ageThreshold", "Releases old files that no manifest names.", ages),
    singleWriter: rule("singleWriter", "Releases all unverified files if no write is observed.", {}),
    writerLeases: rule("writerLeases", "Releases unverified files once the write leases have drained.", {
      covers: z.optional(
        described(
          z.enum(["all", "indexes"], takes('"all" or "indexes"')),
          "The writes that hold leases. Default all.",
        ),
      ),
      minAge: duration("A margin for a short write that forgot its lease. Default 30s."),
    }),
    lanceCleanup: rule("lanceCleanup", "What Lance's own cleanup does.", {
      window: duration("Versions committed longer ago than this go. Default 7d."),
      ...ages,
    }),
    custom: rule("custom", "A rule from a local JavaScript module.", {
      module: described(text("the path of a JavaScript module"), "Relative to the policy file."),
      export: z.optional(described(text("the name of an export"), "Defaults to the default export.")),
      options: z.optional(
        described(
          z.record(z.string(), z.unknown(), takes("a mapping")),
          "Passed to the export, if it is a function.",
        ),
      ),
    }),
  } satisfies { [Name in RuleSpec["rule"]]: z.ZodMiniType<Extract<RuleSpec, { rule: Name }>> };

  const policyOf = <Entry extends z.ZodMiniType>(entry: Entry) =>
    z.strictObject({
      $schema: z.optional(z.string(takes("text"))),
      format: z.optional(z.literal(POLICY_FORMAT, takes(`the number ${POLICY_FORMAT}`))),
      name: described(text("text, such as busy-tables"), "Shown in plans and comparisons."),
      description: z.optional(z.string(takes("text"))),
      rules: described(
        z.array(entry, takes('a list of rules, each like "- rule: retainFor"')),
        "Something goes only if a rule releases it and none vetoes it.",
      ),
    });
  return { rules, policyOf };
}

/** The JSON Schema of a policy file, as published in `policy.schema.json`. */
export function policyJsonSchema(): Record<string, unknown> {
  const { rules, policyOf } = policySchemas();
  const schema = z.toJSONSchema(policyOf(z.union(Object.values(rules))), { target: "draft-7" });
  return { title: "lancegc policy", ...schema };
}
