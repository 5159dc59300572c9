import { mkdtemp, realpath, rm } from "node:fs/promises";
import { rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Runs `work` in a new temporary folder, which goes when it ends, or when the process exits before that. */
export async function withScratch<T>(work: (directory: string) => Promise<T>): Promise<T> {
  const directory = await realpath(await mkdtemp(join(tmpdir(), "lancegc-")));
  const options = { recursive: true, force: true, maxRetries: 5 };
  const removeNow = (): void => rmSync(directory, options);
  process.once("exit", removeNow);
  try {
    return await work(directory);
  } finally {
    await rm(directory, options);
    process.off("exit", removeNow);
  }
}
