import { FragmentDiff, type FragmentList } from "./fragment-list.ts";
import { OPERATIONS, Unknowns } from "./known-format.ts";
import { decodeIndexSection, transactionReference, type Fragment, type Reference } from "./references.ts";
import { Fields, MalformedError } from "./wire.ts";

export const MAX_MANIFEST_BYTES = 1024 ** 3;
const FOOTER_BYTES = 16;
/** The year 9999: later times cannot be shown, and no working clock gives them. */
const MAX_TIMESTAMP_MS = 253_402_300_800_000;

export interface Base {
  id: number;
  /** As its creator typed it: absolute, a URL, or relative to a working directory that nobody recorded. */
  path: string;
  isTableRoot: boolean;
}

/** What a manifest says besides the files that it names. */
export interface ManifestSummary {
  version: number;
  committedAtMs?: number;
  operation?: string;
  readVersion?: number;
  fragmentCount: number;
  physicalRowCount: number;
  bases?: Base[];
  config?: Record<string, string>;
}

export interface DecodedManifest {
  summary: ManifestSummary;
  unknown: Unknowns["first"];
  fragmentList: FragmentList;
  /** What it names outside its fragments. */
  references: Reference[];
  /** The difference from the previous manifest. A reference can be in both, and more than once. */
  added: Reference[];
  removed: Reference[];
}

/**
 * Decodes a manifest file, reusing what it shares with `previous`, whose bytes must still be intact.
 * Throws `MalformedError`. Time and memory are linear in the length of `bytes`.
 */
export function decodeManifest(bytes: Buffer, previous?: DecodedManifest): DecodedManifest {
  const diff = new FragmentDiff(bytes, previous?.fragmentList);
  const unknowns = new Unknowns();
  const summary: ManifestSummary = { version: 0, fragmentCount: 0, physicalRowCount: 0 };
  const references = decodeFields(bytes, summary, diff, unknowns);

  if (previous && JSON.stringify(summary.bases) !== JSON.stringify(previous.summary.bases)) {
    // The same fragment bytes name other files once a base id means another place.
    return { ...decodeManifest(bytes), removed: allReferences(previous) };
  }
  const fragmentList = diff.finish();
  const added = [...referencesOf(diff.added), ...references];
  for (const { baseId } of added) {
    if (baseId !== undefined && !summary.bases?.some((base) => base.id === baseId)) {
      throw new MalformedError(`a file has the base ${baseId}, which is not defined`);
    }
  }
  summary.fragmentCount = fragmentList.fragments.length;
  summary.physicalRowCount =
    (previous?.summary.physicalRowCount ?? 0) + rowsOf(diff.added) - rowsOf(diff.removed);
  const suspects = previous?.unknown ? fragmentList.fragments : diff.added;
  const unknown = unknowns.first ?? suspects.find((fragment) => fragment.unknown)?.unknown;
  const removed = [...referencesOf(diff.removed), ...(previous?.references ?? [])];
  return { summary, unknown, fragmentList, references, added, removed };
}

export function allReferences(manifest: DecodedManifest): Reference[] {
  return [...referencesOf(manifest.fragmentList.fragments), ...manifest.references];
}

const referencesOf = (fragments: Fragment[]): Reference[] => fragments.flatMap((each) => each.references);
const rowsOf = (fragments: Fragment[]): number =>
  fragments.reduce((sum, each) => sum + each.physicalRowCount, 0);

function decodeFields(
  bytes: Buffer,
  summary: ManifestSummary,
  diff: FragmentDiff,
  unknowns: Unknowns,
): Reference[] {
  let indexOffset: number | undefined;
  let transactionOffset: number | undefined;
  let transactionFile = "";
  const fields = manifestBlock(bytes);
  while (fields.next()) {
    const { number } = fields;
    if (number === 2) diff.take(fields);
    else if (number === 3) summary.version = fields.uint();
    else if (number === 6) indexOffset = fields.uint();
    else if (number === 7) summary.committedAtMs = decodeTimestamp(fields.message());
    else if (number === 9 || number === 10) unknowns.checkFlags(fields.bigint());
    else if (number === 12) transactionFile = fields.text();
    else if (number === 16) decodeConfigEntry(fields.message(), (summary.config ??= {}));
    else if (number === 18) (summary.bases ??= []).push(decodeBase(fields.message(), unknowns));
    else if (number === 21) transactionOffset = fields.uint();
    else unknowns.checkField("Manifest", number);
  }
  // An offset of 0 is valid, and usual.
  if (transactionOffset !== undefined) decodeTransaction(blockAt(bytes, transactionOffset), summary);
  const indexes = indexOffset === undefined ? [] : decodeIndexSection(blockAt(bytes, indexOffset), unknowns);
  // Lance writes them from a hash map, in a new order each time.
  summary.bases?.sort((a, b) => a.id - b.id);
  return transactionFile === "" ? indexes : [...indexes, transactionReference(transactionFile)];
}

function manifestBlock(bytes: Buffer): Fields {
  const footer = bytes.length - FOOTER_BYTES;
  if (footer < 4 || bytes.toString("latin1", bytes.length - 4) !== "LANC") {
    throw new MalformedError("it is cut off, or is not a manifest (no LANC footer)");
  }
  const [major, minor] = [bytes.readUInt16LE(footer + 8), bytes.readUInt16LE(footer + 10)];
  if (major !== 0 || minor > 2)
    throw new MalformedError(`its footer has the unknown version ${major}.${minor}`);
  const block = blockAt(bytes, Number(bytes.readBigUInt64LE(footer)));
  if (block.end !== footer) throw new MalformedError("its length does not match its footer");
  return block;
}

/** A block is a 32-bit length and that many bytes of protobuf. */
function blockAt(bytes: Buffer, offset: number): Fields {
  const limit = bytes.length - FOOTER_BYTES;
  const end = offset + 4 <= limit ? offset + 4 + bytes.readUInt32LE(offset) : Infinity;
  if (end > limit) throw new MalformedError(`the section at byte ${offset} overruns the file`);
  return new Fields(bytes, offset + 4, end);
}

function decodeTimestamp(fields: Fields): number | undefined {
  let ms = 0;
  while (fields.next()) {
    if (fields.number === 1) ms += fields.uint() * 1000;
    else if (fields.number === 2) ms += Math.floor(fields.uint() / 1e6);
  }
  if (ms >= MAX_TIMESTAMP_MS) throw new MalformedError("its timestamp is out of range");
  return ms === 0 ? undefined : ms;
}

/** Only Lance's own keys are kept: an application's may be large, or secret. */
function decodeConfigEntry(fields: Fields, config: Record<string, string>): void {
  let key = "";
  while (fields.next()) {
    if (fields.number === 1) key = fields.text();
    else if (fields.number === 2 && key.startsWith("lance.")) config[key] = fields.text();
  }
}

function decodeBase(fields: Fields, unknowns: Unknowns): Base {
  const base: Base = { id: 0, path: "", isTableRoot: false };
  while (fields.next()) {
    if (fields.number === 1) base.id = fields.uint();
    else if (fields.number === 3) base.isTableRoot = fields.uint() !== 0;
    else if (fields.number === 4) base.path = fields.text();
    else unknowns.checkField("BasePath", fields.number);
  }
  return base;
}

function decodeTransaction(fields: Fields, summary: ManifestSummary): void {
  summary.readVersion = 0;
  while (fields.next()) {
    if (fields.number === 1) summary.readVersion = fields.uint();
    else summary.operation = OPERATIONS[fields.number] ?? summary.operation;
  }
}
