import type { DeleteOutcome, StoreTarget } from "@lancegc/core";
import {
  deleteInBatches,
  failedWith,
  IncompleteAnswer,
  isAmbiguousKey,
  isFitForXml,
  notDeleted,
  type Outcomes,
} from "@lancegc/core/internal-object-store";
import type { Attempt, Connection } from "./connection.ts";
import { deleteBatch, deleteOne, type Answers } from "./delete-requests.ts";
import { failureOf, isUnsupported, isWorthRetrying } from "./failure.ts";
import { isDirectoryBucket, objectAt } from "./location.ts";
import { statAllWithin } from "./looking.ts";

export const DELETE_BATCH_SIZE = 1000;

type Send = (attempt: Attempt, targets: StoreTarget[]) => Promise<Answers>;

/** Throws if it fails. `wasJustSeen` saves the first look at the ETag. */
export async function deleteObject(
  connection: Connection,
  target: StoreTarget,
  { wasJustSeen = false } = {},
): Promise<Exclude<DeleteOutcome["status"], "failed">> {
  const outcomes: Outcomes = new Map();
  const send: Send = (attempt, [only]) => deleteOne(attempt, only!);
  await connection.run("delete", target.path, async (attempt) => {
    if (attempt.isRepeat || !wasJustSeen) await settleChanged(connection, attempt, [target], outcomes);
    await sendUnsettled(connection, attempt, send, [target], outcomes);
  });
  return outcomes.get(target.path)!.status as "deleted" | "missing" | "changed";
}

/** Only an ETag is a condition. Without one, S3 reports a key that was absent as deleted. */
export function deleteObjects(
  connection: Connection,
  targets: readonly StoreTarget[],
): Promise<DeleteOutcome[]> {
  return deleteInBatches(targets, {
    size: DELETE_BATCH_SIZE,
    groupOf(path) {
      const { Bucket, Key } = objectAt(path);
      return isFitForXml(Key) ? Bucket : undefined;
    },
    isAmbiguous: (path) => isAmbiguousKey(objectAt(path).Key),
    send: (batch, outcomes) => deleteTogether(connection, batch, outcomes),
  });
}

async function deleteTogether(
  connection: Connection,
  targets: StoreTarget[],
  outcomes: Outcomes,
): Promise<void> {
  const deleteAlone = async (target: StoreTarget): Promise<DeleteOutcome> => {
    const outcome = await deleteObject(connection, target).then((status) => ({ status }), failedWith);
    outcomes.set(target.path, outcome);
    return outcome;
  };
  if (targets.length === 1 || connection.lacks.has("batch deletes")) {
    await Promise.all(targets.map(deleteAlone));
    return;
  }

  let wasRejected = false;
  const send: Send = (attempt, open) =>
    deleteBatch(attempt, open).catch((error: unknown) => {
      wasRejected = failureOf(error).kind === "lasting";
      throw error;
    });
  try {
    await connection.run("delete from", `s3://${objectAt(targets[0]!.path).Bucket}`, async (attempt) => {
      wasRejected = false;
      await settleChanged(connection, attempt, targets, outcomes);
      await sendUnsettled(connection, attempt, send, targets, outcomes);
    });
  } catch (error) {
    // Servers without DeleteObjects say so in many ways. One key by itself shows whether that is the cause.
    const [first] = unsettled(targets, outcomes);
    if (wasRejected && first && (await deleteAlone(first)).status !== "failed") {
      connection.lacks.add("batch deletes");
      await Promise.all(unsettled(targets, outcomes).map(deleteAlone));
    }
    for (const { path } of unsettled(targets, outcomes)) outcomes.set(path, failedWith(error));
  }
}

/**
 * MinIO and others ignore an ETag on a delete, and no answer shows that. So each attempt first looks
 * for itself, which leaves such a server only the time between two requests.
 */
async function settleChanged(
  connection: Connection,
  attempt: Attempt,
  targets: StoreTarget[],
  outcomes: Outcomes,
): Promise<void> {
  // Only AWS has these, and it honours the ETag. A look would have to list the whole folder.
  if (isDirectoryBucket(objectAt(targets[0]!.path).Bucket)) return;
  const conditional = unsettled(targets, outcomes).filter(({ etag }) => etag !== undefined);
  const present = await statAllWithin(
    connection,
    attempt,
    conditional.map(({ path }) => path),
  );
  for (const { path, etag } of conditional) {
    const entry = present.get(path);
    if (entry?.etag !== etag) outcomes.set(path, entry ? { status: "changed" } : absent(attempt));
  }
}

/** A key counts as deleted only if the answer says so. Throws if some are worth another attempt. */
async function sendUnsettled(
  connection: Connection,
  attempt: Attempt,
  send: Send,
  targets: StoreTarget[],
  outcomes: Outcomes,
): Promise<void> {
  const open = unsettled(targets, outcomes);
  if (open.length === 0) return;
  const answers = await sendWithConditions(connection, (each) => send(attempt, each), open);
  let passing: string | undefined;
  for (const { path } of open) {
    const answer = answers.get(objectAt(path).Key);
    if (answer === undefined || isWorthRetrying(answer)) passing = answer ?? passing;
    else if (answer === "Deleted") outcomes.set(path, { status: "deleted" });
    else if (answer === "NoSuchKey" || answer === "NotFound") outcomes.set(path, absent(attempt));
    else if (answer === "PreconditionFailed") outcomes.set(path, { status: "changed" });
    else outcomes.set(path, notDeleted(path, answer === "AccessDenied" ? "permission denied" : answer));
  }
  if (unsettled(open, outcomes).length === 0) return;
  const why = passing ? `the server failed on this key (${passing})` : "the answer left this key out";
  throw Object.assign(new IncompleteAnswer(why), { Code: passing });
}

/** Sends again without ETags to a server that rejects them, for the whole request or key by key. */
async function sendWithConditions(
  { lacks }: Connection,
  send: (targets: StoreTarget[]) => Promise<Answers>,
  targets: StoreTarget[],
): Promise<Answers> {
  let answers: Answers = new Map();
  let plain = targets;
  const isConditional = !lacks.has("conditional deletes") && targets.some(({ etag }) => etag !== undefined);
  if (isConditional) {
    try {
      answers = await send(targets);
      plain = targets.filter(({ path }) => answers.get(objectAt(path).Key) === "NotImplemented");
      if (plain.length === 0) return answers;
    } catch (error) {
      if (!isUnsupported(error)) throw error;
    }
  }
  const plainAnswers = await send(plain.map(({ path }) => ({ path })));
  if (isConditional) lacks.add("conditional deletes");
  return new Map([...answers, ...plainAnswers]);
}

const unsettled = (targets: StoreTarget[], outcomes: Outcomes): StoreTarget[] =>
  targets.filter(({ path }) => !outcomes.has(path));

/** After an attempt whose answer was lost, that attempt is the likeliest cause. */
const absent = ({ isRepeat }: Attempt): DeleteOutcome => ({ status: isRepeat ? "deleted" : "missing" });
