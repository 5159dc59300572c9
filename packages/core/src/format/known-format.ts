// What this release knows of the Lance format (0.5 to 13). Anything else may name files in a way
// that it cannot follow, and refuses the table. Raise the scan cache's format with any change here.

const upTo = (last: number, ...more: number[]): ReadonlySet<number> =>
  new Set([...Array.from({ length: last }, (_, index) => index + 1), ...more]);

/** Field numbers, for each message that can name files. */
const KNOWN_FIELDS = {
  // 22, the fragment tree, moves the fragments out of the manifest.
  Manifest: upTo(21),
  // 11, overlays, has no released writer to check against.
  DataFragment: upTo(10, 12, 13, 14),
  DataFile: upTo(7),
  DeletionFile: upTo(4, 7),
  ExternalFile: upTo(3),
  IndexSection: upTo(1),
  IndexMetadata: upTo(11),
  IndexFile: upTo(2),
  BasePath: upTo(4),
};

/** Bits 0 to 5, 7, 8 and 10: those that Lance 13 accepts without an "unstable" switch. */
const KNOWN_FLAGS = 0b101_1011_1111n;

/** Collects the first thing in a manifest that this release does not know. */
export class Unknowns {
  first: { code: "unknown-field" | "unknown-flag"; what: string } | undefined;

  checkField(message: keyof typeof KNOWN_FIELDS, number: number): void {
    if (!KNOWN_FIELDS[message].has(number)) {
      this.first ??= { code: "unknown-field", what: `unknown field ${number} in ${message}` };
    }
  }

  checkFlags(flags: bigint): void {
    const unknown = flags & ~KNOWN_FLAGS;
    // A flag explains the fields that come with it, so it is the better thing to report.
    if (unknown !== 0n) this.first = { code: "unknown-flag", what: `unknown feature flag ${unknown}` };
  }
}

/** The Transaction field that holds each operation. */
export const OPERATIONS: Readonly<Record<number, string>> = {
  100: "append",
  101: "delete",
  102: "overwrite",
  103: "create-index",
  104: "rewrite",
  105: "merge",
  106: "restore",
  107: "reserve-fragments",
  108: "update",
  109: "project",
  110: "update-config",
  111: "data-replacement",
  112: "update-mem-wal",
  113: "clone",
  114: "update-bases",
};
