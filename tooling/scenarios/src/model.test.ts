import { readFileSync } from "node:fs";
import { apply, collect, plan, scan } from "@lancegc/core";
import {
  ageThreshold,
  keepLast,
  removalLedger,
  retainFor,
  singleWriter,
  writerLeases,
} from "@lancegc/policies";
import { decodeNaively, filesOnDisk, scratchDirectory } from "@lancegc/testing";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { open, pick, World } from "./model-world.ts";

// For a longer search: MODEL_RUNS=200 MODEL_SEED=7 vitest run tooling/scenarios/src/model
const RUNS = Number(process.env.MODEL_RUNS ?? 10);
const SEED = Number(process.env.MODEL_SEED ?? 1);

const UNVERIFIED = {
  none: () => [],
  week: () => [ageThreshold("7d")],
  age: () => [ageThreshold("0s", { allowShortAge: true })],
  single: () => [singleWriter()],
  leases: () => [writerLeases({ minAge: "0s" })],
  indexes: () => [writerLeases({ covers: "indexes", minAge: "0s" })],
};
const policies = fc.record({
  retain: fc.constantFrom("0s", "0s", "0s", "1h"),
  keepLast: fc.constantFrom(1, 1, 2, 4),
  ledger: fc.boolean(),
  unverified: fc.constantFrom(...Object.keys(UNVERIFIED)),
  grace: fc.constantFrom("0s", "1ms"),
  saved: fc.boolean(),
});
// prettier-ignore
const WEIGHTS = {
  append: 3, delete: 3, upsert: 2, overwrite: 2, buildIndex: 3, dropIndex: 1, compact: 3, restore: 2, crash: 2,
  conflict: 2, tag: 2, untag: 2, branch: 1, dropBranch: 1, clone: 2, nativeCleanup: 3, strand: 2, collect: 7,
};
const step = fc.record({
  action: fc.oneof(
    ...Object.entries(WEIGHTS).map(([name, weight]) => ({ arbitrary: fc.constant(name), weight })),
  ),
  line: fc.nat(11),
  n: fc.nat(59),
  policy: policies,
});
const layouts = fc.constantFrom(
  {},
  { newTableEnableV2ManifestPaths: "false" },
  { newTableEnableStableRowIds: "true" },
);

/** The name by which a manifest knows a file. Undefined for manifests, refs and the hint. */
const nameOf = (path) => /(?:_indices\/[^/]+|(?:data|_deletions|_transactions)\/[^/]+$)/.exec(path)?.[0];

/** What the manifests on disk name, by a decoder that shares nothing with the collector's. */
function namesIn(uri) {
  const manifests = [...filesOnDisk(uri).keys()].filter((path) => path.endsWith(".manifest"));
  return new Set(manifests.flatMap((path) => [...decodeNaively(readFileSync(`${uri}/${path}`)).names]));
}

function expireInModel(world, uri, policy) {
  let count = 0;
  for (const line of world.lines.filter((each) => each.uri === uri && policy.retain === "0s")) {
    for (const version of [...line.versions.keys()].slice(0, -policy.keepLast)) {
      if (!world.isPinned(line, version)) count += line.versions.delete(version);
    }
  }
  return count;
}

async function expectRows(world) {
  for (const line of world.lines) {
    const listed = (await (await open(line)).listVersions()).map(({ version }) => version);
    expect(listed).toEqual([...line.versions.keys()]);
    const table = await open(line);
    for (const [version, rows] of line.versions) {
      await table.checkout(version);
      const stored = await table.query().toArray();
      expect(stored).toHaveLength(rows.size);
      expect(new Map(stored.map(({ id, text }) => [id, text]))).toEqual(rows);
      const [id, text] = pick(rows, version);
      for (const { indexType } of await table.listIndices()) {
        const query =
          indexType === "FTS"
            ? table.query().fullTextSearch(text.split(" ")[1])
            : table.query().where(`id = ${id}`);
        expect((await query.toArray()).map((row) => row.id)).toEqual([id]);
      }
    }
  }
}

async function collectAndCheck(world, uri, policy, recorded, tally) {
  const before = [...filesOnDisk(uri)].filter(([path]) => nameOf(path));
  const othersNames = () =>
    [...new Set(world.lines.map((line) => line.uri))].flatMap((each) =>
      each === uri ? [] : [...namesIn(each)],
    );
  const ownBefore = namesIn(uri);
  const borrowed = new Set(othersNames());
  const rules = [retainFor(policy.retain), keepLast(policy.keepLast), ...UNVERIFIED[policy.unverified]()];
  if (policy.ledger) rules.push(removalLedger());
  const { grace } = policy;
  const report = policy.saved
    ? await apply(JSON.parse(JSON.stringify(plan(await scan(uri), { rules }))), { grace })
    : await collect(uri, { rules, grace });

  const expiredVersionCount = expireInModel(world, uri, policy);
  expect(report).toMatchObject({ expiredVersionCount, failures: [], withheld: { fileCount: 0 } });
  await expectRows(world);

  const ownAfter = namesIn(uri);
  const fate = (path) => {
    const name = nameOf(path);
    if (ownAfter.has(name)) return "named";
    if (borrowed.has(name)) return "cloned";
    if (ownBefore.has(name)) return "freed history";
    const isStranded = recorded.has(`${uri}/${path}`);
    const covered = { single: true, leases: true, indexes: name.startsWith("_indices") }[policy.unverified];
    const goes = policy.unverified === "age" || (isStranded ? policy.ledger : covered);
    return `${goes ? "freed" : "kept"} ${isStranded ? "stranded" : "unverified"}`;
  };
  const fates = before.map(([path]) => ({ path, fate: fate(path) }));
  const after = filesOnDisk(uri);
  expect(fates.filter(({ path, fate }) => after.has(path) === fate.startsWith("freed"))).toEqual([]);
  for (const { path, fate } of fates) {
    tally.add(fate);
    if (fate === "named" || fate === "cloned") recorded.add(`${uri}/${path}`);
  }
}

it(
  "after any history, a collection keeps the rows of every surviving version and frees exactly what its policy releases",
  async () => {
    const tally = new Set();
    const last = { retain: "0s", keepLast: 1, ledger: true, unverified: "leases", grace: "1ms" };
    const run = async (layout, steps) => {
      const world = new World(scratchDirectory());
      await world.create(layout);
      const recorded = new Set();
      for (const { action, line: position, n, policy } of steps) {
        const line = pick(world.lines, position);
        if (action === "collect") await collectAndCheck(world, line.uri, policy, recorded, tally);
        else await world[action](line, n);
        tally.add(action);
      }
      // Clones first: what they let go of, their sources can free.
      for (const line of world.lines.filter(({ branch }) => branch === null).reverse()) {
        await collectAndCheck(world, line.uri, last, recorded, tally);
      }
    };
    const histories = fc.array(step, { minLength: 25, maxLength: 40 });
    await fc.assert(fc.asyncProperty(layouts, histories, run), {
      seed: SEED,
      numRuns: RUNS,
      endOnFailure: true,
    });
    const fates = ["cloned", "freed history", "freed stranded", "freed unverified", "kept unverified"];
    expect([...tally]).toEqual(expect.arrayContaining([...Object.keys(WEIGHTS), ...fates]));
  },
  Math.max(300_000, RUNS * 30_000),
);
