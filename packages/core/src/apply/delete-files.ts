import pMap from "p-map";
import { messageOf } from "../errors.ts";
import { chunksOf, sleep } from "../pacing.ts";
import type { TableFile } from "../scan/inventory.ts";
import type { DeleteOutcome } from "../store/store.ts";
import { recordFailure, type Pass } from "./pass.ts";

const FILES_PER_CALL = 1000;
const CALLS_AT_ONCE = 4;

type Doomed = Pick<TableFile, "path" | "sizeBytes" | "modifiedMs">;

/** Deletes one batch and enters it in the report. A file that was already gone is done, but frees nothing. */
export async function deleteBatch(pass: Pass, files: readonly Doomed[]): Promise<DeleteOutcome["status"][]> {
  const { store, root, signal } = pass.table;
  signal?.throwIfAborted();
  const started = performance.now();
  const outcomes = await store
    .delete(files.map(({ path, modifiedMs }) => ({ path: `${root}/${path}`, modifiedMs })))
    .catch((error: unknown) =>
      files.map((): DeleteOutcome => ({ status: "failed", message: messageOf(error) })),
    );
  const statuses = files.map((file, index) => {
    const outcome = outcomes[index] ?? { status: "failed", message: "The store gave no answer." };
    if (outcome.status === "failed") recordFailure(pass, file.path, outcome.message);
    if (outcome.status === "deleted") {
      pass.report.freed.fileCount++;
      pass.report.freed.bytes += file.sizeBytes;
    }
    return outcome.status;
  });
  await sleep(started + (files.length / pass.deleteRate) * 1000 - performance.now(), signal);
  return statuses;
}

/** At most a second's worth, so that a delete rate holds from second to second. */
export const batchSizeOf = (pass: Pass, most: number): number =>
  Math.max(1, Math.min(most, Math.floor(pass.deleteRate)));

/** Returns the files that no longer exist. */
export async function deleteFiles(pass: Pass, files: readonly TableFile[]): Promise<Set<TableFile>> {
  const gone = new Set<TableFile>();
  const parallel = pass.table.store.deleteBatchSize > 1 && pass.deleteRate === Infinity;
  let done = 0;
  const run = async (batch: TableFile[]): Promise<void> => {
    (await deleteBatch(pass, batch)).forEach((status, index) => {
      if (status === "deleted" || status === "missing") gone.add(batch[index]!);
    });
    pass.table.progress("deleting", (done += batch.length), files.length);
  };
  await pMap(chunksOf(files, batchSizeOf(pass, FILES_PER_CALL)), run, {
    concurrency: parallel ? CALLS_AT_ONCE : 1,
  });
  return gone;
}
