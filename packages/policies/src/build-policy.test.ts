import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchDirectory } from "@lancegc/testing";
import { expect, test } from "vitest";
import { buildPolicy, PRESET_NAMES, presetPolicy } from "./index.ts";

test.each(PRESET_NAMES)("the preset %s is itself a valid policy", (name) => {
  const { spec } = presetPolicy(name);
  expect(buildPolicy(JSON.parse(JSON.stringify(spec))).spec).toEqual(spec);
});

test("a policy from a request never runs a module", () => {
  const module = join(scratchDirectory(), "rule.mjs");
  writeFileSync(
    module,
    `import fs from "node:fs"; fs.writeFileSync(${JSON.stringify(`${module}.ran`)}, "");`,
  );
  expect(() => buildPolicy({ name: "x", rules: [{ rule: "custom", module }] })).toThrow("only a policy file");
  expect(existsSync(`${module}.ran`)).toBe(false);
});

test.each(["./policy.yaml", "constructor", ""])("%j is no preset", (name) => {
  expect(() => presetPolicy(name)).toThrow("The presets are default and lance.");
});

test.each([
  [null, 'policy: A policy is a mapping with the keys "name" and "rules".'],
  [{ name: " ", rules: [] }, 'policy.name: "name" takes text'],
  [{ name: "x", rules: [null] }, "policy.rules[0]: Each rule is a mapping"],
  [{ name: "x", rules: [{ rule: "toString" }] }, 'policy.rules[0].rule: There is no rule "toString"'],
  [{ name: "x", rules: [{ rule: {} }] }, "policy.rules[0].rule: There is no rule {}"],
  [
    { name: "x", rules: [{ rule: "retainFor", window: 7 }] },
    'policy.rules[0].window: "window" takes a duration',
  ],
])("%j is refused, with the place", (data, message) => {
  expect(() => buildPolicy(data)).toThrow(
    expect.objectContaining({ code: "bad-usage", message: expect.stringContaining(message) }),
  );
});
