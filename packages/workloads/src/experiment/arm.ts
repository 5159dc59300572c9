import type { Table } from "@lancedb/lancedb";
import { collect, parseDuration, type Duration, type Rule } from "@lancegc/core";
import { cleanUpNatively } from "../lance-calls.ts";
import type { Clock } from "./clock.ts";

/** A way to clean up. With neither `rules` nor `native` nothing is; with both, lancegc goes first. */
export interface Arm {
  name: string;
  rules?: readonly Rule[];
  native?: { window: Duration; deleteUnverified?: boolean };
}

export async function cleanUp(
  { rules, native }: Arm,
  { table, uri, clock, signal }: { table: Table; uri: string; clock: Clock; signal?: AbortSignal },
): Promise<void> {
  // The workload waits for its cleanup, so there is nobody to give a grace to.
  if (rules) await collect(uri, { rules: rules.map((rule) => clock.adapt(rule)), grace: 0, signal });
  if (native) {
    await cleanUpNatively(table, () => clock.cutoffMs(parseDuration(native.window)), native.deleteUnverified);
  }
}
