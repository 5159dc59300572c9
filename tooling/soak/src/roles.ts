import { randomInt } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import type { Table } from "@lancedb/lancedb";
import { withReadLease, withWriteLease } from "@lancegc/core";
import { ExpectedRows } from "./expected-rows.ts";
import type { Journal } from "./journal.ts";
import { tableUri, usesLancegc, type Settings } from "./settings.ts";
import { idsFrom, openTable, readRows, rowsOf, UPSERTED_ROW_COUNT } from "./table.ts";

const ROWS_PER_WRITE = 10;
const WEEK_MS = 7 * 86_400_000;

/** One process's work. Steps start on multiples of `beats`, so that different processes' steps collide. */
interface Role {
  beats: number;
  step(): Promise<void>;
  finish?(): Promise<void>;
}

export type RoleFactory = (settings: Settings, journal: Journal) => Promise<Role>;

async function writer(settings: Settings, leased: boolean) {
  const table = await openTable(settings);
  return async (write: (table: Table) => Promise<unknown>): Promise<void> => {
    const work = async (): Promise<void> => {
      await table.checkoutLatest();
      await write(table);
    };
    await (leased ? withWriteLease(tableUri(settings), work) : work());
  };
}

export const appender =
  (firstId: number): RoleFactory =>
  async (settings, journal) => {
    const write = await writer(settings, settings.arm === "all");
    let next = firstId;
    const step = async (): Promise<void> => {
      const ids = idsFrom(next, ROWS_PER_WRITE);
      next += ROWS_PER_WRITE;
      await write((table) => table.add(rowsOf(ids)));
      journal.write({ type: "appended", ids });
    };
    return { beats: 1, step };
  };

export const upserter: RoleFactory = async (settings, journal) => {
  const write = await writer(settings, settings.arm === "all");
  let revision = 0;
  const step = async (): Promise<void> => {
    const ids = idsFrom(randomInt(UPSERTED_ROW_COUNT - ROWS_PER_WRITE), ROWS_PER_WRITE);
    const rows = rowsOf(ids, ++revision);
    await write((table) =>
      table.mergeInsert("id").whenMatchedUpdateAll().whenNotMatchedInsertAll().execute(rows),
    );
    journal.write({ type: "upserted", ids, revision });
  };
  return { beats: 2.5, step };
};

export const deleter: RoleFactory = async (settings, journal) => {
  const write = await writer(settings, settings.arm === "all");
  const expected = new ExpectedRows(journal);
  const step = async (): Promise<void> => {
    // Never the same row twice, which would hide its return.
    const candidates = expected.untouched().filter((id) => id >= UPSERTED_ROW_COUNT);
    const ids = [candidates[randomInt(candidates.length)]!, candidates.at(-1)!];
    journal.write({ type: "deleting", ids });
    await write((table) => table.delete(`id IN (${ids.join(", ")})`));
    journal.write({ type: "deleted", ids });
  };
  return { beats: 2.25, step };
};

export const optimizer: RoleFactory = async (settings) => {
  const { arm, windowMs } = settings;
  const write = await writer(settings, usesLancegc(arm));
  // optimize() always prunes. A week leaves that to lancegc.
  const keepMs = arm.startsWith("native") ? windowMs : WEEK_MS;
  const deleteUnverified = arm === "native-unverified";
  const step = () =>
    write((table) => table.optimize({ cleanupOlderThan: new Date(Date.now() - keepMs), deleteUnverified }));
  return { beats: 6, step };
};

/** The slow one stays on its version for twice the default window before it reads, as a long scan would. */
export const reader =
  (speed: "quick" | "slow"): RoleFactory =>
  async (settings, journal) => {
    const expected = new ExpectedRows(journal);
    const holdMs = speed === "slow" ? 10 * settings.beatMs : 0;
    const read = async (version?: number) => {
      const table = await openTable(settings);
      try {
        if (version !== undefined) await table.checkout(version);
        await setTimeout(holdMs);
        return await readRows(table);
      } finally {
        table.close();
      }
    };
    const step = async (): Promise<void> => {
      const judge = expected.beginRead();
      const rows = await (usesLancegc(settings.arm)
        ? withReadLease(tableUri(settings), ({ version }) => read(version))
        : read());
      const faults = judge(rows);
      if (Object.values(faults).some((ids) => ids.length > 0))
        journal.write({ type: "row-faults", ...faults });
    };
    // Most of the time no slow lease is held, or the window would never be what expires a version.
    return { beats: speed === "slow" ? 30 : 3, step };
  };
