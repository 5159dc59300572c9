import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { buildPolicy } from "./build-policy.ts";
import { policyJsonSchema } from "./policy-schema.ts";

const readJson = (path) => JSON.parse(readFileSync(new URL(path, import.meta.url), "utf8"));
const published = readJson("../policy.schema.json");

test("the published schema is the one in the source (update it with `pnpm --filter @lancegc/policies schema`)", () => {
  expect(published).toEqual(policyJsonSchema());
});

test("the published schema accepts every rule and key", () => {
  expect(new Ajv().validate(published, readJson("../fixtures/format-1.json"))).toBe(true);
});

test.each([
  { rule: "retainFor", window: 7 },
  { rule: "retainFor", window: "7" },
  { rule: "retainFor", widow: "7d" },
  { rule: "retain" },
  { rule: "keepLast" },
  { rule: "maxVersions", count: 0 },
  { rule: "maxHistoryBytes", size: 10 },
  { rule: "writerLeases", covers: "data" },
])("the published schema and lancegc both refuse %j", (rule) => {
  const policy = { name: "x", rules: [rule] };
  expect(new Ajv().validate(published, policy)).toBe(false);
  expect(() => buildPolicy(policy)).toThrow("policy.rules[0]");
});
