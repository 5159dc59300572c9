import type * as lancedb from "@lancedb/lancedb";
import { LancegcError, UsageError } from "@lancegc/core";

/** A LanceDB module. Lance 8's is typed as Lance 13's, of which it has all that the workloads use. */
export type Engine = typeof lancedb;
export type LanceVersion = 8 | 13;

const PACKAGES = {
  8: { install: "lancedb-0.31@npm:@lancedb/lancedb@0.31.0", load: () => import("lancedb-0.31") },
  13: { install: "@lancedb/lancedb@0.40.0", load: () => import("@lancedb/lancedb") },
};

/** Loads LanceDB's native code, which nothing else in this package does. */
export async function loadEngine(version: LanceVersion = 13): Promise<Engine> {
  if (!Object.hasOwn(PACKAGES, version)) {
    throw new UsageError(`There is no engine for Lance ${String(version)}. Use 8 or 13.`);
  }
  const { install, load } = PACKAGES[version];
  // Read once, as the binary loads. Lance warns of every lost commit, and here they are lost on purpose.
  process.env.LANCEDB_LOG ??= "off";
  try {
    return (await load()) as unknown as Engine;
  } catch (error) {
    const cause = (error instanceof Error ? error.message : String(error)).split("\n")[0];
    throw new LancegcError(
      "engine-unavailable",
      `This needs the Lance ${version} engine, which could not be loaded. Install it beside lancegc with "npm install ${install}". The cause: ${cause}`,
      { cause: error },
    );
  }
}
