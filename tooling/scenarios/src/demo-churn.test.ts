import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { collect, listLeases, scan } from "@lancegc/core";
import { retainFor, writerLeases } from "@lancegc/policies";
import { bytesOnDisk, lance13, scratchDirectory } from "@lancegc/testing";
import {
  churn,
  loadEngine,
  makeHistoryTable,
  makeTinyCommitsTable,
  makeUnverifiedTable,
  readBack,
} from "@lancegc/workloads";
import { expect, test, vi } from "vitest";

async function smallDemoDatabase() {
  const database = scratchDirectory();
  await makeHistoryTable(lance13, join(database, "articles.lance"), { rounds: 5 });
  await makeUnverifiedTable(lance13, join(database, "memories.lance"), { rounds: 0 });
  await makeTinyCommitsTable(lance13, join(database, "events.lance"), { rounds: 0 });
  return database;
}

test("the churn loses commits under leases, and survives a collector with no margins", async () => {
  const database = await smallDemoDatabase();
  const uri = join(database, "memories.lance");
  const stop = new AbortController();
  const churning = churn(lance13, database, { beat: 20, signal: stop.signal });
  const patiently = { timeout: 120_000, interval: 10 };
  try {
    await vi.waitUntil(async () => (await listLeases(uri)).length > 0, patiently);
    // With no rule for versions, all that this frees is lost commits.
    await vi.waitUntil(
      async () =>
        (await collect(uri, { rules: [writerLeases({ minAge: 0 })], grace: 0 })).freed.bytes > 100_000,
      patiently,
    );
    for (let pass = 0; pass < 3; pass++)
      await collect(uri, { rules: [retainFor(0), writerLeases({ minAge: 0 })], grace: 0 });
  } finally {
    stop.abort();
  }
  const rounds = await churning;
  expect(await readBack(lance13, uri)).toMatchObject({ rowCount: 3000, searchHitCount: 3000 });
  expect((await readBack(lance13, join(database, "events.lance"))).rowCount).toBe(rounds + 1);
  expect((await scan(uri)).leases).toEqual([]);
});

test("the churn writes nothing above its size limit, and ends by itself", async () => {
  const database = await smallDemoDatabase();
  const maxBytes = bytesOnDisk(database) + 1;
  expect(await churn(lance13, database, { beat: 0, duration: 0, maxBytes })).toBe(0);
  expect(await churn(lance13, database, { beat: 10, duration: "1500ms", maxBytes })).toBe(1);
});

test("importing the workloads loads no native code until an engine is asked for", () => {
  const script = `
    const binaries = () => process.report.getReport().sharedObjects.filter((path) => path.includes("lancedb")).length;
    const { loadEngine } = await import("@lancegc/workloads");
    const before = binaries();
    await loadEngine(8);
    console.log(before, binaries());`;
  const options = { cwd: import.meta.dirname, encoding: "utf8" };
  expect(execFileSync(process.execPath, ["--input-type=module", "-e", script], options).trim()).toBe("0 1");
});

test("an engine that is not installed, or does not exist, is named in the error", async () => {
  const script = `
    import { registerHooks } from "node:module";
    registerHooks({ resolve: (name, context, next) => next(name === "lancedb-0.31" ? "not-installed" : name, context) });
    const { loadEngine } = await import("@lancegc/workloads");
    await loadEngine(8).catch(({ code, message }) => console.log(code, message));`;
  const output = execFileSync(process.execPath, ["--input-type=module", "-e", script], {
    cwd: import.meta.dirname,
  });
  expect(String(output)).toMatch(
    /^engine-unavailable .*Lance 8.*npm install lancedb-0.31@npm:@lancedb\/lancedb@0.31.0/,
  );
  await expect(loadEngine(9)).rejects.toThrow("Use 8 or 13");
});
