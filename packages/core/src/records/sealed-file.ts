import { createHash } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import * as z from "zod/mini";
import { StoreError } from "../errors.ts";
import { chunksOf } from "../pacing.ts";
import { parseJson, type Table } from "../table.ts";

// A sealed file is a header line, {"format": N, "sha256": of all that follows}, and then lines that are each
// a JSON array of rows. Short lines keep every string, and every pause of the event loop, small.

const MAX_BYTES = 2 * 1024 ** 3 - 1;
const ROWS_PER_LINE = 2000;
const NEWLINE = 10;

export type Unsealed =
  | { status: "ok"; rows: unknown[] }
  | { status: "absent" | "damaged" | "newer" }
  | { status: "unreadable"; error: StoreError };

const sha256 = (parts: Uint8Array[]): string =>
  parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest("hex");

export async function writeSealed(
  table: Table,
  path: string,
  format: number,
  rows: Iterable<unknown>,
): Promise<void> {
  const lines: Buffer[] = [];
  for (const chunk of chunksOf(rows, ROWS_PER_LINE)) {
    if (lines.push(Buffer.from(`${JSON.stringify(chunk)}\n`)) > 1) await setImmediate();
  }
  const header = Buffer.from(`${JSON.stringify({ format, sha256: sha256(lines) })}\n`);
  await table.store.write(`${table.root}/${path}`, Buffer.concat([header, ...lines]));
}

export async function readSealed(table: Table, path: string, format: number): Promise<Unsealed> {
  let read: Uint8Array | undefined;
  try {
    read = await table.store.read(`${table.root}/${path}`, { maxBytes: MAX_BYTES, signal: table.signal });
  } catch (error) {
    if (error instanceof StoreError) return { status: "unreadable", error };
    throw error;
  }
  if (!read) return { status: "absent" };
  const bytes = Buffer.from(read.buffer, read.byteOffset, read.length);
  let start = bytes.indexOf(NEWLINE) + 1 || bytes.length;
  const schema = z.object({ format: z.number(), sha256: z.optional(z.unknown()) });
  const header = z.safeParse(schema, parseJson(bytes.toString("utf8", 0, Math.min(start, 4096)))).data;
  if (header && header.format > format) return { status: "newer" };
  if (header?.format !== format || header.sha256 !== sha256([bytes.subarray(start)]))
    return { status: "damaged" };

  const rows: unknown[] = [];
  while (start < bytes.length) {
    if (rows.length > 0) await setImmediate();
    const end = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
    const line = parseJson(bytes.toString("utf8", start, end));
    if (!Array.isArray(line)) return { status: "damaged" };
    for (const row of line) rows.push(row);
    start = end;
  }
  return { status: "ok", rows };
}
