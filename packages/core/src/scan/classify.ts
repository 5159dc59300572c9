import {
  branchPrefix,
  HINT_NAME,
  isRefPath,
  parseManifestName,
  parseRetiredPath,
  parseVersionsPath,
  recognise,
} from "../format/layout.ts";
import { forEachPaced } from "../pacing.ts";
import { evidenceIn, type Ledger } from "../records/ledger.ts";
import type { StoreEntry } from "../store/store.ts";
import { byKey } from "./catalog.ts";
import type { Clones } from "./clone-search.ts";
import type { History } from "./history.ts";
import type { FileState, Inventory, TableFile, TableVersion } from "./inventory.ts";
import type { Links } from "./links.ts";
import { highestIn, NO_RANGES } from "./ranges.ts";

const STATES_BY_NEED = ["history", "pinned", "live"] as const;
const needOf = ({ role, pins }: TableVersion): number => (role === "latest" ? 2 : Number(pins.length > 0));

export interface Evidence {
  history: History;
  ledger: Ledger;
  clones: Clones;
  links: Links;
}

/** Gives every listed file its kind and its one state. Empties `entries` as it goes, to free them. */
export async function classify(
  entries: StoreEntry[],
  { history, ledger, clones, links }: Evidence,
): Promise<Pick<Inventory, "files" | "emptyDirectories" | "bytes">> {
  const needs = history.versions.map(needOf);
  const mostNeeding = highestIn(needs);
  const evidence = evidenceIn(ledger, history.versions);
  const nameOf = byKey(history.catalog);
  const branches = history.versions
    .filter(({ role }) => role === "latest")
    .map(({ branch }) => branchPrefix(branch));
  const prefixes = branches.sort((a, b) => b.length - a.length);

  // Manifests come from the history, which was listed later than the files.
  const files = history.manifests.map(({ entry: { path, sizeBytes, modifiedMs } }, position): TableFile => {
    const state = STATES_BY_NEED[needs[position]!]!;
    return { path, sizeBytes, modifiedMs, kind: "manifest", state, namedBy: [position, position] };
  });
  const emptyDirectories: TableFile[] = [];

  await forEachPaced(drain(entries), ({ path, sizeBytes, modifiedMs, type }) => {
    const isDirectory = type === "directory";
    if (!isDirectory && isManifestPath(path)) return;
    const file: TableFile = {
      path,
      sizeBytes,
      modifiedMs,
      kind: "other",
      state: "foreign",
      namedBy: NO_RANGES,
    };
    const found =
      type === "link" || links.isTarget(path)
        ? undefined
        : recognise(isDirectory ? `${path}/` : path, prefixes);
    if (!found) {
      if (type === "file" && isBookkeeping(path)) file.state = "live";
      if (!isDirectory) files.push(file);
      return;
    }
    file.kind = found.kind;
    if (found.unit !== undefined) file.unit = found.unit;
    const name = nameOf(found.key);
    if (name) file.namedBy = name.ranges;
    // An equal string: this lets the listing's copy be freed.
    if (name?.key === path) file.path = name.key;
    if (name?.index) file.indexName = name.index.name;
    const clonedBy = clones.borrowersOf(found.key);
    if (clonedBy) file.clonedBy = clonedBy;

    const need = Math.max(needs[mostNeeding(file.namedBy) ?? -1] ?? -1, clonedBy ? 1 : -1);
    const recorded = (): boolean =>
      isDirectory ? evidence.has(`${found.unit}/`) : evidence.get(path) === sizeBytes;
    const state: FileState = STATES_BY_NEED[need] ?? (recorded() ? "stranded" : "unverified");
    file.state = state;
    (isDirectory ? emptyDirectories : files).push(file);
  });

  const units = unitsOf({ files, emptyDirectories });
  const unverifiedUnits = new Set(
    [files, emptyDirectories]
      .flatMap((list) =>
        list.filter(({ state, unit, path }) => state === "unverified" && units.has(unit ?? path)),
      )
      .map(({ unit, path }) => unit ?? path),
  );
  const bytes = { total: 0, live: 0, pinned: 0, history: 0, stranded: 0, unverified: 0, foreign: 0 };
  for (const list of [files, emptyDirectories]) {
    for (const file of list) {
      // One file that the ledger does not know means that the directory is being written again.
      if (file.state === "stranded" && unverifiedUnits.has(file.unit ?? file.path)) file.state = "unverified";
      bytes[file.state] += file.sizeBytes;
      bytes.total += file.sizeBytes;
    }
  }
  return { files, emptyDirectories, bytes };
}

/** The index directories, and the data files that have sidecars. */
export function unitsOf({
  files,
  emptyDirectories,
}: Pick<Inventory, "files" | "emptyDirectories">): Set<string> {
  return new Set(
    [files, emptyDirectories].flatMap((list) => list.filter(({ unit }) => unit).map(({ unit }) => unit!)),
  );
}

function* drain<T>(items: T[]): Generator<T> {
  for (items.reverse(); items.length > 0;) yield items.pop()!;
}

function isManifestPath(path: string): boolean {
  const place = path.endsWith(".manifest") ? (parseVersionsPath(path) ?? parseRetiredPath(path)) : undefined;
  return place !== undefined && parseManifestName(place.name) !== undefined;
}

/** Lance 0.5 opens a table through `_latest.manifest`. */
function isBookkeeping(path: string): boolean {
  return path === "_latest.manifest" || isRefPath(path) || parseVersionsPath(path)?.name === HINT_NAME;
}
