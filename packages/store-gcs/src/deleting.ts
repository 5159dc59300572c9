import { createHash } from "node:crypto";
import type { DeleteOutcome, StoreTarget } from "@lancegc/core";
import {
  deleteInBatches,
  failedWith,
  IncompleteAnswer,
  isAmbiguousKey,
  isFitForXml,
  type Outcomes,
  xmlChildren,
  xmlRoot,
  xmlText,
} from "@lancegc/core/internal-object-store";
import type { Attempt, Connection } from "./connection.ts";
import { codeOf, failureOf } from "./failure.ts";
import { generationsOf, statObject } from "./listing.ts";
import { objectAt, urlPathOf } from "./location.ts";

export const DELETE_BATCH_SIZE = 1000;

/** Throws if it fails. With a generation, no other is deleted. */
export async function deleteObject(
  connection: Connection,
  path: string,
  generation?: string,
): Promise<"deleted" | "missing" | "changed"> {
  const headers = generation === undefined ? undefined : { "x-goog-if-generation-match": generation };
  let mayHaveDeleted = false;
  const status = await connection.run("delete", path, async (attempt) => {
    mayHaveDeleted = attempt.mayHaveActed;
    try {
      const answer = await attempt.open({ method: "DELETE", urlPath: urlPathOf(path), headers });
      answer.on("error", () => undefined).resume();
      if (answer.statusCode !== 204) throw new IncompleteAnswer("the answer did not confirm the delete");
      return "deleted";
    } catch (error) {
      if (codeOf(error) === "PreconditionFailed") return "changed";
      if (codeOf(error) !== "NoSuchKey") throw error;
      return "missing";
    }
  });
  // An object that is gone matches no generation either.
  if (status === "deleted" || (status === "changed" && (await statObject(connection, path)))) return status;
  // After an attempt whose answer was lost, that attempt is the likeliest cause.
  return mayHaveDeleted ? "deleted" : "missing";
}

/**
 * Only an ETag is a condition. A batch cannot carry one, so such a file goes by itself, under its generation.
 * Naming the generation in a batch would not do: that also removes what a versioned bucket is meant to keep.
 */
export function deleteObjects(
  connection: Connection,
  targets: readonly StoreTarget[],
): Promise<DeleteOutcome[]> {
  return deleteInBatches(targets, {
    size: DELETE_BATCH_SIZE,
    groupOf: (path) => objectAt(path).bucket,
    isAmbiguous: (path) => isAmbiguousKey(objectAt(path).key),
    send(batch, outcomes) {
      const conditional = batch.filter(({ etag }) => etag !== undefined);
      const plain = batch.filter(({ etag }) => etag === undefined).map(({ path }) => path);
      return Promise.all([
        deleteIfUnchanged(connection, conditional, outcomes),
        deleteTogether(connection, plain, outcomes),
      ]);
    },
  });
}

const deleteAlone = (connection: Connection, path: string, generation?: string): Promise<DeleteOutcome> =>
  deleteObject(connection, path, generation).then((status) => ({ status }), failedWith);

async function deleteIfUnchanged(
  connection: Connection,
  targets: StoreTarget[],
  outcomes: Outcomes,
): Promise<void> {
  try {
    const present = await generationsOf(
      connection,
      targets.map(({ path }) => path),
    );
    await Promise.all(
      targets.map(async ({ path, etag }) => {
        const entry = present.get(path);
        if (!entry || entry.etag !== etag) outcomes.set(path, { status: entry ? "changed" : "missing" });
        else outcomes.set(path, await deleteAlone(connection, path, entry.generation));
      }),
    );
  } catch (error) {
    for (const { path } of targets) outcomes.set(path, failedWith(error));
  }
}

/** Each key that the batch does not confirm is then deleted by itself, which repeats it or tells why not. */
async function deleteTogether(connection: Connection, paths: string[], outcomes: Outcomes): Promise<void> {
  const batch = paths.filter((path) => isFitForXml(objectAt(path).key));
  if (batch.length > 1 && connection.deletesInBatches) {
    let wasRejected = false;
    const send = (attempt: Attempt): Promise<Set<string | undefined>> =>
      deleteBatch(attempt, batch).catch((error: unknown) => {
        wasRejected = failureOf(error).kind === "lasting";
        throw error;
      });
    try {
      const deleted = await connection.run("delete from", `gs://${objectAt(batch[0]!).bucket}`, send);
      for (const path of batch)
        if (deleted.has(objectAt(path).key)) outcomes.set(path, { status: "deleted" });
    } catch (error) {
      // Servers without batches say so in many ways. One key by itself shows whether that is the cause.
      const first = wasRejected ? await deleteAlone(connection, batch[0]!) : failedWith(error);
      if (first.status === "failed") for (const path of batch) outcomes.set(path, failedWith(error));
      else connection.deletesInBatches = false;
      outcomes.set(batch[0]!, first);
    }
  }
  const rest = paths.filter((path) => !outcomes.has(path));
  await Promise.all(rest.map(async (path) => outcomes.set(path, await deleteAlone(connection, path))));
}

/** Gives the keys that the answer calls deleted. */
async function deleteBatch({ send }: Attempt, paths: string[]): Promise<Set<string | undefined>> {
  const escaped = (key: string): string => key.replace(/[&<>]/g, (each) => `&#${each.charCodeAt(0)};`);
  const objects = paths.map((path) => `<Object><Key>${escaped(objectAt(path).key)}</Key></Object>`);
  const body = Buffer.from(`<?xml version="1.0" encoding="UTF-8"?><Delete>${objects.join("")}</Delete>`);
  const { text } = await send({
    method: "POST",
    urlPath: `/${objectAt(paths[0]!).bucket}`,
    query: { delete: "" },
    headers: {
      "content-type": "application/xml",
      "content-md5": createHash("md5").update(body).digest("base64"),
    },
    body,
  });
  const root = xmlRoot(text, "DeleteResult");
  if (!root) throw new IncompleteAnswer("the answer did not confirm the deletes");
  return new Set(xmlChildren(root, "Deleted").map((each) => xmlText(each, "Key")));
}
