import { rmSync } from "node:fs";
import type { Table } from "@lancedb/lancedb";
import { backdate, filesOnDisk, lance13, openTable } from "@lancegc/testing";

/** The text of each row by its id. */
export type Rows = ReadonlyMap<number, string>;

/** Main or a branch, of the first table or of a clone: the rows that each of its versions must have. */
export interface Line {
  uri: string;
  branch: string | null;
  versions: Map<number, Rows>;
  fork?: { line: Line; version: number };
}

const latestOf = ({ versions }: Line): number => Math.max(...versions.keys());
const rootOf = ({ uri, branch }: Line): string => (branch === null ? uri : `${uri}/tree/${branch}`);

export function pick<T>(items: Iterable<T>, n: number): T | undefined {
  const all = [...items];
  return all[n % all.length];
}

/** Through a new connection, so that no cache answers for the disk. */
export async function open({ uri, branch }: Pick<Line, "uri" | "branch">, version?: number): Promise<Table> {
  const table = await openTable(uri);
  if (branch !== null) return (await table.branches()).checkout(branch, version);
  if (version !== undefined) await table.checkout(version);
  return table;
}

/** Does each step on the real engine, and works out for itself what the rows must then be. */
export class World {
  readonly lines: Line[] = [];
  readonly tags = new Map<string, { line: Line; version: number }>();
  readonly #database: string;
  #count = 0;

  constructor(database: string) {
    this.#database = database;
  }

  async create(storageOptions: Record<string, string>): Promise<void> {
    const rows = this.#newRows();
    await (await lance13.connect(this.#database)).createTable("t", records(rows), { storageOptions });
    this.lines.push({ uri: `${this.#database}/t.lance`, branch: null, versions: new Map([[1, rows]]) });
  }

  #newRows(ids = [0, 1, 2, 3].map(() => ++this.#count)): Rows {
    return new Map(ids.map((id) => [id, `common word${++this.#count}`]));
  }

  /** Every version that `write` commits has the rows that `change` gives. */
  async #commit(line: Line, write: (table: Table) => Promise<unknown>, change = (rows: Rows): Rows => rows) {
    const before = latestOf(line);
    const rows = change(line.versions.get(before)!);
    await write(await open(line));
    const after = await (await open(line)).version();
    for (let version = before + 1; version <= after; version++) line.versions.set(version, rows);
  }

