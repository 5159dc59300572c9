import { OWN_DIRECTORY } from "../format/layout.ts";
import { forEachPaced } from "../pacing.ts";
import type { Catalog, CatalogEntry } from "../scan/catalog.ts";
import { nameId, type Name } from "../scan/name-tracker.ts";
import type { Table } from "../table.ts";
import { readSealed, writeSealed } from "./sealed-file.ts";

const CACHE_PATH = `${OWN_DIRECTORY}/scan-cache.jsonl`;
/** A cache of any other format is ignored and replaced. Raise it whenever the decoder learns something. */
const CACHE_FORMAT = 1;

type NameRow = [key: string, sizeBytes: number, ranges: Name["ranges"], extra?: Pick<Name, "base" | "index">];

export async function readScanCache(table: Table): Promise<Catalog | undefined> {
  const file = await readSealed(table, CACHE_PATH, CACHE_FORMAT);
  if (file.status !== "ok") return undefined;
  const catalog: Catalog = { manifests: [], names: new Map() };
  // The checksum vouches that these are the rows that `writeScanCache` wrote.
  await forEachPaced(file.rows as (CatalogEntry | NameRow)[], (row) => {
    if (!Array.isArray(row)) return void catalog.manifests.push(row);
    const [key, sizeBytes, ranges, extra] = row;
    catalog.names.set(nameId(key, extra?.base), {
      key,
      base: extra?.base,
      sizeBytes,
      index: extra?.index,
      ranges,
    });
  });
  return catalog;
}

/** Tells whether two catalogs describe the same manifests. */
export const fingerprintOf = (catalog: Catalog | undefined): string =>
  catalog?.manifests.map(({ stamp, digest }) => `${stamp}@${digest}`).join("\n") ?? "";

export async function writeScanCache(table: Table, catalog: Catalog): Promise<void> {
  const rows: (CatalogEntry | NameRow)[] = [...catalog.manifests];
  await forEachPaced(catalog.names.values(), ({ key, sizeBytes, ranges, base, index }) => {
    rows.push(base || index ? [key, sizeBytes, ranges, { base, index }] : [key, sizeBytes, ranges]);
  });
  await writeSealed(table, CACHE_PATH, CACHE_FORMAT, rows);
}
