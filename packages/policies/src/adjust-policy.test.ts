import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { adjustPolicy, buildPolicy, loadPolicy, presetPolicy } from "./index.ts";

const adjusted = (preset, flags) => adjustPolicy(presetPolicy(preset), flags).spec.rules;

test("without flags the default keeps seven days of versions and of unverified files, and uses the ledger", () => {
  expect(adjusted("default", { retain: undefined, allowShortAge: false, singleWriter: false })).toEqual([
    { rule: "retainFor", window: "7d" },
    { rule: "removalLedger" },
    { rule: "ageThreshold", age: "7d" },
  ]);
});

test("each flag sets an option of the preset's rule, or adds the rule", () => {
  const policy = adjustPolicy(presetPolicy("default"), {
    retain: "1h",
    keepLast: 2,
    maxVersions: 9,
    maxHistoryBytes: "1GB",
    minWindow: "5min",
    ledger: false,
    unverifiedIndexAge: "10min",
    allowShortAge: true,
    singleWriter: true,
    leases: "indexes",
    leaseMinAge: "1s",
  });
  expect(policy.spec.rules).toEqual([
    { rule: "retainFor", window: "1h" },
    { rule: "ageThreshold", age: "7d", indexAge: "10min", allowShortAge: true },
    { rule: "keepLast", count: 2 },
    { rule: "maxVersions", count: 9, minWindow: "5min" },
    { rule: "maxHistoryBytes", size: "1GB", minWindow: "5min" },
    { rule: "singleWriter" },
    { rule: "writerLeases", covers: "indexes", minAge: "1s" },
  ]);
  const assumptions = ({ rules }) => rules.map(({ name, assumption }) => [name, assumption]);
  expect(assumptions(policy)).toEqual(assumptions(buildPolicy(policy.spec)));
});

test("a longer window replaces the lance preset's, which would otherwise still release at seven days", () => {
  expect(adjusted("lance", { retain: "30d", unverifiedAge: "9d" })).toEqual([
    { rule: "lanceCleanup", window: "30d", age: "9d" },
  ]);
});

test("allowing a short age adds no rule that deletes", () => {
  const policy = buildPolicy({ name: "versions only", rules: [{ rule: "retainFor" }] });
  expect(adjustPolicy(policy, { allowShortAge: true }).spec).toEqual(policy.spec);
});

test("a file's custom rule survives, and the policy that was adjusted is unchanged", async () => {
  const policy = await loadPolicy(fileURLToPath(new URL("../fixtures/format-1.yaml", import.meta.url)));
  const before = structuredClone(policy.spec);
  expect(adjustPolicy(policy, { retain: "1h", ledger: false }).rules.at(-1).name).toBe("keepFrom");
  expect(policy.spec).toEqual(before);
});

test.each([
  [{ unverifiedAge: "5min" }, "--allow-short-age"],
  [{ leaseMinAge: "5s" }, "--lease-min-age needs --leases"],
  [{ minWindow: "5s" }, "--min-window needs --max-versions"],
  [{ retain: "7" }, "has no unit"],
])("%j is refused", (flags, message) => {
  expect(() => adjusted("default", flags)).toThrow(message);
});
