import { createHash } from "node:crypto";
import { CopyObjectCommand, PutObjectCommand, type CopyObjectCommandInput } from "@aws-sdk/client-s3";
import { StoreError, type Store, type StoreTarget } from "@lancegc/core";
import type { Attempt, Connection } from "./connection.ts";
import { deleteObject } from "./deleting.ts";
import { failureOf, IncompleteAnswer } from "./failure.ts";
import { statObject } from "./listing.ts";
import { objectAt } from "./location.ts";
import { readObject } from "./reading.ts";

const MAX_MOVED_BYTES = 2 * 1024 ** 3 - 1;
const RENEWAL_ROUNDS = 3;

async function put({ client }: Attempt, path: string, bytes: Uint8Array, IfNoneMatch?: "*"): Promise<void> {
  const ContentMD5 = createHash("md5").update(bytes).digest("base64");
  const { ETag } = await client.send(
    new PutObjectCommand({ ...objectAt(path), Body: bytes, ContentMD5, IfNoneMatch }),
  );
  if (!ETag) throw new IncompleteAnswer("the answer did not confirm the write");
}

async function copy(
  { client }: Attempt,
  from: string,
  to: string,
  settings: Partial<CopyObjectCommandInput>,
): Promise<"copied" | "missing" | "changed"> {
  const { Bucket, Key } = objectAt(from);
  const CopySource = [Bucket, ...Key.split("/")].map(encodeURIComponent).join("/");
  try {
    const output = await client.send(new CopyObjectCommand({ ...objectAt(to), CopySource, ...settings }));
    // S3 sends its status before it has copied anything.
    if (!output.CopyObjectResult?.ETag) throw new IncompleteAnswer("the answer did not confirm the copy");
    return "copied";
  } catch (error) {
    const { code } = failureOf(error);
    if (code === "NoSuchKey") return "missing";
    if (code === "PreconditionFailed") return "changed";
    throw error;
  }
}

export function writeObject(connection: Connection, path: string, bytes: Uint8Array): Promise<void> {
  return connection.run("write", path, (attempt) => put(attempt, path, bytes));
}

/**
 * Copies the object onto itself, which fails if it is gone. A conditional put would not do: MinIO ignores
 * If-Match when the key is absent, and brings the lease back. The copy carries If-Match for AWS, where a
 * delete can land between the copy's read and its write.
 */
export async function touchObject(connection: Connection, path: string): Promise<boolean> {
  for (let round = 0; round < RENEWAL_ROUNDS; round++) {
    const entry = await statObject(connection, path);
    if (!entry) return false;
    const outcome = await connection.run("renew", path, (attempt) =>
      copy(attempt, path, path, { MetadataDirective: "REPLACE", IfMatch: entry.etag }).catch(
        (error: unknown) => {
          if (failureOf(error).status !== 501) throw error;
          return copy(attempt, path, path, { MetadataDirective: "REPLACE" });
        },
      ),
    );
    // Under KMS encryption every copy changes the ETag, so a repeat can trip over its own first attempt.
    if (outcome !== "changed") return outcome === "copied";
  }
  throw new StoreError("storage-failed", `Cannot renew ${path}: it keeps changing.`);
}

export async function moveObject(
  connection: Connection,
  from: StoreTarget,
  to: string,
): ReturnType<Store["move"]> {
  const CopySourceIfUnmodifiedSince = from.modifiedMs === undefined ? undefined : new Date(from.modifiedMs);
  const outcome = await connection.run("move", from.path, (attempt) =>
    copy(attempt, from.path, to, { CopySourceIfUnmodifiedSince }),
  );
  if (outcome !== "copied") return outcome;
  await deleteObject(connection, from.path);
  return "moved";
}

/** Reads and puts, as Lance commits: MinIO ignores If-None-Match on a copy. */
export async function moveObjectIfAbsent(
  connection: Connection,
  from: string,
  to: string,
): ReturnType<Store["moveIfAbsent"]> {
  const read = async (path: string) =>
    (await readObject(connection, path, { maxBytes: MAX_MOVED_BYTES }))?.bytes;
  const bytes = await read(from);
  if (!bytes) return "missing";
  const outcome = await connection.run("write", to, async (attempt) => {
    try {
      await put(attempt, to, bytes, "*");
      return "written";
    } catch (error) {
      if (failureOf(error).code !== "PreconditionFailed") throw error;
      return attempt.isRepeat ? "unsure" : "exists";
    }
  });
  if (outcome === "exists") return "exists";
  if (outcome === "unsure") {
    // What is in the way may be the work of the attempt whose answer was lost.
    const there = await read(to);
    if (!there || Buffer.compare(there, bytes) !== 0) return "exists";
  }
  await deleteObject(connection, from);
  return "moved";
}
