import type { Finding } from "../findings/finding.ts";
import { branchPrefix, OWN_DIRECTORY } from "../format/layout.ts";
import { forEachPaced } from "../pacing.ts";
import type { TableFile, TableVersion } from "../scan/inventory.ts";
import type { Table } from "../table.ts";
import { readSealed, writeSealed, type Unsealed } from "./sealed-file.ts";

const LEDGER_PATH = `${OWN_DIRECTORY}/ledger.jsonl`;
const LEDGER_FORMAT = 1;

/** Evidence that a manifest once named a file. It tells stranded from unverified, and nothing else. */
export interface Ledger {
  status: Unsealed["status"];
  /**
   * By path. An index directory, or a data file with sidecars, is there as `<unit>/` too, with size 0.
   * Each branch's `_versions/` is there with its latest version in place of a size.
   */
  sizes: Map<string, number>;
}

export async function readLedger(table: Table): Promise<Ledger> {
  const file = await readSealed(table, LEDGER_PATH, LEDGER_FORMAT);
  const sizes = new Map<string, number>();
  await forEachPaced(file.status === "ok" ? file.rows : [], (row) => {
    if (Array.isArray(row) && typeof row[0] === "string" && typeof row[1] === "number")
      sizes.set(row[0], row[1]);
  });
  return { status: file.status, sizes };
}

const latestRows = (versions: readonly TableVersion[]): [string, number][] =>
  versions
    .filter(({ role }) => role === "latest")
    .map(({ branch, version }) => [`${branchPrefix(branch)}_versions/`, version]);

/**
 * A ledger that has seen later versions than the table has is no evidence: the table is a replica whose
 * manifests are still to arrive, or has lost its latest ones, and their files would look stranded.
 */
export function evidenceIn(
  { sizes }: Ledger,
  versions: readonly TableVersion[],
): ReadonlyMap<string, number> {
  return latestRows(versions).some(([key, latest]) => (sizes.get(key) ?? 0) > latest) ? new Map() : sizes;
}

export function ledgerFinding({ status }: Ledger): Finding | undefined {
  if (status === "ok" || status === "absent") return undefined;
  const problems = {
    damaged: "is damaged, and is ignored until the next collection replaces it",
    newer: "was written by a newer lancegc, and is ignored and left untouched",
    unreadable: "cannot be read, and is ignored and left untouched",
  };
  const message = `The removal ledger ${LEDGER_PATH} ${problems[status]}. Stranded files count as unverified.`;
  return { code: `ledger-${status}`, message };
}

/** Makes the ledger hold exactly those of `files` that a manifest names or named. */
export async function recordLedger(
  table: Table,
  ledger: Ledger,
  versions: readonly TableVersion[],
  files: Iterable<TableFile>,
): Promise<Ledger> {
  if (ledger.status === "newer" || ledger.status === "unreadable") return ledger;
  const sizes = new Map<string, number>();
  let changed = ledger.status === "damaged";
  const record = (path: string, sizeBytes: number): void => {
    sizes.set(path, sizeBytes);
    changed ||= ledger.sizes.get(path) !== sizeBytes;
  };
  for (const row of latestRows(versions)) record(...row);
  await forEachPaced(files, (file) => {
    const wasNamed = file.state === "stranded" || file.namedBy.length > 0 || file.clonedBy !== undefined;
    if (!wasNamed || file.kind === "manifest") return;
    record(file.path, file.sizeBytes);
    if (file.unit !== undefined) record(`${file.unit}/`, 0);
  });
  if (!changed && sizes.size === ledger.sizes.size) return ledger;
  await writeSealed(table, LEDGER_PATH, LEDGER_FORMAT, sizes);
  return { status: "ok", sizes };
}
