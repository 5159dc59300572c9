import { collect, scan, type BytesByState, type Finding } from "@lancegc/core";
import { adjustPolicy, presetPolicy, type PolicyFlags } from "@lancegc/policies";
import { readBack, type Contents, type DemoTable, type Engine } from "@lancegc/workloads";

/** Each pass accepts one more assumption than the one before. */
export const PASSES: readonly { flags: string; policy: PolicyFlags; frees: string }[] = [
  { flags: "", policy: {}, frees: "stranded files, which its ledger shows were committed" },
  { flags: "--retain 0s", policy: { retain: "0s" }, frees: "history, if nothing reads an old version" },
  {
    flags: "--retain 0s --single-writer",
    policy: { retain: "0s", singleWriter: true },
    frees: "lost commits, if nothing else is writing",
  },
];

export interface Explained extends DemoTable {
  bytes: BytesByState;
  findings: Finding[];
  contents: Contents;
}

export interface Collected extends Explained {
  /** One for each of `PASSES`. */
  passes: { flags: string; freedBytes: number }[];
  bytesAfter: BytesByState;
  /** Whether the engine read and found exactly the rows that it did before. */
  intact: boolean;
}

export async function explain(lancedb: Engine, table: DemoTable, signal: AbortSignal): Promise<Explained> {
  const { bytes, findings } = await scan(table.uri, { signal });
  return { ...table, bytes, findings, contents: await readBack(lancedb, table.uri) };
}

export async function collectAndCheck(
  lancedb: Engine,
  table: Explained,
  signal: AbortSignal,
): Promise<Collected> {
  const passes: Collected["passes"] = [];
  for (const { flags, policy } of PASSES) {
    const { rules } = adjustPolicy(presetPolicy("default"), policy);
    // Nobody else knows of this folder, so there is nobody to give a grace to.
    const { freed } = await collect(table.uri, { rules, grace: 0, signal });
    passes.push({ flags, freedBytes: freed.bytes });
  }
  const bytesAfter = (await scan(table.uri, { signal })).bytes;
  const intact = JSON.stringify(await readBack(lancedb, table.uri)) === JSON.stringify(table.contents);
  return { ...table, passes, bytesAfter, intact };
}
