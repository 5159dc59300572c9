// The steps of deleting and moving that are the same on every object store.
import type { DeleteOutcome, StoreEntry, StoreTarget } from "../model/store.ts";

/** By path. */
export type Outcomes = Map<string, DeleteOutcome>;

export interface Batching {
  size: number;
  /** Paths with the same answer may share a request. Undefined for one that must go alone. */
  groupOf: (path: string) => string | undefined;
  /** Whether the server could take the path for another object's. Such a path is never sent. */
  isAmbiguous: (path: string) => boolean;
  /** Gives each target an outcome. */
  send: (batch: StoreTarget[], outcomes: Outcomes) => Promise<unknown>;
}

/** `Store.delete`. A path that is given twice is sent once. */
export async function deleteInBatches(
  targets: readonly StoreTarget[],
  { size, groupOf, isAmbiguous, send }: Batching,
): Promise<DeleteOutcome[]> {
  const outcomes: Outcomes = new Map();
  const batches: StoreTarget[][] = [];
  const filling = new Map<string | undefined, StoreTarget[]>();
  for (const [path, target] of new Map(targets.map((each) => [each.path, each]))) {
    if (isAmbiguous(path)) {
      outcomes.set(path, notDeleted(path, "a server could take that name for another"));
      continue;
    }
    const group = groupOf(path);
    let batch = filling.get(group);
    if (!batch || group === undefined || batch.length === size) {
      filling.set(group, (batch = []));
      batches.push(batch);
    }
    batch.push(target);
  }
  await Promise.all(batches.map((batch) => send(batch, outcomes)));
  return targets.map(({ path }) => outcomes.get(path)!);
}

export const failedWith = (error: unknown): DeleteOutcome => ({
  status: "failed",
  message: (error as Error).message,
});

export const notDeleted = (path: string, why: string): DeleteOutcome => ({
  status: "failed",
  message: `Cannot delete ${path}: ${why}.`,
});

/**
 * Turns a condition on the time into one on the ETag. The time is compared here, as a request's condition holds
 * whole seconds, and some servers hold it against a finer time.
 */
export async function withEtag(
  { path, etag, modifiedMs }: StoreTarget,
  stat: (path: string) => Promise<StoreEntry | undefined>,
): Promise<StoreTarget | "missing" | "changed"> {
  if (etag !== undefined || modifiedMs === undefined) return { path, etag };
  const entry = await stat(path);
  if (!entry) return "missing";
  if (Math.floor(entry.modifiedMs / 1000) !== Math.floor(modifiedMs / 1000)) return "changed";
  return { path, etag: entry.etag };
}
