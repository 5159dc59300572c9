import { createHash } from "node:crypto";
import { CopyObjectCommand, PutObjectCommand, type CopyObjectCommandInput } from "@aws-sdk/client-s3";
import { StoreError, type Store, type StoreTarget } from "@lancegc/core";
import { IncompleteAnswer, withEtag } from "@lancegc/core/internal-object-store";
import type { Attempt, Connection } from "./connection.ts";
import { deleteObject } from "./deleting.ts";
import { failureOf, isUnsupported } from "./failure.ts";
import { isDirectoryBucket, objectAt } from "./location.ts";
import { statObject, statWithin } from "./looking.ts";
import { readObject } from "./reading.ts";

const MAX_MOVED_BYTES = 2 * 1024 ** 3 - 1;
/** What S3 copies in one request. */
const MAX_COPIED_BYTES = 5e9;
const RENEWAL_ROUNDS = 3;

/** A directory bucket takes none. */
export const checksumFor = (path: string, bytes: Uint8Array): string | undefined =>
  isDirectoryBucket(objectAt(path).Bucket) ? undefined : createHash("md5").update(bytes).digest("base64");

async function put({ client }: Attempt, path: string, bytes: Uint8Array, IfNoneMatch?: "*"): Promise<void> {
  const { ETag } = await client.send(
    new PutObjectCommand({
      ...objectAt(path),
      Body: bytes,
      ContentMD5: checksumFor(path, bytes),
      IfNoneMatch,
    }),
  );
  if (!ETag) throw new IncompleteAnswer("the answer did not confirm the write");
}

type Copy = { status: "copied"; etag: string } | { status: "missing" | "changed" };

async function copy(
  connection: Connection,
  { client }: Attempt,
  from: string,
  to: string,
  settings: Partial<CopyObjectCommandInput>,
): Promise<Copy> {
  const { Bucket, Key } = objectAt(from);
  const CopySource = [connection.nameOf(Bucket), ...Key.split("/")].map(encodeURIComponent).join("/");
  try {
    const output = await client.send(new CopyObjectCommand({ ...objectAt(to), CopySource, ...settings }));
    // S3 sends its status before it has copied anything.
    if (!output.CopyObjectResult?.ETag) throw new IncompleteAnswer("the answer did not confirm the copy");
    return { status: "copied", etag: output.CopyObjectResult.ETag };
  } catch (error) {
    const { code } = failureOf(error);
    if (code === "NoSuchKey") return { status: "missing" };
    if (code === "PreconditionFailed") return { status: "changed" };
    throw error;
  }
}

/** Not every server honours a condition on the destination, so none is sent. */
export async function copyObject(
  connection: Connection,
  from: string,
  to: string,
  sizeBytes: number,
): ReturnType<NonNullable<Store["copy"]>> {
  if (sizeBytes > MAX_COPIED_BYTES) return "unable";
  // The request goes to the bucket of the path that is given here.
  const { status } = await connection.run("write", to, async (attempt) => {
    try {
      return await copy(connection, attempt, from, to, {});
    } catch (error) {
      // Servers and policies decline a copy between buckets in many ways.
      const mayBeDeclined =
        objectAt(from).Bucket !== objectAt(to).Bucket && failureOf(error).kind === "lasting";
      if (mayBeDeclined || isUnsupported(error)) return { status: "unable" } as const;
      throw error;
    }
  });
  return status === "copied" ? "created" : status === "missing" ? status : "unable";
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
    const { status } = await connection.run("renew", path, (attempt) =>
      copy(connection, attempt, path, path, { MetadataDirective: "REPLACE", IfMatch: entry.etag }).catch(
        (error: unknown) => {
          if (!isUnsupported(error)) throw error;
          return copy(connection, attempt, path, path, { MetadataDirective: "REPLACE" });
        },
      ),
    );
    // Under KMS encryption every copy changes the ETag, so a repeat can trip over its own first attempt.
    if (status !== "changed") return status === "copied";
  }
  throw new StoreError("storage-failed", `Cannot renew ${path}: it keeps changing.`);
}

export async function moveObject(
  connection: Connection,
  from: StoreTarget,
  to: string,
): ReturnType<Store["move"]> {
  const source = await withEtag(from, (path) => statObject(connection, path));
  if (typeof source === "string") return source;
  const copied = await connection.run("move", from.path, (attempt) =>
    copyIfUnchanged(connection, attempt, source, to),
  );
  if (copied.status !== "copied") return copied.status;
  // A copy with another ETag is encrypted, or was made by a server that ignored the condition.
  const status = await deleteObject(connection, source, { wasJustSeen: copied.etag === source.etag });
  if (status !== "changed") return "moved";
  // The copy must not be put back one day in place of the file that has replaced its source.
  await deleteObject(connection, { path: to });
  return "changed";
}

async function copyIfUnchanged(
  connection: Connection,
  attempt: Attempt,
  { path, etag }: StoreTarget,
  to: string,
): Promise<Copy> {
  try {
    const copied = await copy(connection, attempt, path, to, { CopySourceIfMatch: etag });
    if (copied.status !== "changed") return copied;
  } catch (error) {
    if (etag === undefined || !isUnsupported(error)) throw error;
  }
  // A server that mishandles the condition would otherwise keep every version for ever, without a word.
  const entry = await statWithin(connection, attempt, path);
  if (entry?.etag !== etag) return { status: entry ? "changed" : "missing" };
  return copy(connection, attempt, path, to, {});
}

/** Reads and puts, as Lance commits: MinIO ignores If-None-Match on a copy. */
export async function moveObjectIfAbsent(
  connection: Connection,
  from: string,
  to: string,
): ReturnType<Store["moveIfAbsent"]> {
  const bytes = await readWhole(connection, from);
  if (!bytes) return "missing";
  if ((await putIfAbsent(connection, to, bytes)) === "exists") return "exists";
  await deleteObject(connection, { path: from });
  return "moved";
}

const readWhole = async (connection: Connection, path: string): Promise<Uint8Array | undefined> =>
  (await readObject(connection, path, { maxBytes: MAX_MOVED_BYTES }))?.bytes;

export async function putIfAbsent(
  connection: Connection,
  path: string,
  bytes: Uint8Array,
): Promise<"created" | "exists"> {
  const outcome = await connection.run("write", path, async (attempt) => {
    try {
      await put(attempt, path, bytes, "*");
      return "created" as const;
    } catch (error) {
      if (failureOf(error).code !== "PreconditionFailed") throw error;
      return attempt.isRepeat ? undefined : ("exists" as const);
    }
  });
  if (outcome) return outcome;
  // What is in the way may be the work of the attempt whose answer was lost.
  const there = await readWhole(connection, path);
  return there && Buffer.compare(there, bytes) === 0 ? "created" : "exists";
}
