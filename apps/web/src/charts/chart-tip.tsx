import type { CSSProperties } from "react";
import { formatBytes } from "../format/quantities.ts";
import { formatMoment } from "../format/time.ts";
import { SeriesKey } from "./series-key.tsx";
import type { ChartData } from "./series.ts";

/** The values under the cursor. React draws it, not the chart library, so a name is always text. */
export function ChartTip(props: { data: ChartData; index: number; stacked: boolean; place: CSSProperties }) {
  const { data, index, stacked } = props;
  const atMs = data.timesMs[index];
  if (atMs === undefined) return null;
  const rows = data.series.flatMap((series) => {
    const value = series.values[index];
    return typeof value === "number" ? [{ series, value }] : [];
  });
  const sinceMs = data.timesMs[index - 1] ?? -Infinity;
  const marks = (data.marks ?? []).filter((mark) => mark.atMs > sinceMs && mark.atMs <= atMs);
  return (
    <div className="chart-tip" style={props.place}>
      <p className="muted">{formatMoment(atMs)}</p>
      <ul>
        {(stacked ? rows.toReversed() : rows).map(({ series, value }) => (
          <li key={series.key}>
            <span className="labelled">
              <SeriesKey series={series} filled={stacked} />
              {series.label}
            </span>
            <span className="nowrap">{formatBytes(value)}</span>
          </li>
        ))}
        {stacked && rows.length > 1 && (
          <li className="total">
            <span>Total</span>
            <span>{formatBytes(rows.reduce((sum, { value }) => sum + value, 0))}</span>
          </li>
        )}
      </ul>
      {rows.length === 0 && <p>No sample</p>}
      {marks.length > 0 && (
        <p className="remark wrap">
          {marks.at(-1)?.label}
          {marks.length > 1 && `, and ${marks.length - 1} more`}
        </p>
      )}
      {data.rebuilt?.[index] && <p className="remark muted">Rebuilt from manifests, not measured</p>}
    </div>
  );
}
