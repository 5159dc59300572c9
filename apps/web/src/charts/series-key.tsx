import type { Series } from "./series.ts";

export function Swatch({ color }: { color: string }) {
  return <span className="swatch" style={{ background: `var(${color})` }} />;
}

export function SeriesKey({ series, filled }: { series: Pick<Series, "color" | "dashed">; filled: boolean }) {
  if (filled) return <Swatch color={series.color} />;
  const style = {
    color: `var(${series.color})`,
    borderTopStyle: series.dashed ? "dashed" : "solid",
  } as const;
  return <span className="line-key" style={style} />;
}
