import { RefusedError } from "../errors.ts";
import { readLeases, type Lease } from "../leases/lease-file.ts";
import { versionKey, type History } from "../scan/history.ts";
import type { ManifestFile } from "../scan/list-manifests.ts";
import { readRefs } from "../scan/refs.ts";
import type { Table } from "../table.ts";

const LOOK_EVERY_MS = 500;

const mayPinAnything = ({ unreadable, lapsed }: Lease): boolean => unreadable === true && !lapsed;

/**
 * A pass waits only for the write leases that it found at first. One that comes later and cannot be
 * understood may be a newer client's read lease, so it pins every version.
 */
export function pinForUnreadableLeases(history: History): History {
  const lease = history.leases.find(mayPinAnything);
  if (lease) for (const { pins } of history.versions) pins.push({ kind: "lease", name: lease.id });
  return history;
}

/**
 * Thousands of manifests, or a low delete rate, make retiring take minutes. The result says which
 * manifests of a batch may still go, from refs and leases that it reads again twice a second.
 */
export function watchPins(table: Table): (batch: ManifestFile[]) => Promise<ManifestFile[]> {
  let lookedMs = performance.now();
  let pinned = new Set<string>();
  let leases: Lease[] = [];
  const isLeased = ({ branch, version }: ManifestFile): boolean =>
    leases.some(
      (lease) =>
        mayPinAnything(lease) ||
        (lease.kind === "read" &&
          !lease.lapsed &&
          lease.branch === branch &&
          Number(lease.version) <= version),
    );
  return async (batch) => {
    if (performance.now() - lookedMs >= LOOK_EVERY_MS) {
      const [{ refs, refusals }, held] = await Promise.all([readRefs(table), readLeases(table)]);
      if (refusals[0]) throw new RefusedError(refusals[0]);
      [pinned, leases, lookedMs] = [new Set(refs.map(versionKey)), held, performance.now()];
    }
    return batch.filter((manifest) => !pinned.has(versionKey(manifest)) && !isLeased(manifest));
  };
}
