export interface Series {
  key: string;
  label: string;
  /** The name of a CSS custom property, such as `--state-live`. */
  color: string;
  values: readonly (number | null)[];
  dashed?: boolean;
  /** A line that is also shaded, as a backdrop for the others. */
  underlay?: boolean;
  description?: string;
}

/** An event on the time axis. */
interface Mark {
  atMs: number;
  label: string;
}

export interface Span {
  fromMs: number;
  toMs: number;
}

export interface ChartData {
  timesMs: readonly number[];
  series: readonly Series[];
  marks?: readonly Mark[];
  /** Where values were rebuilt from manifests, not measured. */
  rebuilt?: readonly boolean[];
  /** Defaults to the extent of `timesMs`. */
  span?: Span;
}

/** Running sums, so that each series is drawn on top of the one before. A gap stays a gap. */
function stack(series: readonly Series[]): (number | null)[][] {
  const sums: number[] = [];
  return series.map(({ values }) =>
    values.map((value, index) => (value === null ? null : (sums[index] = (sums[index] ?? 0) + value))),
  );
}

/** The stretches of time that are flagged, each reaching to the first point that is not. */
export function flaggedSpans(timesMs: readonly number[], flags: readonly boolean[]): Span[] {
  const spans: Span[] = [];
  timesMs.forEach((atMs, index) => {
    if (!flags[index]) return;
    const toMs = timesMs[index + 1] ?? atMs;
    const last = spans.at(-1);
    if (last && flags[index - 1]) last.toMs = toMs;
    else spans.push({ fromMs: atMs, toMs });
  });
  return spans;
}

/** What the chart library draws. A step holds its last value to the end of the span, or it would not show. */
export function columnsOf(
  data: ChartData,
  stacked: boolean,
  stepped: boolean,
): [number[], ...(number | null)[][]] {
  const timesMs = [...data.timesMs];
  // The top layer is drawn first, so that the edge of an empty layer lies under that of the one below.
  const columns = stacked ? stack(data.series).toReversed() : data.series.map(({ values }) => [...values]);
  if (stepped && data.span && data.span.toMs > (timesMs.at(-1) ?? Infinity)) {
    timesMs.push(data.span.toMs);
    for (const column of columns) column.push(column.at(-1) ?? null);
  }
  return [timesMs, ...columns];
}
