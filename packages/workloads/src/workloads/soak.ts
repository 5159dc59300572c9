import { compact, createIndexedTable, openTable, upsert } from "../lance-calls.ts";
import { rowSource } from "../rows.ts";
import type { Workload } from "./workload.ts";

const ROW_COUNT = 19_000;
const UPSERTED_ROWS = 50;
const RACE_ONE_IN = 4;

/** The two-hour soak of lance#8321. The race is a real one, so arms can differ in the commits they lose. */
export const soak: Workload = {
  description: `19,000 rows, upserts and optimize(), with an upsert during 1 in ${RACE_ONE_IN} of the optimizes`,
  rounds: 240,
  cleanEvery: 10,
  roundMs: 30_000,
  async start(lancedb, uri, seed) {
    const source = rowSource(seed, 6);
    const table = await createIndexedTable(lancedb, uri, source.rows(0, ROW_COUNT));
    const optimizer = await openTable(lancedb, uri);
    const upsertSome = (): Promise<void> =>
      upsert(table, source.rows(source.below(ROW_COUNT - UPSERTED_ROWS), UPSERTED_ROWS));
    return {
      table,
      async round() {
        await table.checkoutLatest();
        await upsertSome();
        await optimizer.checkoutLatest();
        const [committed] = await Promise.all([
          compact(optimizer),
          source.below(RACE_ONE_IN) === 0 && upsertSome(),
        ]);
        return Number(!committed);
      },
    };
  },
};
