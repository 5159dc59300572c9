import { filesOnDisk, lance13, newTable, readEveryVersion, rowsFrom } from "@lancegc/testing";
import { expect, test } from "vitest";
import { collect, plan, scan } from "../index.ts";

const expireAll = {
  name: "expireAll",
  assumption: "",
  judgeVersion: () => ({ verdict: "release", reason: "" }),
};
const holding = (holdFile) => ({ name: "holding", assumption: "", holdFile });

async function tableWithOldIndex() {
  const { table, uri } = await newTable();
  for (let round = 1; round <= 2; round++) {
    await table.add(rowsFrom(10 * round, 10));
    await table.createIndex("text", { config: lance13.Index.fts(), replace: true });
  }
  return uri;
}

test("a held file outlives its versions as a stranded one, and the rest of the plan is carried out", async () => {
  const uri = await tableWithOldIndex();
  const asked = [];
  const rules = [
    expireAll,
    holding((file) => (asked.push(file), file.kind === "index" ? "held" : undefined)),
  ];
  const planned = plan(await scan(uri), { rules });
  const held = planned.files.filter(({ reason }) => reason === "held");
  const heldBytes = held.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);
  expect(held.length).toBeGreaterThan(1);
  expect(asked.find(({ kind }) => kind === "index").sizeBytes).toBe(heldBytes);
  expect(new Set(asked.map(({ kind }) => kind))).toEqual(new Set(["index", "transaction"]));

  expect((await collect(uri, { rules, grace: 0 })).freed).toEqual(planned.reclaimable);
  expect([...filesOnDisk(uri).keys()]).toEqual(expect.arrayContaining(held.map(({ path }) => path)));
  expect((await scan(uri)).bytes.stranded).toBe(heldBytes);
  expect((await readEveryVersion(uri)).size).toBe(1);
});

test("holdFile can only keep: any answer but a reason or nothing fails the plan", async () => {
  const inventory = await scan(await tableWithOldIndex());
  const release = holding(() => ({ verdict: "release", reason: "" }));
  expect(plan(inventory, { rules: [release] }).reclaimable.fileCount).toBe(0);
  for (const rule of [
    release,
    holding(() => true),
    holding(async () => "held"),
    holding(() => JSON.parse("")),
  ]) {
    expect(() => plan(inventory, { rules: [expireAll, rule] })).toThrow('The rule "holding"');
  }
});
