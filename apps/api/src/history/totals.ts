import { STATES } from "../contract/names.ts";
import type { Point } from "../contract/history.ts";
import type { Database } from "./database.ts";
import { stepEnd, tierSpans } from "./resolution.ts";
import {
  bytesOf,
  noBytes,
  STATE_COLUMNS,
  STATE_PLACES,
  stateValues,
  type StateRow,
} from "./state-columns.ts";

// The footprint of all tables is kept as changes, whose running sum is the total. So a new table's past can
// be added at any time, old rows can be merged by adding them, and a chart costs the same for any number of
// tables. The running sum of `rebuilt` is how many tables' figures are rebuilt ones.

type Change = StateRow & { atMs: number; rebuilt: number };

const SUMS = ["rebuilt", ...STATES].map((column) => `sum("${column}") AS "${column}"`).join(", ");
const ADD = `INSERT INTO total_changes (at_ms, rebuilt, ${STATE_COLUMNS}) VALUES (?, ?, ${STATE_PLACES})
  ON CONFLICT DO UPDATE SET ${["rebuilt", ...STATES].map((name) => `"${name}" = "${name}" + excluded."${name}"`).join(", ")}`;

/** Moves a table's share of the totals through these points, oldest first. The last is never a rebuilt one. */
export function countInTotals(db: Database, tableKey: number, points: readonly Point[], nowMs: number): void {
  const counted = db.get<StateRow>(`SELECT ${STATE_COLUMNS} FROM counted WHERE table_key = ?`, tableKey);
  let before = { bytes: counted ?? noBytes(), rebuilt: false };
  for (const point of points) {
    const changes = STATES.map((state) => point.bytes[state] - before.bytes[state]);
    db.run(ADD, stepEnd(point.atMs, nowMs), Number(point.rebuilt) - Number(before.rebuilt), ...changes);
    before = point;
  }
  db.run(`REPLACE INTO counted VALUES (?, ${STATE_PLACES})`, tableKey, ...stateValues(before.bytes));
}

/** The points in the range and the last one before it. */
export function readTotals(db: Database, fromMs: number, toMs: number, nowMs: number): Point[] {
  const changes = db.all<Change>(
    `SELECT at_ms AS atMs, rebuilt, ${STATE_COLUMNS} FROM total_changes ORDER BY 1`,
  );
  const sums = noBytes();
  let rebuiltCount = 0;
  let points: Point[] = [];
  for (const change of changes) {
    // The newest step ends in the future.
    const atMs = Math.min(change.atMs, nowMs);
    if (atMs > toMs) break;
    for (const state of STATES) sums[state] += change[state];
    rebuiltCount += change.rebuilt;
    if (atMs <= fromMs) points = [];
    else if (points.at(-1)?.atMs === atMs) points.pop();
    points.push({ atMs: Math.max(atMs, fromMs), bytes: bytesOf(sums), rebuilt: rebuiltCount > 0 });
  }
  return points;
}

export function thinTotals(db: Database, nowMs: number, keepMs: number): void {
  const merge = (fromMs: number, toMs: number, stepMs: number): void => {
    const where = "FROM total_changes WHERE at_ms > ?1 AND at_ms <= ?2 AND at_ms % CAST(?3 AS INTEGER) != 0";
    const merged = db.all<Change>(
      `SELECT (at_ms / CAST(?3 AS INTEGER) + 1) * ?3 AS atMs, ${SUMS} ${where} GROUP BY 1`,
      fromMs,
      toMs,
      stepMs,
    );
    db.run(`DELETE ${where}`, fromMs, toMs, stepMs);
    for (const change of merged) db.run(ADD, change.atMs, change.rebuilt, ...stateValues(change));
  };
  for (const { fromMs, toMs, stepMs } of tierSpans(nowMs)) merge(fromMs, toMs, stepMs);
  // All that is too old becomes the first row.
  const oldestMs = Math.floor(nowMs - keepMs);
  if (oldestMs > 0) merge(0, oldestMs, oldestMs);
}
