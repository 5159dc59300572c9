import { RefusedError, type Refusal } from "../errors.ts";
import { parentOf } from "../format/layout.ts";
import { sleep } from "../pacing.ts";
import { recordKnownClones } from "../records/known-clones.ts";
import { recordLedger, type Ledger } from "../records/ledger.ts";
import { fingerprintOf, writeScanCache } from "../records/scan-cache.ts";
import type { Catalog } from "../scan/catalog.ts";
import { findClones, type CloneScope } from "../scan/clone-search.ts";
import { readHistory, type History } from "../scan/history.ts";
import type { Inventory, TableFile } from "../scan/inventory.ts";
import { takeSnapshot, type Scanned, type Snapshot } from "../scan/scan.ts";
import { isTable } from "../table.ts";
import { confirm } from "./confirm.ts";
import { deleteFiles } from "./delete-files.ts";
import { drainLeases } from "./drain-leases.ts";
import { checkSameTable, selectExpiring } from "./expiring-versions.ts";
import { pinForUnreadableLeases } from "./late-pins.ts";
import { orWarn, warn, type Pass } from "./pass.ts";
import type { Report } from "./report.ts";
import { isPinnedWhileRetired, isRetiredBy, putBack, retire } from "./retire.ts";
import { removeUnitDirectories, tidyOwnDirectory } from "./tidy.ts";
import { removeStaleHints } from "./version-hint.ts";

/** The findings that limit what a pass can see or free. */
const CAVEATS = /^(?:ledger-.*|unreadable-neighbour|linked-directory)$/;

/** The seven steps of docs/safety.md. Their order is what makes a pass safe beside writers. */
export async function runPass(pass: Pass, { scope, snapshot: first, ...stored }: Scanned): Promise<Report> {
  const { plan, report } = pass;
  checkCollectable(pass, first.history, first.inventory.refusals);

  // 1. Record what the manifests name, before any of them goes.
  for (const { code, message } of first.inventory.findings) if (CAVEATS.test(code)) warn(pass, code, message);
  const { files, emptyDirectories } = first.inventory;
  const ledger = await record(pass, stored.ledger, first.history, files.concat(emptyDirectories));
  await rememberClones(pass, scope, first.inventory);
  const releases = [plan.files, plan.emptyDirectories].some((list) =>
    list.some(({ verdict }) => verdict === "delete"),
  );
  if (!releases && !plan.versions.some(({ verdict }) => verdict === "expire")) {
    // A pass that was killed may have left a version retired that has been pinned since.
    if (await putBack(pass, first.history, isPinnedWhileRetired))
      await removeStaleHints(pass, first.history, new Set());
    await tidyOwnDirectory(pass, first, []);
    await saveCache(pass, first.history, stored.cacheFingerprint);
    return report;
  }
  // Not awaited, so that the first scan's inventory can be freed before the second is made.
  return release(pass, { ...stored, scope, ledger }, first.history.catalog);
}

