import { ZoomOut } from "lucide-react";
import type { Span } from "../charts/series.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../format/time.ts";
import { useAddress } from "../shell/use-address.ts";
import { Segmented } from "../ui/segmented.tsx";

const RANGES = [
  { value: "15m", label: "15m", lengthMs: 15 * MINUTE_MS },
  { value: "1h", label: "1h", lengthMs: HOUR_MS },
  { value: "24h", label: "24h", lengthMs: DAY_MS },
  { value: "7d", label: "7d", lengthMs: 7 * DAY_MS },
  { value: "30d", label: "30d", lengthMs: 30 * DAY_MS },
  { value: "all", label: "All", lengthMs: undefined },
];

export type TimeRange = ReturnType<typeof useTimeRange>;

/** A range that ends now (`range=1h`), or a fixed one that was zoomed to (`from` and `to`). */
export function useTimeRange() {
  const [address, change] = useAddress();
  const { value: name, lengthMs } = RANGES.find(({ value }) => value === address.get("range")) ?? {
    value: "all",
  };
  const [fromMs, toMs] = [Number(address.get("from")), Number(address.get("to"))];
  const valid =
    Number.isInteger(fromMs) && Number.isInteger(toMs) && fromMs > 0 && fromMs < toMs && toMs < 8e15;
  const zoom: Span | undefined = valid ? { fromMs, toMs } : undefined;
  return {
    name,
    zoom,
    /** Evaluated at each request, so that the range moves with the clock. */
    query: (): Partial<Span> => zoom ?? (lengthMs ? { fromMs: Date.now() - lengthMs } : {}),
    choose: (range: string) => change({ range: range === "all" ? null : range, from: null, to: null }),
    zoomTo: (span: Span | null) => {
      if (!span || span.toMs - span.fromMs >= 100) change({ from: span?.fromMs, to: span?.toMs });
    },
  };
}

export function RangePicker({ range }: { range: TimeRange }) {
  return (
    <>
      {range.zoom && (
        <button className="button" onClick={() => range.zoomTo(null)}>
          <ZoomOut />
          Reset zoom
        </button>
      )}
      <Segmented
        label="Time range"
        options={RANGES}
        value={range.zoom ? undefined : range.name}
        onChange={range.choose}
      />
    </>
  );
}
