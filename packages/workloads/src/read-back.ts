import { createHash } from "node:crypto";
import type { Engine } from "./engine.ts";
import { openTable } from "./lance-calls.ts";
import type { Row } from "./rows.ts";

export interface Contents {
  rowCount: number;
  /** Of every id and text, whatever their order on disk. */
  checksum: string;
  /** The rows that the full-text index finds, if there is one. A whole index finds them all. */
  searchHitCount?: number;
}

/** Reads every row of a workload's table: `countRows()` succeeds even when the data files are gone. */
export async function readBack(lancedb: Engine, uri: string): Promise<Contents> {
  const table = await openTable(lancedb, uri);
  try {
    const rows = ((await table.query().toArray()) as Row[]).map(({ id, text }) => `${id} ${text}`);
    const contents: Contents = {
      rowCount: rows.length,
      checksum: createHash("sha256").update(rows.sort().join("\n")).digest("hex"),
    };
    if ((await table.listIndices()).some(({ indexType }) => indexType === "FTS")) {
      const search = table.query().fullTextSearch("common").select(["id", "_score"]);
      contents.searchHitCount = (await search.limit(rows.length + 1).toArrow()).numRows;
    }
    return contents;
  } finally {
    table.close();
  }
}
