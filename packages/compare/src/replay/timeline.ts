import type { Inventory, TableFile, TableVersion } from "@lancegc/core";

/** The versions of one branch, oldest first. A detached version is a line of its own. */
export interface Line {
  branch: string | null;
  /** False if no rule is ever asked about its versions. */
  judged: boolean;
  commits: Commit[];
  /** The index from which no version is missing. */
  unbrokenFrom: number;
}

export interface Commit {
  kind: "commit";
  /** The manifest's timestamp, unless that would put it before its predecessor or after the scan. */
  atMs: number;
  line: Line;
  index: number;
  version: TableVersion;
  /** Whether the version that it followed still exists, so that its changes can be told. */
  followsKnown: boolean;
  /** The version that this commit, the first of a branch, forks from. */
  forks?: Commit;
  pinnedFromStart: boolean;
  /** The files that it names and its predecessor does not, and the other way round. */
  added: Write[];
  dropped: Write[];
}

/** A file, from when it appears. */
export interface Write {
  kind: "write";
  atMs: number;
  file: TableFile;
  /** The runs of commits that name it, in the order of the lines. Inclusive. */
  spans: { line: Line; first: number; last: number }[];
}

export interface Timeline {
  /** Main first. */
  lines: Line[];
  /** In order of time. A file comes before the commit that names it. */
  events: (Commit | Write)[];
  /** The first commit of main's unbroken run. Before it, too much is missing to replay. */
  start: Commit;
  /** Files dated later than the commit that names them, as after a copy. */
  redatedFileCount: number;
}

/** Object stores round times to seconds, and their clocks are not the writers'. */
const CLOCK_SLACK_MS = 2000;

/** Rebuilds when each version was committed and each file written, from what survives of them. */
export function buildTimeline(inventory: Inventory): Timeline {
  const { lines, commits } = buildLines(inventory);
  const main = lines[0]!;
  const start = main.commits[main.unbrokenFrom]!;
  let redatedFileCount = 0;

  const writes = inventory.files.map((file): Write => {
    const write: Write = { kind: "write", atMs: 0, file, spans: spansOf(file, commits) };
    let first: Commit | undefined;
    for (const span of write.spans) {
      const commit = span.line.commits[span.first]!;
      commit.added.push(write);
      span.line.commits[span.last + 1]?.dropped.push(write);
      if (!first || commit.atMs < first.atMs) first = commit;
    }
    if (first && file.kind !== "manifest" && file.modifiedMs > first.atMs + CLOCK_SLACK_MS)
      redatedFileCount++;
    write.atMs = Math.min(appearsAtMs(file, first, start), inventory.scannedAtMs);
    return write;
  });
  // The sort is stable, which keeps writes before commits and commits in their order.
  const events = [...writes, ...lines.flatMap((line) => line.commits)].sort((a, b) => a.atMs - b.atMs);
  return { lines, events, start, redatedFileCount };
}

function appearsAtMs(
  { kind, state, modifiedMs }: TableFile,
  first: Commit | undefined,
  start: Commit,
): number {
  const writtenMs = Math.floor(modifiedMs);
  // A stranded file was named by a version older than any that is left. The hint is rewritten by each commit.
  if (!first) return state === "stranded" || state === "live" ? Math.min(writtenMs, start.atMs) : writtenMs;
  // A version that is gone may have named it earlier, so its age at this commit is no slow write.
  const namedEarlier = !first.followsKnown || first.version.operation === "restore";
  return kind === "manifest" || namedEarlier ? first.atMs : Math.min(writtenMs, first.atMs);
}

/** `commits` lines up with the inventory's versions. */
function buildLines({ versions, scannedAtMs }: Inventory): { lines: Line[]; commits: Commit[] } {
  const lines: Line[] = [];
  const open = new Map<string | null, Line>();
  for (const { branch, role } of versions) {
    if (role === "latest") open.set(branch, { branch, judged: true, commits: [], unbrokenFrom: 0 });
  }
  lines.push(...open.values());

  const commits = versions.map((version): Commit => {
    let line = version.role === "detached" ? undefined : open.get(version.branch);
    if (!line) lines.push((line = { branch: version.branch, judged: false, commits: [], unbrokenFrom: 0 }));
    if (version.role === "latest") open.delete(version.branch);
    const previous = line.commits.at(-1);
    const commit: Commit = {
      kind: "commit",
      atMs: Math.min(Math.max(version.committedAtMs, previous?.atMs ?? -Infinity), scannedAtMs),
      line,
      index: line.commits.length,
      version,
      followsKnown: previous
        ? version.version - previous.version.version <= 1
        : version.version === 1 || version.operation === "clone",
      // A read lease is a pin of this moment only.
      pinnedFromStart: !line.judged || version.pins.some(({ kind }) => kind === "tag"),
      added: [],
      dropped: [],
    };
    if (!commit.followsKnown) line.unbrokenFrom = commit.index;
    line.commits.push(commit);
    return commit;
  });

  for (const commit of commits) {
    for (const { kind, name } of commit.version.pins) {
      if (kind !== "fork") continue;
      // A branch's first version has the number of its fork point. Without it, the time of the fork is unknown.
      const first = lines.find(({ branch, judged }) => judged && branch === name)?.commits[0];
      if (first?.version.version !== commit.version.version) commit.pinnedFromStart = true;
      else Object.assign(first, { forks: commit, followsKnown: true });
    }
  }
  return { lines, commits };
}

/** A range of positions can run on from the end of one line into the next. */
function spansOf({ namedBy }: TableFile, commits: Commit[]): Write["spans"] {
  const spans: Write["spans"] = [];
  for (let i = 0; i < namedBy.length; i += 2) {
    for (let position = namedBy[i]!; position <= namedBy[i + 1]!;) {
      const { line, index } = commits[position]!;
      const length = Math.min(namedBy[i + 1]! - position + 1, line.commits.length - index);
      spans.push({ line, first: index, last: index + length - 1 });
      position += length;
    }
  }
  return spans;
}
