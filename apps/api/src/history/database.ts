import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { DatabaseSync, SQLInputValue, StatementSync } from "node:sqlite";
import { LancegcError, UsageError } from "@lancegc/core";
import { ApiError, messageOf } from "../api-error.ts";
import { MIGRATIONS } from "./migrations.ts";

/** "LGCH" */
const APPLICATION_ID = 0x4c_47_43_48;
const SQLITE_BUSY = 5;

/** The history database of one data directory, which it holds for this server alone. */
export class Database {
  /** Why the last write failed, until one succeeds. */
  writeProblem: string | undefined;
  readonly #lock: DatabaseSync;
  readonly #db: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();

  constructor(directory: string, migrations = MIGRATIONS) {
    const sqlite = process.getBuiltinModule?.("node:sqlite");
    if (!sqlite)
      throw new UsageError(`The server needs Node 22.13 or later, and this is ${process.version}.`);
    const path = join(directory, "history.db");
    const opened: DatabaseSync[] = [];
    try {
      mkdirSync(directory, { recursive: true, mode: 0o700 });
      opened.push((this.#lock = new sqlite.DatabaseSync(join(directory, "lock"))));
      // The system drops this lock with the process, however that ends.
      this.#lock.exec("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
      opened.push((this.#db = new sqlite.DatabaseSync(path)));
      this.#migrate(path, migrations);
    } catch (error) {
      for (const each of opened) each.close();
      if (error instanceof LancegcError) throw error;
      if ((error as { errcode?: number }).errcode === SQLITE_BUSY && opened.length === 1) {
        const message = `Another lancegc server is using ${directory}. Stop it, or give this one another --data-dir.`;
        throw new ApiError("data-dir-in-use", message);
      }
      const remedy =
        opened.length < 2 ? "Choose another --data-dir." : "To start a new history, move that file away.";
      throw new ApiError("history-unusable", `Cannot open ${path}: ${messageOf(error)}. ${remedy}`);
    }
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#prepared(sql).all(...values) as Row[];
  }

  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.#prepared(sql).get(...values) as Row | undefined;
  }

  run(sql: string, ...values: SQLInputValue[]): void {
    this.#prepared(sql).run(...values);
  }

  /** One transaction. A failure is only noted: on a full disk, collecting matters more than its record. */
  write(change: () => void): void {
    try {
      this.#transact(change);
      this.writeProblem = undefined;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ERR_SQLITE_ERROR") throw error;
      this.writeProblem = messageOf(error);
    }
  }

  /** Returns some of the pages that deleted rows have left to the file system. */
  shrink(): void {
    this.write(() => this.#db.exec("PRAGMA incremental_vacuum(500)"));
  }

  close(): void {
    this.#db.close();
    this.#lock.close();
  }

  #prepared(sql: string): StatementSync {
    const statement = this.#statements.get(sql) ?? this.#db.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  #transact(change: () => void): void {
    this.#db.exec("BEGIN IMMEDIATE");
    try {
      change();
      this.#db.exec("COMMIT");
    } catch (error) {
      try {
        this.#db.exec("ROLLBACK");
      } catch {
        // After a full disk SQLite has already done so.
      }
      throw error;
    }
  }

  #migrate(path: string, migrations: readonly string[]): void {
    const { format, owner, objectCount } = this.get<Record<"format" | "owner" | "objectCount", number>>(
      `SELECT user_version AS format, application_id AS owner, (SELECT count(*) FROM sqlite_schema) AS objectCount
       FROM pragma_user_version, pragma_application_id`,
    )!;
    if (objectCount > 0 && owner !== APPLICATION_ID)
      throw new UsageError(`${path} is another program's database. Choose another --data-dir.`);
    if (format > migrations.length) {
      throw new UsageError(
        `${path} has format ${format}, from a newer lancegc. This one reads ${migrations.length}. Upgrade, or choose another --data-dir.`,
      );
    }
    if (objectCount === 0) this.#db.exec("PRAGMA auto_vacuum = INCREMENTAL");
    this.#db.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;
      PRAGMA journal_size_limit = 8000000; PRAGMA busy_timeout = 100; PRAGMA temp_store = MEMORY`);
    for (let next = format; next < migrations.length; next++) {
      this.#transact(() => {
        this.#db.exec(migrations[next]!);
        this.#db.exec(`PRAGMA user_version = ${next + 1}; PRAGMA application_id = ${APPLICATION_ID}`);
      });
    }
  }
}
