import { basename, dirname, resolve } from "node:path";
import type { Table } from "@lancedb/lancedb";
import { UsageError } from "@lancegc/core";
import type { Engine } from "./engine.ts";
import type { Row } from "./rows.ts";

function placeOf(uri: string): { database: string; name: string } {
  if (!uri.endsWith(".lance"))
    throw new UsageError(`A table's folder must end in .lance, and ${uri} does not.`);
  // LanceDB takes a relative location that begins with "db" for a cloud address.
  return { database: dirname(resolve(uri)), name: basename(uri, ".lance") };
}

export async function createTable(lancedb: Engine, uri: string, rows: Row[]): Promise<Table> {
  const { database, name } = placeOf(uri);
  return (await lancedb.connect(database)).createTable(name, rows);
}

export async function createIndexedTable(lancedb: Engine, uri: string, rows: Row[]): Promise<Table> {
  const table = await createTable(lancedb, uri, rows);
  await table.createIndex("text", { config: lancedb.Index.fts() });
  return table;
}

/** Through a new connection, so that no cache answers for the disk. */
export async function openTable(lancedb: Engine, uri: string): Promise<Table> {
  const { database, name } = placeOf(uri);
  return (await lancedb.connect(database)).openTable(name);
}

export async function upsert(table: Table, rows: Row[]): Promise<void> {
  await table.mergeInsert("id").whenMatchedUpdateAll().whenNotMatchedInsertAll().execute(rows);
}

/** `optimize()` without its cleanup. Returns false if it lost its commit to another writer. */
export async function compact(table: Table): Promise<boolean> {
  try {
    await table.optimize({ cleanupOlderThan: new Date(0) });
    return true;
  } catch (error) {
    if (error instanceof Error && /commit conflict/i.test(error.message)) return false;
    throw error;
  }
}

/**
 * Optimizes until there is nothing left to commit. It takes two goes after an append: the first indexes the
 * new fragment, and only fragments that the same indexes cover are compacted together.
 */
export async function settle(table: Table): Promise<void> {
  await table.checkoutLatest();
  for (let tries = 0; tries < 4; tries++) {
    const before = await table.version();
    await compact(table);
    if ((await table.version()) === before) return;
  }
}

/**
 * Lance's own cleanup of the versions older than `cutoff`, which is read after compacting. LanceDB only
 * cleans as a part of `optimize()`, and Lance 8 moves the cutoff by however long the compaction takes.
 */
export async function cleanUpNatively(
  table: Table,
  cutoff: () => number,
  deleteUnverified = false,
): Promise<void> {
  await settle(table);
  await table.optimize({ cleanupOlderThan: new Date(cutoff()), deleteUnverified });
}
