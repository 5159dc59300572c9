import type { Commit, Line, Write } from "./timeline.ts";

/** The versions that one branch has at a moment of a replay: an unbroken run, and pinned ones below it. */
export class PastLine {
  readonly line: Line;
  /** The run's ends, as indexes into the line's commits. */
  oldest = 0;
  latest = -1;
  /** The `history` files by the last version that names them, and their total size. */
  readonly lastNamedBy = new Map<number, Set<Write>>();
  historyBytes = 0;
  #pinned: number[];

  constructor(line: Line) {
    this.line = line;
    this.#pinned = line.commits.filter(({ pinnedFromStart }) => pinnedFromStart).map(({ index }) => index);
  }

  pin(index: number): void {
    this.#pinned = [...new Set([...this.#pinned, index])].sort((a, b) => a - b);
  }

  /** Whether a committed version from `first` to `last` is pinned. */
  hasPin(first: number, last = first): boolean {
    let [low, high] = [0, this.#pinned.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#pinned[middle]! < first) low = middle + 1;
      else high = middle;
    }
    return (this.#pinned[low] ?? Infinity) <= Math.min(last, this.latest);
  }

  /** The oldest versions that exist, up to and including the one after the first `count` unpinned ones. */
  oldestVersions(count: number): Commit[] {
    const { commits } = this.line;
    const found = this.#pinned.filter((index) => index < this.oldest).map((index) => commits[index]!);
    for (let index = this.oldest, left = count; index <= this.latest; index++) {
      found.push(commits[index]!);
      if (left === 0) break;
      if (!this.hasPin(index)) left--;
    }
    return found;
  }

  addHistory(write: Write, index: number): void {
    const writes = this.lastNamedBy.get(index) ?? new Set();
    this.lastNamedBy.set(index, writes.add(write));
    this.historyBytes += write.file.sizeBytes;
  }

  removeHistory(write: Write, index: number): void {
    this.lastNamedBy.get(index)?.delete(write);
    this.historyBytes -= write.file.sizeBytes;
  }
}