async function release(
  pass: Pass,
  { scope, ledger, ...stored }: Omit<Scanned, "snapshot">,
  known: Catalog,
): Promise<Report> {
  const { table, plan, report } = pass;

  // 2. A leased optimize() needs every manifest since it began.
  const leases = await drainLeases(pass);

  // 3. The wait may have been long.
  const current = pinForUnreadableLeases(await readHistory(table, known));
  checkCollectable(pass, current, current.refusals);
  const expiring = leases === "timed-out" ? new Map<null, never[]>() : selectExpiring(plan, current);
  await removeStaleHints(pass, current, new Set([...expiring.values()].flat()));

  let retired: string[];
  let last: Snapshot;
  try {
    // 4 and 5. A reader that took its lease during the moves should not wait out the grace.
    retired = await retire(pass, expiring);
    const graceEnd = performance.now() + pass.graceMs;
    if (retired.length > 0)
      await putBack(
        pass,
        pinForUnreadableLeases(await readHistory(table, current.catalog)),
        isPinnedWhileRetired,
      );
    if (pass.graceMs > 0) table.progress("grace");
    await sleep(graceEnd - performance.now(), table.signal);

    // 6. Whoever read a manifest just before it went has now had the grace to commit.
    const clones = await findClones(table, scope, true);
    last = await takeSnapshot(table, { also: scope.also, clones, ledger, known: current.catalog });
    checkCollectable(pass, last.history, last.inventory.refusals);
    await putBack(pass, pinForUnreadableLeases(last.history), isPinnedWhileRetired);
    await removeStaleHints(pass, last.history, new Set());
  } catch (error) {
    await undoRetiring(pass, current, error);
    throw error;
  }
  const confirmed = await confirm(pass, last.inventory, leases);

  // 7. Only now does any file go.
  const gone = await deleteFiles(pass, confirmed.files);
  await deleteFiles(pass, confirmed.manifests);
  await removeUnitDirectories(pass, gone, confirmed.emptyDirectories);
  await tidyOwnDirectory(pass, last, [...retired, ...confirmed.manifests.map(({ path }) => path)]);

  report.withheld = confirmed.withheld;
  // On a versioned bucket, say, what was deleted is not freed.
  const caveats = await table.store.findings?.(table.root).catch(() => []);
  for (const { code, message } of caveats ?? []) warn(pass, code, message);
  // Deleting can take long. On an object store, a write would bring a dropped table back as a phantom.
  if (!(await isTable(table.store, table.root).catch(() => false))) return report;
  const removed = new Set(confirmed.emptyDirectories);
  const left = last.inventory.files.filter((file) => !gone.has(file));
  await rememberClones(pass, scope, last.inventory);
  await record(
    pass,
    ledger,
    last.history,
    left.concat(last.inventory.emptyDirectories.filter((each) => !removed.has(each))),
  );
  await saveCache(pass, last.history, stored.cacheFingerprint);
  return report;
}

function checkCollectable({ plan }: Pass, history: History, [refusal]: Refusal[]): void {
  if (refusal) throw new RefusedError(refusal);
  checkSameTable(plan, history);
}

/**
 * A refused table gets all of its history back, as that may be the way to repair it. After any other
 * stop only pinned versions return, and the next pass finishes the rest.
 */
async function undoRetiring(pass: Pass, { catalog }: History, cause: unknown): Promise<void> {
  if (pass.report.expiredVersionCount === 0) return;
  const unstoppable = { ...pass, table: { ...pass.table, signal: undefined } };
  const everything = cause instanceof RefusedError && cause.code !== "table-replaced";
  try {
    const history = await readHistory(unstoppable.table, catalog);
    await putBack(
      unstoppable,
      history,
      (version) => isPinnedWhileRetired(version) || (everything && isRetiredBy(pass, version)),
    );
  } catch {
    // The caller needs the first error, and retired manifests keep their files until a pass can judge them.
  }
}

async function record(
  pass: Pass,
  ledger: Ledger,
  { versions }: History,
  files: TableFile[],
): Promise<Ledger> {
  const recorded = recordLedger(pass.table, ledger, versions, files);
  return (await orWarn(pass, "ledger-not-written", "The removal ledger was not updated", recorded)) ?? ledger;
}

/** Siblings are searched anyway. Any other clone would be lost to a pass that is run without its `also`. */
async function rememberClones(pass: Pass, { known }: CloneScope, { files }: Inventory): Promise<void> {
  const clones = new Set(files.filter(({ clonedBy }) => clonedBy).flatMap(({ clonedBy }) => clonedBy!));
  const distant = [...clones].filter((root) => parentOf(root) !== parentOf(pass.table.root)).sort();
  await orWarn(
    pass,
    "clones-not-recorded",
    "The record of clones was not updated",
    recordKnownClones(pass.table, known, distant),
  );
}

async function saveCache(pass: Pass, { catalog }: History, storedFingerprint: string): Promise<void> {
  if (fingerprintOf(catalog) === storedFingerprint) return;
  await orWarn(
    pass,
    "cache-not-written",
    "The scan cache was not updated",
    writeScanCache(pass.table, catalog),
  );
}
