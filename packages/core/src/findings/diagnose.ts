import type { Inventory } from "../scan/inventory.ts";
import type { Finding } from "./finding.ts";

/** Why the table is as big as it is. Pure. */
export function diagnose(inventory: Inventory): Finding[] {
  return inventory.leases
    .filter(({ lapsed }) => lapsed)
    .map(({ id, kind, owner }) => ({
      code: "lapsed-lease",
      message: `The ${kind} lease ${id}${owner ? ` of ${owner}` : ""} lapsed: its holder is taken for dead.`,
      advice: "Find out why the holder stopped. The next collection removes the lease.",
    }));
}
