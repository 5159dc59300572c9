import { setTimeout } from "node:timers/promises";
import { StoreError, type Store, type StoreTarget } from "@lancegc/core";
import { IncompleteAnswer, withEtag } from "@lancegc/core/internal-object-store";
import type { Connection } from "./connection.ts";
import { deleteBlob } from "./deleting.ts";
import { COPY_SIZE } from "./entries.ts";
import { hasCode, isAbsence, ServiceError } from "./failure.ts";
import { readBlob, statBlob } from "./reading.ts";
import { uploadBlob } from "./writing.ts";

const MAX_MOVED_BYTES = 2 * 1024 ** 3 - 1;
const LONGEST_COPY_MS = 10 * 60_000;

/** Copies within an account, and returns only when all the bytes are there. `unable`: it may not read the source. */
async function copy(
  connection: Connection,
  { path, etag }: StoreTarget,
  to: string,
  sizeBytes?: number,
): Promise<"copied" | "missing" | "changed" | "unable"> {
  const started = await connection.run("write", to, async (attempt, blob) => {
    const headers = {
      "x-ms-copy-source": attempt.urlOf(connection.blobAt(path)),
      "x-ms-source-if-match": etag,
      [`x-ms-meta-${COPY_SIZE}`]: sizeBytes?.toString(),
    };
    try {
      const status = (await attempt.perform({ method: "PUT", blob, headers }))["x-ms-copy-status"];
      if (status === "success" || status === "pending") return status;
      throw new IncompleteAnswer("the answer did not confirm the copy");
    } catch (error) {
      // Begun by an earlier attempt, or by a run that was killed.
      if (hasCode(error, "PendingCopyOperation")) return "pending";
      if (hasCode(error, "SourceConditionNotMet", "ConditionNotMet")) return "changed";
      const status = hasCode(error, "CannotVerifyCopySource") && (error as ServiceError).status;
      if (status === 412) return "changed";
      if (status === 404 || isAbsence(error)) return "missing";
      throw error;
    }
  });
  // Azure also calls a source missing that the copy may not read.
  if (started === "missing" && (await statBlob(connection, path))) return "unable";
  if (started === "pending") await awaitCopy(connection, to);
  return started === "pending" || started === "success" ? "copied" : started;
}

/** Until Azure has finished in the background, the destination is an empty blob. One that stays so is removed. */
async function awaitCopy(connection: Connection, to: string): Promise<void> {
  const deadlineMs = performance.now() + LONGEST_COPY_MS;
  for (let pauseMs = 100; ; pauseMs = Math.min(pauseMs * 2, 5000)) {
    await setTimeout(pauseMs);
    const headers = await connection.run("write", to, (attempt, blob) =>
      attempt.perform({ method: "HEAD", blob }),
    );
    const status = headers["x-ms-copy-status"];
    if (status === "success") return;
    if (status === "pending" && performance.now() < deadlineMs) continue;
    // Azure deletes no blob that is being copied to.
    const abort = {
      method: "PUT",
      query: { comp: "copy", copyid: String(headers["x-ms-copy-id"]) },
      headers: { "x-ms-copy-action": "abort" },
    };
    if (status === "pending")
      await connection.run("write", to, (attempt, blob) => attempt.perform({ ...abort, blob }));
    // Without a status, somebody else has written the blob since.
    if (status !== undefined) await deleteBlob(connection, { path: to });
    throw new StoreError("storage-failed", `Cannot write ${to}: Azure did not finish the copy.`);
  }
}

export async function copyBlob(
  connection: Connection,
  from: string,
  to: string,
  sizeBytes: number,
): ReturnType<NonNullable<Store["copy"]>> {
  // Another account takes no key or token as leave to read the source.
  if (connection.blobAt(from).account.name !== connection.blobAt(to).account.name) return "unable";
  const status = await copy(connection, { path: from }, to, sizeBytes);
  return status === "copied" ? "created" : status === "missing" ? status : "unable";
}

export async function moveBlob(
  connection: Connection,
  from: StoreTarget,
  to: string,
): ReturnType<Store["move"]> {
  const source = await withEtag(from, (path) => statBlob(connection, path));
  if (typeof source === "string") return source;
  const copied = await copy(connection, source, to);
  if (copied === "unable")
    throw new StoreError("storage-failed", `Cannot move ${from.path}: Azure could not read it for the copy.`);
  if (copied !== "copied") return copied;
  if ((await deleteBlob(connection, source)) !== "changed") return "moved";
  // The copy must not be put back one day in place of the file that has replaced its source.
  await deleteBlob(connection, { path: to });
  return "changed";
}

/** Reads and puts, as Lance commits: a copy can show an empty blob before it has its bytes. */
export async function moveBlobIfAbsent(
  connection: Connection,
  from: string,
  to: string,
): ReturnType<Store["moveIfAbsent"]> {
  const source = await readBlob(connection, from, { maxBytes: MAX_MOVED_BYTES });
  if (!source) return "missing";
  if ((await uploadBlob(connection, to, [source.bytes])) === "exists") return "exists";
  await deleteBlob(connection, { path: from });
  return "moved";
}
