import { scan, type BytesByState } from "@lancegc/core";

export interface Footprint {
  bytes: BytesByState;
  /** History, stranded and unverified bytes, and the parts of them that are indexes and data. */
  deadBytes: number;
  deadIndexBytes: number;
  deadDataBytes: number;
}

export async function measure(uri: string, signal?: AbortSignal): Promise<Footprint> {
  const { bytes, files } = await scan(uri, { signal });
  const footprint = { bytes, deadBytes: 0, deadIndexBytes: 0, deadDataBytes: 0 };
  for (const { state, kind, sizeBytes } of files) {
    if (state !== "history" && state !== "stranded" && state !== "unverified") continue;
    footprint.deadBytes += sizeBytes;
    if (kind === "index") footprint.deadIndexBytes += sizeBytes;
    if (kind === "data") footprint.deadDataBytes += sizeBytes;
  }
  return footprint;
}
