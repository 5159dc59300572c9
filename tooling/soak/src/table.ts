import { connect, Index, type Table } from "@lancedb/lancedb";
import type { StoredRow } from "./expected-rows.ts";
import type { Journal } from "./journal.ts";
import type { Settings } from "./settings.ts";

/** Rows with a lower id are the upserter's, and are never deleted. */
export const UPSERTED_ROW_COUNT = 200;
const FIRST_ROW_COUNT = 1000;

export const idsFrom = (first: number, count: number): number[] =>
  Array.from({ length: count }, (_, index) => first + index);

export const rowsOf = (ids: number[], revision = 0) =>
  ids.map((id) => ({ id, revision, text: `common word${id}` }));

export async function createTable({ database }: Settings, journal: Journal): Promise<void> {
  const ids = idsFrom(0, FIRST_ROW_COUNT);
  const table = await (await connect(database)).createTable("t", rowsOf(ids));
  await table.createIndex("text", { config: Index.fts() });
  table.close();
  journal.write({ type: "appended", ids });
}

/** Through a new connection, so that no cache answers for the storage. */
export async function openTable({ database }: Settings): Promise<Table> {
  const db = await connect(database);
  return db.openTable("t").finally(() => db.close());
}

/** Scans every column of every row, and searches the index. */
export async function readRows(table: Table): Promise<StoredRow[]> {
  const all = await table.query().toArrow();
  const hits = await table.query().fullTextSearch("common").limit(1).toArray();
  if (hits.length === 0) throw new Error("The full-text index finds no row.");
  const revisions: Float64Array = all.getChild("revision")!.toArray();
  const ids: Float64Array = all.getChild("id")!.toArray();
  return Array.from(ids, (id, position) => ({ id, revision: revisions[position]! }));
}
