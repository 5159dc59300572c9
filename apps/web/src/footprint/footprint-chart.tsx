import type { Collection, Point, TablePoint } from "@lancegc/api/contract";
import { ChartArea } from "lucide-react";
import { useMemo } from "react";
import type { ChartData, Series } from "../charts/series.ts";
import { TimeChart } from "../charts/time-chart.tsx";
import { formatBytes } from "../format/quantities.ts";
import { KIND_NAMES, kindColor, KINDS, STATE_NAMES, stateColor, STATES } from "../states/states.tsx";
import { Empty } from "../ui/empty.tsx";
import type { TimeRange } from "./time-range.tsx";

export const FOOTPRINT_HEIGHT = 270;

interface History {
  fromMs: number;
  toMs: number;
  points: (Point & Partial<TablePoint>)[];
  collections: Collection[];
}

function seriesOf({ points }: History, by: "state" | "kind"): Series[] {
  if (by === "state") {
    return STATE_NAMES.map((state) => ({
      key: state,
      ...STATES[state],
      color: stateColor(state),
      values: points.map(({ bytes }) => bytes[state]),
    }));
  }
  const kinds = KIND_NAMES.map((kind) => ({
    key: kind,
    label: KINDS[kind],
    color: kindColor(kind),
    values: points.map(({ bytesByKind }) => bytesByKind?.[kind] ?? 0),
  }));
  if (points.every(({ bytesByKind }) => bytesByKind)) return kinds;
  const values = points.map(({ bytes, bytesByKind }) => (bytesByKind ? 0 : bytes.total));
  return [...kinds, { key: "unknown", label: "Kind unknown", color: "--line-strong", values }];
}

export function FootprintChart({
  history,
  by,
  range,
}: {
  history: History;
  by: "state" | "kind";
  range: TimeRange;
}) {
  const zoomed = range.zoom !== undefined;
  const data = useMemo((): ChartData => {
    const { fromMs, toMs, points, collections } = history;
    return {
      timesMs: points.map(({ atMs }) => atMs),
      series: seriesOf(history, by),
      rebuilt: points.map(({ rebuilt }) => rebuilt),
      marks: collections.map(({ atMs, freedBytes }) => ({
        atMs,
        label: `A collection freed ${formatBytes(freedBytes)}`,
      })),
      // A little room on the right, so that a sample taken this instant has a width.
      span: { fromMs, toMs: zoomed ? toMs : toMs + (toMs - fromMs) / 100 },
    };
  }, [history, by, zoomed]);

  if (history.points.length === 0) {
    return (
      <div style={{ height: FOOTPRINT_HEIGHT }}>
        <Empty icon={ChartArea} title="No samples in this range">
          {zoomed || range.name !== "all"
            ? "Choose a longer range."
            : "The chart starts with the first good scan."}
        </Empty>
      </div>
    );
  }
  return (
    <TimeChart
      key={by}
      label={`Bytes by ${by} over time`}
      data={data}
      height={FOOTPRINT_HEIGHT}
      stacked
      stepped
      onZoom={range.zoomTo}
    />
  );
}
