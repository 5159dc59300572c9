// An ingest service that is the table's only user, and collects between its batches.
//   node examples/single-writer.ts <database folder>
import { join, resolve } from "node:path";
import * as lancedb from "@lancedb/lancedb";
import { collect } from "@lancegc/core";
import { removalLedger, retainFor, singleWriter } from "@lancegc/policies";

const database = resolve(process.argv[2] ?? "example-db");
const batch = (number: number) =>
  Array.from({ length: 100 }, (_, index) => ({ id: number * 100 + index, text: `batch ${number}` }));

const table = await (await lancedb.connect(database)).createTable("events", batch(0));
await table.createIndex("text", { config: lancedb.Index.fts() });

for (let number = 1; number <= 3; number++) {
  await table.add(batch(number));
  await table.optimize();
  // Nothing else has the table open, and this process is not writing now. With readers, give
  // retainFor more than the longest that one stays on a version, and leave the grace alone.
  const { freed } = await collect(join(database, "events.lance"), {
    rules: [retainFor("0s"), removalLedger(), singleWriter()],
    grace: "0s",
  });
  console.log(`Batch ${number}: freed ${freed.bytes} bytes in ${freed.fileCount} files.`);
}