  append(line: Line) {
    const added = this.#newRows();
    return this.#commit(
      line,
      (table) => table.add(records(added)),
      (rows) => new Map([...rows, ...added]),
    );
  }

  overwrite(line: Line) {
    const rows = this.#newRows();
    return this.#commit(
      line,
      (table) => table.add(records(rows), { mode: "overwrite" }),
      () => rows,
    );
  }

  delete(line: Line, n: number) {
    const ids = [...line.versions.get(latestOf(line))!.keys()];
    const id = ids.length > 1 ? pick(ids, n)! : -1;
    const without = (rows: Rows) => new Map([...rows].filter(([each]) => each !== id));
    return this.#commit(line, (table) => table.delete(`id = ${id}`), without);
  }

  upsert(line: Line, n: number) {
    const merged = this.#newRows([pick(line.versions.get(latestOf(line))!.keys(), n)!, ++this.#count]);
    const merge = (table: Table) =>
      table.mergeInsert("id").whenMatchedUpdateAll().whenNotMatchedInsertAll().execute(records(merged));
    return this.#commit(line, merge, (rows) => new Map([...rows, ...merged]));
  }

  buildIndex(line: Line, n: number) {
    return this.#commit(line, (table) =>
      n % 2 === 0 ? table.createIndex("id") : table.createIndex("text", { config: lance13.Index.fts() }),
    );
  }

  dropIndex(line: Line, n: number) {
    return this.#commit(line, async (table) => {
      const index = pick(await table.listIndices(), n);
      if (index) await table.dropIndex(index.name);
    });
  }

  async compact(line: Line) {
    await this.#dropInheritedIndexes(line);
    await this.#commit(line, (table) => table.optimize());
  }

  /** Lance 13 breaks such an index by itself when it compacts: the new copy keeps the parent's base. */
  #dropInheritedIndexes(line: Line) {
    return this.#commit(line, async (table) => {
      for (const { name } of line === this.lines[0] ? [] : await table.listIndices())
        await table.dropIndex(name);
    });
  }

  restore(line: Line, n: number) {
    const version = pick(line.versions.keys(), n)!;
    const restore = async (table: Table) => (await table.checkout(version), table.restore());
    return this.#commit(line, restore, () => line.versions.get(version)!);
  }

  /** A writer that dies before its manifest appears. */
  async crash(line: Line, n: number) {
    const before = filesOnDisk(rootOf(line));
    const table = await open(line);
    await (n % 2 === 0 ? table.createIndex("id") : table.update({ values: { text: "never committed" } }));
    for (const path of filesOnDisk(rootOf(line)).keys())
      if (path.endsWith(".manifest") && !before.has(path)) rmSync(`${rootOf(line)}/${path}`);
  }

  /** A compaction that a delete overtakes. */
  async conflict(line: Line, n: number) {
    await this.#dropInheritedIndexes(line);
    await this.append(line);
    const loser = await open(line);
    await this.delete(line, n);
    await this.#commit(line, () => loser.optimize().catch(unless(/conflict/)));
  }

  async tag(line: Line, n: number) {
    const [name, version] = [`tag${++this.#count}`, pick(line.versions.keys(), n)!];
    await (await (await open(line)).tags()).create(name, version);
    this.tags.set(name, { line, version });
  }

  async untag(_: Line, n: number) {
    const [name, tag] = pick(this.tags, n) ?? [];
    if (!name || !tag) return;
    await (await (await open(tag.line)).tags()).delete(name);
    this.tags.delete(name);
  }

  async branch(line: Line, n: number) {
    const [branch, version] = [`branch${++this.#count}`, pick(line.versions.keys(), n)!];
    await (await (await openTable(line.uri)).branches()).create(branch, line.branch ?? undefined, version);
    const versions = new Map([[version, line.versions.get(version)!]]);
    this.lines.push({ uri: line.uri, branch, versions, fork: { line, version } });
  }

  async dropBranch(_: Line, n: number) {
    const needed = [...this.tags.values(), ...this.lines.flatMap(({ fork }) => fork ?? [])];
    const line = pick(
      this.lines.filter((each) => each.branch && !needed.some(({ line }) => line === each)),
      n,
    );
    if (!line?.branch) return;
    await (await (await openTable(line.uri)).branches()).delete(line.branch);
    this.lines.splice(this.lines.indexOf(line), 1);
  }

  async clone(line: Line, n: number) {
    if (line.branch !== null) return;
    const [name, sourceVersion] = [`clone${++this.#count}`, pick(line.versions.keys(), n)!];
    await (await lance13.connect(this.#database)).cloneTable(name, line.uri, { sourceVersion });
    const versions = new Map([[sourceVersion, line.versions.get(sourceVersion)!]]);
    this.lines.push({ uri: `${this.#database}/${name}.lance`, branch: null, versions });
  }

  /** Another cleaner removes the oldest manifest, and leaves its files. */
  async strand(line: Line) {
    const version = [...line.versions.keys()].slice(0, -1).find((each) => !this.isPinned(line, each));
    if (version === undefined) return;
    for (const number of [version, 2n ** 64n - 1n - BigInt(version)])
      rmSync(`${rootOf(line)}/_versions/${number}.manifest`, { force: true });
    line.versions.delete(version);
  }

  isPinned(line: Line, version: number): boolean {
    const pins = [...this.tags.values(), ...this.lines.flatMap(({ fork }) => fork ?? [])];
    return pins.some((pin) => pin.line === line && pin.version === version);
  }

  /** Only on a table with no branch or clone, which Lance's own cleanup can destroy by itself. */
  async nativeCleanup(line: Line, n: number) {
    if (this.lines.length > 1) return;
    // As after a copy that kept no times. Lance then removes the manifests and strands their data files.
    if (n % 3 > 0) backdate(line.uri, 0);
    await this.#commit(line, (table) =>
      table.optimize({ cleanupOlderThan: new Date() }).catch(unless(/tagged/)),
    );
    const listed = new Set((await (await open(line)).listVersions()).map(({ version }) => version));
    for (const version of line.versions.keys()) if (!listed.has(version)) line.versions.delete(version);
  }
}

const records = (rows: Rows) => [...rows].map(([id, text]) => ({ id, text }));

const unless = (expected: RegExp) => (error: unknown) => {
  if (!expected.test(String(error))) throw error;
};
