import type { Store } from "@lancegc/core";
import type { LostFiles, Sighting } from "./journal.ts";

const LANCE_FILE = /^(?:(?:data|_deletions|_transactions)\/[^/]+$|_indices\/[^/]+(?=\/|$))/;
const STAGING_FILE = /\/\.tmp|#\d+$/;

interface Suspect {
  bytes: number;
  passesSurvived: number;
  present: boolean;
}

/**
 * Finds the files of lost commits without lancegc's decoder, planner or report. Names are random, so a
 * file was committed exactly if its name occurs somewhere in the bytes of some manifest.
 */
export class Witness {
  readonly #store: Store;
  readonly #root: string;
  readonly #seenVersions = new Set<number>();
  /** Those read at this look and the one before: a commit can land on either side of a listing. */
  #recentManifests: Buffer[] = [];
  readonly #committed = new Set<string>();
  readonly #suspects = new Map<string, Suspect>();

  constructor(store: Store, root: string) {
    this.#store = store;
    this.#root = root;
  }

  /** Call before the first pass, and after each. */
  async look(): Promise<Sighting> {
    const entries = await this.#store.list(this.#root);
    const { versions, fresh } = await this.#readNewManifests();
    const manifests = [...this.#recentManifests, ...fresh];
    this.#recentManifests = fresh;

    const sizes = new Map<string, number>();
    for (const { path, sizeBytes } of entries) {
      const unit = LANCE_FILE.exec(path)?.[0];
      if (unit && !this.#committed.has(unit)) sizes.set(unit, (sizes.get(unit) ?? 0) + sizeBytes);
    }
    for (const [unit, suspect] of this.#suspects) {
      suspect.present = sizes.has(unit);
      if (!suspect.present && STAGING_FILE.test(unit)) this.#suspects.delete(unit);
    }
    for (const [unit, bytes] of sizes) {
      const name = asInManifest(unit);
      if (manifests.some((manifest) => manifest.includes(name))) {
        this.#committed.add(unit);
        this.#suspects.delete(unit);
      } else {
        const passesSurvived = (this.#suspects.get(unit)?.passesSurvived ?? -1) + 1;
        this.#suspects.set(unit, { bytes, passesSurvived, present: true });
      }
    }

    const suspects = [...this.#suspects];
    const most = (list: typeof suspects): number =>
      list.reduce((highest, [, { passesSurvived }]) => Math.max(highest, passesSurvived), 0);
    const latestVersion = Math.max(...versions);
    return {
      lost: total(suspects),
      left: total(suspects.filter(([, { present }]) => present)),
      mostPassesSurvived: {
        file: most(suspects.filter(([unit]) => !isIndex(unit))),
        index: most(suspects.filter(([unit]) => isIndex(unit))),
      },
      tableBytes: entries.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0),
      latestVersion,
      versionCount: versions.length,
      unseenVersionCount: latestVersion - this.#seenVersions.size,
    };
  }

  async #readNewManifests(): Promise<{ versions: number[]; fresh: Buffer[] }> {
    const versions: number[] = [];
    const fresh: Buffer[] = [];
    for (const { name } of await this.#store.children(`${this.#root}/_versions`)) {
      if (!/^\d{20}\.manifest$/.test(name)) continue;
      const version = Number(2n ** 64n - 1n - BigInt(name.slice(0, 20)));
      versions.push(version);
      if (this.#seenVersions.has(version)) continue;
      const bytes = await this.#store.read(`${this.#root}/_versions/${name}`, { maxBytes: 2 ** 30 });
      if (!bytes) continue;
      this.#seenVersions.add(version);
      fresh.push(Buffer.from(bytes));
    }
    return { versions, fresh };
  }
}

const isIndex = (unit: string): boolean => unit.startsWith("_indices/");

function total(suspects: [string, Suspect][]): LostFiles {
  const indexCount = suspects.filter(([unit]) => isIndex(unit)).length;
  const bytes = suspects.reduce((sum, [, suspect]) => sum + suspect.bytes, 0);
  return { fileCount: suspects.length - indexCount, indexCount, bytes };
}

/** An index is named by the 16 bytes of its UUID, and a deletion file by its random id as a varint. */
function asInManifest(unit: string): Buffer {
  const name = unit.slice(unit.indexOf("/") + 1);
  if (/^_indices\/[0-9a-f-]{36}$/.test(unit)) return Buffer.from(name.replaceAll("-", ""), "hex");
  const id = /^_deletions\/\d+-\d+-(\d+)\.\w+$/.exec(unit)?.[1];
  if (id === undefined) return Buffer.from(name);
  const bytes: number[] = [];
  let rest = BigInt(id);
  for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
  return Buffer.from([...bytes, Number(rest)]);
}
