import { createHash } from "node:crypto";
import type { Engine } from "./engine.ts";
import { openTable } from "./lance-calls.ts";
import type { Row } from "./rows.ts";

export interface Contents {
  rowCount: number;
  taggedRowCount: number;
  /** Of every id and text, whatever their order on disk. */
  checksum: string;
  /** The rows that the full-text index finds, if there is one. A whole index finds them all. */
  searchHitCount?: number;
}

/**
 * Reads every row of a workload's table, in its latest version and in each tagged one. `countRows()`
 * succeeds even when the data files are gone.
 */
export async function readBack(lancedb: Engine, uri: string): Promise<Contents> {
  const table = await openTable(lancedb, uri);
  try {
    const hash = createHash("sha256");
    const readRows = async (): Promise<number> => {
      const rows = ((await table.query().toArray()) as Row[]).map(({ id, text }) => `${id} ${text}\n`);
      hash.update(rows.sort().join(""));
      return rows.length;
    };
    const rowCount = await readRows();
    let searchHitCount: number | undefined;
    if ((await table.listIndices()).some(({ indexType }) => indexType === "FTS")) {
      const search = table.query().fullTextSearch("common").select(["id", "_score"]);
      searchHitCount = (await search.limit(rowCount + 1).toArrow()).numRows;
    }
    let taggedRowCount = 0;
    for (const tag of Object.keys(await (await table.tags()).list()).sort()) {
      await table.checkout(tag);
      taggedRowCount += await readRows();
    }
    return { rowCount, taggedRowCount, checksum: hash.digest("hex"), searchHitCount };
  } finally {
    table.close();
  }
}
