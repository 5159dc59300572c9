// One search for clones, shared by the calls on a database's tables.
import { cloneSearch, collect, localStore, scan } from "@lancegc/core";
import { removalLedger, retainFor } from "@lancegc/policies";
import { interceptStore, newTable, readEveryVersion, rowsFrom } from "@lancegc/testing";
import { expect, test } from "vitest";
import { idsFrom } from "./races-stage.ts";

/** Only the clone still reads the table's first file. */
async function tableAndClone() {
  const { db, table, uri, database } = await newTable();
  await db.cloneTable("clone", uri);
  await db.createTable("other", rowsFrom(0, 1));
  await table.add(rowsFrom(100, 10), { mode: "overwrite" });
  return { uri, clone: `${database}/clone.lance`, other: `${database}/other.lance` };
}

const clonesOf = ({ files }) => [...new Set(files.flatMap(({ clonedBy = [] }) => clonedBy))];

test("a table that joins the search that its clone began is told of that clone, with no second search", async () => {
  const { uri, clone, other } = await tableAndClone();
  const [searching, joined] = [Promise.withResolvers(), Promise.withResolvers()];
  let readingCount = 0;
  const store = interceptStore(localStore(), async ({ method, paths }) => {
    if (method !== "list" || paths[0] !== `${other}/_versions`) return;
    readingCount++;
    searching.resolve();
    await joined.promise;
  });
  const clones = cloneSearch();
  const first = scan(clone, { store, clones });
  await searching.promise;
  const onProgress = ({ phase }) => phase === "clones" && setTimeout(() => joined.resolve());
  expect(clonesOf(await scan(uri, { store, clones, onProgress }))).toEqual([clone]);
  await first;
  expect(readingCount).toBe(1);
});

test("a search that left out the clone that asked for it does not serve the clone's source", async () => {
  const { uri, clone } = await tableAndClone();
  const clones = cloneSearch();
  await scan(clone, { clones });
  expect(clonesOf(await scan(uri, { clones }))).toEqual([clone]);
  await collect(uri, { clones, rules: [retainFor("0s"), removalLedger()], grace: "0s" });
  expect([...(await readEveryVersion(clone)).values()]).toEqual([idsFrom(0, 10)]);
});
