import type { Discovery } from "../jobs/discover.ts";
import type { Purpose } from "../jobs/impatient-store.ts";

/** A root's last search. */
export interface RootState extends Discovery {
  /** Places that may hold tables which the search could not see. */
  unsearched: string[];
  /** Since when it has had a problem other than being empty. */
  troubledSinceMs: number | undefined;
}

const isRemote = (uri: string): boolean => /^s3:/i.test(uri);

/** Whether a table would be missing from the root's last search even if it is still there. */
export function isHidden(root: string, { unsearched }: Pick<RootState, "unsearched">, uri: string): boolean {
  return unsearched.some((place) => place === root || `${uri}/`.startsWith(`${place}/`));
}

export function nextRootState(root: string, before: RootState | undefined, found: Discovery): RootState {
  const troubles = found.problems.filter(({ code }) => code !== "no-table");
  const unsearched = troubles.filter(({ code }) => code !== "missing-root").map(({ uri }) => uri);
  const seen = new Set(found.tables.map(({ uri }) => uri));
  const hidden =
    before?.tables.filter(({ uri }) => !seen.has(uri) && isHidden(root, { unsearched }, uri)) ?? [];
  return {
    ...found,
    tables: [...found.tables, ...hidden],
    unsearched,
    troubledSinceMs: troubles.length > 0 ? (before?.troubledSinceMs ?? Date.now()) : undefined,
  };
}

export type ClonePlaces = (uri: string, purpose: Purpose) => string[];

/**
 * The roots in which to look for a table's clones. None while all tables are siblings, as core searches those.
 * A root that is missing or does not answer may hold one: a sample goes on without it, and a collection does not.
 * Nothing in a bucket reads a local path, so an outage there never stops a disk from being freed.
 */
export function clonePlacesIn(states: ReadonlyMap<string, RootState>): ClonePlaces {
  const roots = [...states]
    .map(([root, { tables, problems }]) => ({
      root,
      // An empty root counts as not answering: it may have gained a clone since its last search.
      answers: !problems.some(({ uri }) => uri === root),
      places: new Set([
        ...tables.map(({ uri }) => uri.slice(0, uri.lastIndexOf("/"))),
        ...problems.map(({ uri }) => uri),
      ]),
    }))
    .sort((a, b) => (a.root < b.root ? -1 : 1));
  return (uri, purpose) => {
    const relevant = roots.filter(
      ({ root, answers }) => (answers || purpose === "deleting") && (isRemote(uri) || !isRemote(root)),
    );
    const parent = uri.slice(0, uri.lastIndexOf("/"));
    const allSiblings = relevant.every(
      ({ answers, places }) => answers && places.size === 1 && places.has(parent),
    );
    return allSiblings ? [] : relevant.map(({ root }) => root);
  };
}
