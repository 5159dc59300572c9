import { appendFileSync } from "node:fs";
import { localStore } from "@lancegc/core";
import { newTable, openTable, rowsFrom, scratchDirectory } from "@lancegc/testing";
import { describeOnEveryStore } from "@lancegc/testing/places";
import { describe, expect, it } from "vitest";
import { ExpectedRows } from "./expected-rows.ts";
import { Journal } from "./journal.ts";
import { brokenPromises } from "./outcome.ts";
import { soak } from "./soak.ts";
import { Witness } from "./witness.ts";

/** However slow the machine, the run goes on until every role has worked and commits have been lost. */
function isEnough(entries) {
  const done = (role) => entries.filter((entry) => entry.role === role && !entry.error).length;
  const { lost, left } = entries.findLast(({ type }) => type === "sighting") ?? {};
  return (
    done("pass") >= 6 &&
    done("delete") >= 4 &&
    done("upsert") >= 4 &&
    // One that is still there may yet be committed.
    lost.indexCount > left.indexCount &&
    lost.fileCount > 0
  );
}

function hasCompactedSinceKill(entries) {
  const kill = entries.findIndex(({ killed }) => killed === "lancegc");
  return kill >= 0 && entries.slice(kill).some(({ compacted }) => compacted);
}

describeOnEveryStore("a short soak", (place) => {
  // Without leases on every writer, a window that a loaded machine can outlast would be a real hazard.
  const arms = [{ arm: "all", windowMs: 0 }];
  if (place.kind === "local") arms.push({ arm: "indexes", windowMs: 600_000 });

  it.each(arms)(
    "with --leases $arm loses no row and frees what lost commits wrote",
    async ({ arm, windowMs }) => {
      const database = await place.newRoot();
      const outcome = await soak({
        arm,
        database,
        windowMs,
        beatMs: place.kind === "local" ? 250 : 750,
        durationMs: 360_000,
        isEnough,
      });
      expect(brokenPromises(outcome), JSON.stringify(outcome, undefined, 2)).toEqual([]);
      if (arm === "all") expect(outcome.versionCount).toBe(1);
      else expect(outcome.left.fileCount).toBeGreaterThan(0);
    },
    600_000,
  );

  it.runIf(["local", "s3"].includes(place.kind))(
    "with maintain as the only optimizer loses no row, also when it or its engine is killed",
    async () => {
      const outcome = await soak({
        arm: "maintain-killed",
        database: await place.newRoot(),
        windowMs: 0,
        beatMs: place.kind === "local" ? 250 : 750,
        durationMs: 360_000,
        isEnough: hasCompactedSinceKill,
      });
      expect(brokenPromises(outcome), JSON.stringify(outcome, undefined, 2)).toEqual([]);
    },
    600_000,
  );
});

describe("the soak's own checks", () => {
  it("notice a lost row, an undone upsert, a returned row and a duplicate", () => {
    const path = `${scratchDirectory()}/journal`;
    const journal = new Journal(path);
    journal.write({ type: "appended", ids: [1, 2, 3, 4, 5] });
    journal.write({ type: "upserted", ids: [2], revision: 7 });
    journal.write({ type: "deleting", ids: [3] });
    journal.write({ type: "deleted", ids: [3] });
    const judge = new ExpectedRows(new Journal(path)).beginRead();
    journal.write({ type: "deleting", ids: [5] });
    journal.write({ type: "appended", ids: [6] });
    appendFileSync(path, '{"type":"half a li');
    const rows = [2, 3, 4, 4].map((id) => ({ id, revision: 6 }));
    expect(judge(rows)).toEqual({ lost: [1, 2], returned: [3], duplicated: [4] });
  });

  it("take no committed file for lost, and count the passes that a lost commit's files survive", async () => {
    const { uri, table } = await newTable();
    const witness = new Witness(localStore(), uri);
    await table.add(rowsFrom(10, 10));
    await table.createIndex("id");
    await table.delete("id = 1");
    expect((await witness.look()).lost).toEqual({ fileCount: 0, indexCount: 0, bytes: 0 });

    const loser = await openTable(uri);
    await table.delete("id = 2");
    await expect(loser.optimize()).rejects.toThrow(/conflict/);
    await witness.look();
    await witness.look();
    const { left, mostPassesSurvived } = await witness.look();
    expect(left.indexCount).toBe(1);
    expect(mostPassesSurvived).toEqual({ file: 2, index: 2 });
  });
});
