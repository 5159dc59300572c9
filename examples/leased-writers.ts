// Several writers hold leases, and a collector frees their lost commits while they run.
//   node examples/leased-writers.ts <database folder>
import { join, resolve } from "node:path";
import * as lancedb from "@lancedb/lancedb";
import { collect, withWriteLease } from "@lancegc/core";
import { removalLedger, retainFor, writerLeases } from "@lancegc/policies";

const database = resolve(process.argv[2] ?? "example-db");
const uri = join(database, "docs.lance");
const db = await lancedb.connect(database);
const created = await db.createTable("docs", [{ id: 0, text: "the first row" }]);
await created.createIndex("text", { config: lancedb.Index.fts() });

/** In a real system, each would be a process of its own. */
async function writer(first: number): Promise<void> {
  const table = await db.openTable("docs");
  // One lease for each operation, and the latest version inside it.
  const leased = (write: () => Promise<unknown>) =>
    withWriteLease(uri, async () => {
      await table.checkoutLatest();
      await write();
    });
  for (let id = first; id < first + 5; id++) {
    await leased(() => table.add([{ id, text: `row ${id}` }]));
    await leased(() => table.optimize()).catch((error: Error) => {
      // Losing to another writer is harmless, except for the files that it leaves behind.
      if (!/commit conflict/i.test(error.message)) throw error;
    });
  }
}

// The default minAge of 30 s is a margin for a write that forgot its lease. This run is shorter than that.
const rules = [retainFor("1h"), removalLedger(), writerLeases({ covers: "all", minAge: "0s" })];
let freedBytes = 0;
let writing = true;

async function collector(): Promise<void> {
  for (let last = false; !last;) {
    last = !writing;
    freedBytes += (await collect(uri, { rules })).freed.bytes;
    await new Promise((wake) => setTimeout(wake, 200));
  }
}

const writers = Promise.all([writer(100), writer(200), writer(300)]).finally(() => (writing = false));
await Promise.all([writers, collector()]);
console.log(`Freed ${freedBytes} bytes of lost commits.`);
