import { createHash, randomBytes } from "node:crypto";
import { wholeOrParts } from "@lancegc/core/internal-object-store";
import { pMapIterable } from "p-map";
import type { Call, Connection } from "./connection.ts";
import { hasCode } from "./failure.ts";
import { unlessAbsent } from "./reading.ts";

const BLOCKS_AT_ONCE = 4;
/** Tells a write whose answer was lost from another writer's, also if that has the same bytes. */
const WRITE_ID = "x-ms-meta-lancegcwrite";

type Put = Pick<Call, "query" | "headers" | "body">;

const checked = (body: Uint8Array, put: Put): Put => ({
  ...put,
  body,
  headers: { ...put.headers, "content-md5": createHash("md5").update(body).digest("base64") },
});

const wholeBlob = (bytes: Uint8Array): Put => checked(bytes, { headers: { "x-ms-blob-type": "BlockBlob" } });

async function put(connection: Connection, path: string, call: Put): Promise<void> {
  await connection.run("write", path, (attempt, blob) => attempt.perform({ ...call, method: "PUT", blob }));
}

export const writeBlob = (connection: Connection, path: string, bytes: Uint8Array): Promise<void> =>
  put(connection, path, wholeBlob(bytes));

/** Setting metadata gives a blob a new time, and fails if it is gone. */
export function touchBlob(connection: Connection, path: string): Promise<boolean> {
  return connection.run("renew", path, async (attempt, blob) => {
    const call = { method: "PUT", blob, query: { comp: "metadata" } };
    return (await attempt.perform(call).catch(unlessAbsent)) !== undefined;
  });
}

/** One conditional put, or blocks and a conditional commit. Azure drops blocks that are not committed in a week. */
export async function uploadBlob(
  connection: Connection,
  path: string,
  content: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
): Promise<"created" | "exists"> {
  const parts = await wholeOrParts(content);
  if (Buffer.isBuffer(parts)) return putIfAbsent(connection, path, wholeBlob(parts));

  const putBlock = async (bytes: Buffer): Promise<string> => {
    // Random, as two uploads to one name share their blocks.
    const blockid = randomBytes(18).toString("base64");
    await put(connection, path, checked(bytes, { query: { comp: "block", blockid } }));
    return `<Uncommitted>${blockid}</Uncommitted>`;
  };
  let blocks = "";
  for await (const block of pMapIterable(parts, putBlock, { concurrency: BLOCKS_AT_ONCE })) blocks += block;
  const list = Buffer.from(`<?xml version="1.0" encoding="utf-8"?><BlockList>${blocks}</BlockList>`);
  return putIfAbsent(connection, path, { query: { comp: "blocklist" }, body: list });
}

function putIfAbsent(connection: Connection, path: string, call: Put): Promise<"created" | "exists"> {
  const id = randomBytes(16).toString("hex");
  const headers = { ...call.headers, "if-none-match": "*", [WRITE_ID]: id };
  return connection.run("write", path, async (attempt, blob) => {
    try {
      await attempt.perform({ ...call, method: "PUT", blob, headers });
      return "created";
    } catch (error) {
      // Azure answers 409 to a put that has lost, and 412 to some. Any commit also discards the waiting blocks.
      const isTaken = hasCode(error, "BlobAlreadyExists", "ConditionNotMet");
      if (isTaken && !attempt.mayHaveActed) return "exists";
      if (!isTaken && !hasCode(error, "InvalidBlockList")) throw error;
      const there = await attempt.perform({ method: "HEAD", blob }).catch(unlessAbsent);
      if (!there) throw error;
      return there[WRITE_ID] === id ? "created" : "exists";
    }
  });
}
