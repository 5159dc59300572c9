import { createHash } from "node:crypto";
import { DeleteObjectCommand, DeleteObjectsCommand } from "@aws-sdk/client-s3";
import type { DeleteOutcome, StoreTarget } from "@lancegc/core";
import type { Connection } from "./connection.ts";
import { asCode, IncompleteAnswer, isWorthRetrying } from "./failure.ts";
import { isDotSegment, objectAt } from "./location.ts";
import { unlessNoSuchKey } from "./reading.ts";

export const DELETE_BATCH_SIZE = 1000;

/** XML cannot carry these, or may trim them off and so name another key. */
const UNFIT_FOR_XML = /[\p{Cc}\u2028\ufffe\uffff]|^\s|\s$/u;

type Outcomes = Map<string, DeleteOutcome>;

export async function deleteObject(connection: Connection, path: string): Promise<void> {
  await connection.run("delete", path, ({ client }) =>
    client.send(new DeleteObjectCommand(objectAt(path))).catch(unlessNoSuchKey),
  );
}

/** S3 reports a key that was absent as deleted, and a batch cannot be made to depend on times. */
export async function deleteObjects(
  connection: Connection,
  targets: readonly StoreTarget[],
): Promise<DeleteOutcome[]> {
  const outcomes: Outcomes = new Map();
  const batches: string[][] = [];
  const filling = new Map<string, string[]>();
  for (const path of new Set(targets.map((target) => target.path))) {
    const { Bucket, Key } = objectAt(path);
    if (Key === "" || Key.split("/").some(isDotSegment)) {
      outcomes.set(path, failed(path, "a server could take that name for another"));
    } else if (UNFIT_FOR_XML.test(Key)) {
      batches.push([path]);
    } else {
      let batch = filling.get(Bucket);
      if (!batch || batch.length === DELETE_BATCH_SIZE) {
        filling.set(Bucket, (batch = []));
        batches.push(batch);
      }
      batch.push(path);
    }
  }

  const run = async (paths: string[]): Promise<void> => {
    try {
      if (paths.length > 1) return await deleteBatch(connection, paths, outcomes);
      await deleteObject(connection, paths[0]!);
      outcomes.set(paths[0]!, { status: "deleted" });
    } catch (error) {
      const outcome = { status: "failed", message: (error as Error).message } as const;
      for (const path of paths) if (!outcomes.has(path)) outcomes.set(path, outcome);
    }
  };
  await Promise.all(batches.map(run));
  return targets.map(({ path }) => outcomes.get(path)!);
}

/** A batch succeeds even when its keys fail. A key counts as deleted only if the answer says so. */
function deleteBatch(connection: Connection, paths: string[], outcomes: Outcomes): Promise<void> {
  const { Bucket } = objectAt(paths[0]!);
  const open = new Map(paths.map((path) => [objectAt(path).Key, path]));
  const settle = (key: string, outcome: (path: string) => DeleteOutcome): void => {
    const path = open.get(key);
    if (path !== undefined) outcomes.set(path, outcome(path));
    open.delete(key);
  };
  return connection.run("delete from", `s3://${Bucket}`, async ({ client }) => {
    const { Deleted = [], Errors = [] } = await client.send(batchCommand(Bucket, [...open.keys()]));
    let passing: string | undefined;
    for (const { Key = "", Code } of Errors) {
      const code = asCode(Code) ?? "unknown error";
      if (isWorthRetrying(code)) passing = code;
      else if (code === "NoSuchKey") settle(Key, () => ({ status: "missing" }));
      else settle(Key, (path) => failed(path, code === "AccessDenied" ? "permission denied" : code));
    }
    for (const { Key = "" } of Deleted) settle(Key, () => ({ status: "deleted" }));
    if (open.size === 0) return;
    const why = passing ? `the server failed on this key (${passing})` : "the answer left this key out";
    throw Object.assign(new IncompleteAnswer(why), { Code: passing });
  });
}

/** The SDK would send a CRC32, which servers from before 2025 reject. Every server takes Content-MD5. */
function batchCommand(Bucket: string, keys: string[]): DeleteObjectsCommand {
  const command = new DeleteObjectsCommand({ Bucket, Delete: { Objects: keys.map((Key) => ({ Key })) } });
  command.middlewareStack.add(
    (next) => (args) => {
      const { headers, body } = args.request as { headers: Record<string, string>; body: string };
      for (const name of Object.keys(headers))
        if (/^x-amz-(?:sdk-)?checksum-/i.test(name)) delete headers[name];
      headers["content-md5"] = createHash("md5").update(body).digest("base64");
      return next(args);
    },
    { step: "build", priority: "low" },
  );
  return command;
}

const failed = (path: string, why: string): DeleteOutcome => ({
  status: "failed",
  message: `Cannot delete ${path}: ${why}.`,
});
