import { formatBytes } from "../format/quantities.ts";

const [WIDTH, HEIGHT] = [96, 22];

/** Drawn from zero, so that a small wobble looks small. */
export function Sparkline({ values, label }: { values: readonly number[]; label: string }) {
  const [first, last] = [values[0], values.at(-1)];
  if (first === undefined || last === undefined || values.length < 2) return <span className="muted">–</span>;
  const max = Math.max(1, ...values);
  const y = (value: number) => HEIGHT - 1 - (value / max) * (HEIGHT - 3);
  const points = values
    .map((value, index) => `${(index / (values.length - 1)) * WIDTH},${y(value)}`)
    .join(" ");
  return (
    <svg className="sparkline" width={WIDTH} height={HEIGHT} role="img">
      <title>{`${label} went from ${formatBytes(first)} to ${formatBytes(last)}`}</title>
      <polygon points={`0,${HEIGHT} ${points} ${WIDTH},${HEIGHT}`} fill="currentColor" opacity={0.14} />
      <polyline points={points} fill="none" stroke="currentColor" strokeWidth={1.5} strokeLinejoin="round" />
      <circle cx={WIDTH} cy={y(last)} r={2} fill="var(--text)" />
    </svg>
  );
}
