import type { IncomingMessage } from "node:http";
import { GetObjectCommand } from "@aws-sdk/client-s3";
import { StoreError, type Store } from "@lancegc/core";
import type { Connection } from "./connection.ts";
import { failureOf, IncompleteAnswer } from "./failure.ts";
import { statObject } from "./listing.ts";
import { objectAt } from "./location.ts";

/** Only S3's own word counts. A proxy's bare 404 would make a tag or a lease look deleted. */
export function unlessNoSuchKey(error: unknown): undefined {
  if (failureOf(error).code !== "NoSuchKey") throw error;
  return undefined;
}

type ReadOptions = Parameters<Store["read"]>[1];
type Read = Promise<{ bytes: Uint8Array; isVersioned: boolean } | undefined>;

export async function readObject(connection: Connection, path: string, options: ReadOptions): Read {
  try {
    return await get(connection, path, options);
  } catch (error) {
    // To a role that may not list the whole bucket, AWS can deny a key instead of admitting that it is absent.
    if (!isDenial(error)) throw error;
    const exists = await statObject(connection, path, options.signal).catch((another: unknown) => {
      throw isDenial(another) ? error : another;
    });
    if (exists) throw error;
    return undefined;
  }
}

const isDenial = (error: unknown): boolean =>
  error instanceof StoreError && error.code === "permission-denied";

function get(connection: Connection, path: string, { maxBytes, scratch, signal }: ReadOptions): Read {
  return connection.run(
    "read",
    path,
    async ({ client, options }) => {
      const output = await client.send(new GetObjectCommand(objectAt(path)), options).catch(unlessNoSuchKey);
      if (!output) return undefined;
      const { ContentLength: size, ETag, VersionId = "null", $metadata } = output;
      const body = output.Body as IncomingMessage;
      try {
        if (size === undefined || !ETag || $metadata.httpStatusCode !== 200)
          throw new IncompleteAnswer("the answer was not a whole object");
        if (size > maxBytes)
          throw new StoreError("too-large", `${path} has ${size} bytes; the limit is ${maxBytes}.`);
        const bytes = scratch && scratch.length >= size ? scratch : Buffer.allocUnsafeSlow(size);
        let length = 0;
        for await (const chunk of body as AsyncIterable<Buffer>) {
          bytes.set(chunk, length);
          length += chunk.length;
        }
        if (length !== size) throw new IncompleteAnswer(`only ${length} of ${size} bytes came`);
        return { bytes: bytes.subarray(0, size), isVersioned: VersionId !== "null" };
      } catch (error) {
        body.destroy();
        throw error;
      }
    },
    signal,
  );
}
