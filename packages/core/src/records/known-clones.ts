import * as z from "zod/mini";
import { OWN_DIRECTORY } from "../format/layout.ts";
import type { Table } from "../table.ts";
import { readSealed, writeSealed } from "./sealed-file.ts";

export const KNOWN_CLONES_PATH = `${OWN_DIRECTORY}/clones.jsonl`;
const KNOWN_CLONES_FORMAT = 1;

/** The clones outside the table's own folder that a pass has seen, so that a later pass looks there too. */
export interface KnownClones {
  /** False if there is a record that cannot be understood, which may name any clone. */
  understood: boolean;
  roots: string[];
  /** Rows for the same files under another root: a copy, or another machine's mount. They are carried along. */
  others: [source: string, clone: string][];
}

export async function readKnownClones(table: Table): Promise<KnownClones> {
  const file = await readSealed(table, KNOWN_CLONES_PATH, KNOWN_CLONES_FORMAT);
  if (file.status === "unreadable") throw file.error;
  const schema = z.array(z.tuple([z.string(), z.string()]));
  const rows = file.status === "ok" ? z.safeParse(schema, file.rows).data : undefined;
  return {
    understood: rows !== undefined || file.status === "absent",
    roots: (rows ?? []).flatMap(([source, clone]) => (source === table.root ? [clone] : [])),
    others: (rows ?? []).filter(([source]) => source !== table.root),
  };
}

/** Also updates `known`. */
export async function recordKnownClones(table: Table, known: KnownClones, roots: string[]): Promise<void> {
  if (roots.join("\0") === known.roots.join("\0")) return;
  const rows = [...known.others, ...roots.map((clone) => [table.root, clone])];
  await writeSealed(table, KNOWN_CLONES_PATH, KNOWN_CLONES_FORMAT, rows);
  known.roots = roots;
}
