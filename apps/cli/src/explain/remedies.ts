import { plan, type Inventory } from "@lancegc/core";
import { adjustPolicy, type Policy, type PolicyFlags } from "@lancegc/policies";
import type { DeadState, Outlook } from "./outlook.ts";

/** A flag that frees bytes which the policy keeps for now. */
export interface Remedy {
  flag: string;
  state: DeadState;
  /** Beyond what the policy frees without it. */
  bytes: number;
  assumption: string;
}

interface Candidate {
  flag: string;
  state: DeadState;
  flags: PolicyFlags;
  /** Bolder than the one before it, so only worth naming if it frees more. */
  bolder?: true;
}

// Leases are tried without their minimum age, which only delays them by seconds.
const CANDIDATES: Candidate[] = [
  { flag: "--retain 1d", state: "history", flags: { retain: "1d" } },
  { flag: "--retain 1h", state: "history", flags: { retain: "1h" }, bolder: true },
  { flag: "--retain 0s", state: "history", flags: { retain: "0s" }, bolder: true },
  { flag: "--ledger", state: "stranded", flags: { ledger: true } },
  { flag: "--leases indexes", state: "unverified", flags: { leases: "indexes", leaseMinAge: "0s" } },
  { flag: "--leases all", state: "unverified", flags: { leases: "all", leaseMinAge: "0s" }, bolder: true },
  { flag: "--single-writer", state: "unverified", flags: { singleWriter: true } },
  { flag: "--unverified-age 1h", state: "unverified", flags: { unverifiedAge: "1h" } },
];

/** Each figure comes from a real plan with that flag, so vetoes and pins count. */
export function remediesFor(inventory: Inventory, policy: Policy, outlook: Outlook): Remedy[] {
  const remedies: Remedy[] = [];
  const keptBytes = (state: DeadState): number => bytesIn([...outlook.later, ...outlook.held], state);
  let best = 0;
  for (const { flag, state, flags, bolder } of CANDIDATES) {
    if (!bolder) best = 0;
    if (best === keptBytes(state)) continue;
    const covers = policy.spec.rules.flatMap((spec) =>
      spec.rule === "writerLeases" ? (spec.covers ?? "all") : [],
    );
    if (flags.leases && (covers.includes("all") || covers.includes(flags.leases))) continue;

    const { rules } = adjustPolicy(policy, flags);
    const files = inventory.files.filter((file) => file.state === state);
    const versions = state === "history" ? inventory.versions : [];
    const freed = plan({ ...inventory, files, versions, emptyDirectories: [] }, { rules }).reclaimable.bytes;
    const bytes = freed - bytesIn(outlook.released, state);
    const changed = rules.find((rule) => !policy.rules.includes(rule));
    if (bytes <= best || !changed) continue;
    best = bytes;
    const delay = flags.leases ? " Files go once they are 30s old." : "";
    remedies.push({ flag, state, bytes, assumption: changed.assumption + delay });
  }
  return remedies;
}

const bytesIn = (groups: { state: DeadState; bytes: number }[], state: DeadState): number =>
  groups.reduce((sum, group) => sum + (group.state === state ? group.bytes : 0), 0);
