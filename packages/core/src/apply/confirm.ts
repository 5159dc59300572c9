import { OWN_DIRECTORY } from "../format/layout.ts";
import { isHeldWriteLease } from "../leases/lease-file.ts";
import { forEachPaced } from "../pacing.ts";
import type { Amount, PlannedFile } from "../plan/plan-format.ts";
import type { Inventory, TableFile } from "../scan/inventory.ts";
import { unitsOf } from "../scan/classify.ts";
import { highestIn } from "../scan/ranges.ts";
import { warn, type Pass } from "./pass.ts";
import { isRetiredBy } from "./retire.ts";

/** How long Lance itself takes an unnamed file for a write in flight. */
const IN_FLIGHT_MS = 7 * 86_400_000;

export interface Confirmed {
  files: TableFile[];
  emptyDirectories: TableFile[];
  /** Retired manifests. They go last, as until then they are the evidence against the files. */
  manifests: TableFile[];
  /** What the plan released, and stays. */
  withheld: Amount;
}

/** What is left of the plan after a scan that began when the grace was over. */
export async function confirm(
  pass: Pass,
  inventory: Inventory,
  leases: "none-held" | "drained" | "timed-out",
): Promise<Confirmed> {
  const { plan } = pass;
  const planned = new Map<string, PlannedFile>();
  for (const list of [plan.files, plan.emptyDirectories])
    await forEachPaced(list, (file) => planned.set(file.path, file));

  const finished = inventory.versions.map((version) => {
    if (version.role !== "retired" || version.pins.length > 0) return false;
    const overdue = (version.deadlineMs ?? Infinity) <= inventory.scannedAtMs;
    return isRetiredBy(pass, version) || (overdue && planned.get(version.path)?.verdict === "delete");
  });
  const mostAlive = highestIn(finished.map((isFinished) => Number(!isFinished)));

  const write = firstWriteSeen(pass, inventory, planned, leases !== "none-held");
  const holds = { "leases-drained": leases !== "timed-out", "no-writes-observed": write === undefined };
  const mayGo = (file: TableFile): boolean => {
    const choice = planned.get(file.path);
    if (choice?.verdict !== "delete") return false;
    if (file.state === "live" || file.state === "pinned" || file.state === "foreign") return false;
    const holder = mostAlive(file.namedBy);
    if (holder !== undefined && !finished[holder]) return false;
    if (file.sizeBytes !== choice.sizeBytes || file.modifiedMs !== choice.modifiedMs) return false;
    // A lease that is still held disproves "no write takes this long", so a short age does not apply.
    const mayBeInFlight =
      file.state === "unverified" && inventory.scannedAtMs - file.modifiedMs < IN_FLIGHT_MS;
    if (leases === "timed-out" && mayBeInFlight && !choice.conditions) return false;
    if (!choice.conditions || choice.conditions.some((condition) => holds[condition])) return true;
    if (choice.conditions.includes("no-writes-observed")) {
      warn(
        pass,
        "writes-observed",
        `Single-writer mode withdrew and kept the unverified files, because a write was observed: ${write}.`,
      );
    }
    return false;
  };

  const units = unitsOf(inventory);
  const keptUnits = new Set<string>();
  const candidates = async (list: TableFile[]): Promise<TableFile[]> => {
    const going: TableFile[] = [];
    await forEachPaced(list, (file) => {
      if (file.kind === "manifest") return;
      if (mayGo(file)) going.push(file);
      else if (units.has(file.unit ?? file.path)) keptUnits.add(file.unit ?? file.path);
    });
    return going;
  };
  const [files, emptyDirectories] = [
    await candidates(inventory.files),
    await candidates(inventory.emptyDirectories),
  ];
  // An index directory, or a data file with its sidecars, goes whole or not at all.
  const whole = (file: TableFile): boolean => !keptUnits.has(file.unit ?? file.path);
  const going = files.filter(whole);
  // `going` is in the inventory's order.
  let next = 0;
  const withheld = inventory.files.filter((file) => {
    if (file === going[next]) {
      next++;
      return false;
    }
    return planned.get(file.path)?.verdict === "delete" && !file.path.startsWith(`${OWN_DIRECTORY}/`);
  });
  return {
    files: going,
    withheld: { fileCount: withheld.length, bytes: withheld.reduce((sum, file) => sum + file.sizeBytes, 0) },
    emptyDirectories: emptyDirectories.filter(whole),
    manifests: inventory.files.filter(({ kind, namedBy }) => kind === "manifest" && finished[namedBy[0]!]),
  };
}

/** A tripwire, not a proof: a writer that has touched no file since the plan's scan goes unseen. */
function firstWriteSeen(
  { plan }: Pass,
  inventory: Inventory,
  planned: Map<string, PlannedFile>,
  waitedForLease: boolean,
): string | undefined {
  if (plan.sawWriteLease || waitedForLease || inventory.leases.some(isHeldWriteLease))
    return "a write lease was held";
  const isNew = ({ path, sizeBytes, modifiedMs, kind }: TableFile): boolean => {
    if (path.startsWith(`${OWN_DIRECTORY}/`)) return false;
    const before = planned.get(path);
    // On an object store, a manifest that was put back has a new time.
    return before?.sizeBytes !== sizeBytes || (kind !== "manifest" && before.modifiedMs !== modifiedMs);
  };
  const file = inventory.files.find(isNew) ?? inventory.emptyDirectories.find(isNew);
  return file && `${file.path} is new or has changed`;
}
