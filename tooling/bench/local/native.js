// Lance 13's own cleanup, as a process: native.js <database> nothing|all
import { connect } from "@lancedb/lancedb";

const [database, prune] = process.argv.slice(2);
const table = await (await connect(database)).openTable("t");
const stats = await table.optimize({ cleanupOlderThan: prune === "all" ? new Date() : new Date(0) });
if (stats.compaction.filesAdded > 0) throw new Error("optimize() compacted, so it did more than clean up.");
console.log(JSON.stringify(stats.prune));
