import type { DeleteOutcome, StoreTarget } from "@lancegc/core";
import { azureContainerUri } from "@lancegc/core/internal";
import { deleteInBatches, failedWith, type Outcomes } from "@lancegc/core/internal-object-store";
import { BATCH_SIZE, sendBatch } from "./batch.ts";
import type { Attempt, Call, Connection } from "./connection.ts";
import { failureOf, hasCode, isAbsence } from "./failure.ts";
import { hasChildren } from "./listing.ts";
import { isAmbiguous } from "./location.ts";
import { statBlob } from "./reading.ts";

type Status = Exclude<DeleteOutcome["status"], "failed">;

const callFor = (connection: Connection, { path, etag }: StoreTarget): Call => ({
  method: "DELETE",
  blob: connection.blobAt(path),
  headers: { "if-match": etag },
});

/** Undefined for a failure. After a request whose answer was lost, that request is the likeliest cause of an absence. */
function statusOf(answer: unknown, mayHaveDeleted: boolean): Status | undefined {
  if (answer === "done") return "deleted";
  if (isAbsence(answer)) return mayHaveDeleted ? "deleted" : "missing";
  return hasCode(answer, "ConditionNotMet", "DirectoryIsNotEmpty") ? "changed" : undefined;
}

/** Only an ETag is a condition. Throws if it fails. */
export async function deleteBlob(
  connection: Connection,
  target: StoreTarget,
  wasSent = false,
): Promise<Status> {
  let mayHaveDeleted = wasSent;
  const status = await connection.run("delete", target.path, async (attempt) => {
    mayHaveDeleted ||= attempt.mayHaveActed;
    try {
      await attempt.perform(callFor(connection, target));
      return "deleted";
    } catch (error) {
      const settled = statusOf(error, mayHaveDeleted);
      if (!settled) throw error;
      return settled;
    }
  });
  // A blob that is gone matches no ETag either.
  if (status !== "changed" || (await statBlob(connection, target.path))) return status;
  return mayHaveDeleted ? "deleted" : "missing";
}

export function deleteBlobs(
  connection: Connection,
  targets: readonly StoreTarget[],
): Promise<DeleteOutcome[]> {
  return deleteInBatches(targets, {
    size: BATCH_SIZE,
    groupOf(path) {
      const { account, container } = connection.blobAt(path);
      return azureContainerUri(container, account);
    },
    isAmbiguous(path) {
      const { key } = connection.blobAt(path);
      return key === "" || isAmbiguous(key);
    },
    send: (batch, outcomes) => deleteTogether(connection, batch, outcomes),
  });
}

/** What a batch does not settle is deleted alone, which has the repeats and the wording of every request. */
async function deleteTogether(
  connection: Connection,
  targets: StoreTarget[],
  outcomes: Outcomes,
): Promise<void> {
  const { account, container } = connection.blobAt(targets[0]!.path);
  const unsettled = (): StoreTarget[] => targets.filter(({ path }) => !outcomes.has(path));
  const unanswered = new Set<StoreTarget>();
  let wasRejected = false;

  const send = async (attempt: Attempt): Promise<void> => {
    const calls = targets.map((target) => callFor(connection, target));
    const answers = await sendBatch(attempt, calls).catch((error: unknown) => {
      const { kind, status } = failureOf(error);
      if (kind === "throttled" || status === undefined || status === 401) throw error;
      // Some accounts, signatures and gateways take no batch, and say so in many ways.
      wasRejected = kind === "lasting";
      return new Map<number, never>();
    });
    targets.forEach((target, index) => {
      const answer = answers.get(index);
      const status = statusOf(answer, attempt.mayHaveActed);
      if (status && status !== "changed") outcomes.set(target.path, { status });
      else if (attempt.mayHaveActed || !(answer ?? wasRejected)) unanswered.add(target);
    });
  };
  try {
    if (targets.length > 1 && !connection.withoutBatches.has(account.name))
      await connection.run("delete from", azureContainerUri(container, account), send);
  } catch (error) {
    for (const { path } of unsettled()) outcomes.set(path, failedWith(error));
  }

  const deleteAlone = async (target: StoreTarget): Promise<void> => {
    const deleting = deleteBlob(connection, target, unanswered.has(target));
    const outcome = await deleting.then((status) => ({ status }), failedWith);
    outcomes.set(target.path, outcome);
    if (wasRejected && outcome.status === "deleted") connection.withoutBatches.add(account.name);
  };
  await Promise.all(unsettled().map(deleteAlone));
}

/**
 * A hierarchical namespace itself declines to delete a directory that has gained a file. In a flat account,
 * a directory is at most a marker, and its files do not go with it.
 */
export async function removeDirectory(connection: Connection, path: string): Promise<void> {
  const entry = await statBlob(connection, path);
  if (entry?.type === "directory" && !(await hasChildren(connection, path)))
    await deleteBlob(connection, entry);
}
