import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";
import { open } from "node:fs/promises";
import { StoreError } from "../errors.ts";
import type { LocalCalls } from "./local-calls.ts";
import { unlessAbsent } from "./local-errors.ts";
import type { ReadOptions } from "./store.ts";

/** Without O_NONBLOCK, opening a named pipe would wait for ever. */
const FLAGS = constants.O_RDONLY | constants.O_NONBLOCK;
/** A longer read is worth another thread's time. */
const MAX_DIRECT_BYTES = 1024 ** 2;

export async function readLocal(
  calls: LocalCalls,
  path: string,
  options: ReadOptions,
): Promise<Uint8Array | undefined> {
  options.signal?.throwIfAborted();
  const bytes = await unlessAbsent(
    calls.run(
      () => readDirectly(path, options),
      () => readPooled(path, options),
    ),
  );
  return bytes === "long" ? unlessAbsent(readPooled(path, options)) : bytes;
}

function roomFor(path: string, size: number, { maxBytes, scratch }: ReadOptions): Uint8Array {
  if (size > maxBytes)
    throw new StoreError("too-large", `${path} has ${size} bytes; the limit is ${maxBytes}.`);
  return scratch && scratch.length >= size ? scratch : Buffer.allocUnsafeSlow(size);
}

function readDirectly(path: string, options: ReadOptions): Uint8Array | "long" {
  const descriptor = openSync(path, FLAGS);
  try {
    const { size } = fstatSync(descriptor);
    if (size > MAX_DIRECT_BYTES) return "long";
    const bytes = roomFor(path, size, options);
    let length = 0;
    for (let read = -1; length < size && read !== 0; length += read) {
      read = readSync(descriptor, bytes, length, size - length, length);
    }
    return bytes.subarray(0, length);
  } finally {
    closeSync(descriptor);
  }
}

async function readPooled(path: string, options: ReadOptions): Promise<Uint8Array> {
  const file = await open(path, FLAGS);
  try {
    const { size } = await file.stat();
    const bytes = roomFor(path, size, options);
    let length = 0;
    for (let read = -1; length < size && read !== 0; length += read) {
      read = (await file.read(bytes, length, size - length, length)).bytesRead;
    }
    return bytes.subarray(0, length);
  } finally {
    await file.close();
  }
}
