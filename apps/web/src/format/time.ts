import prettyMs from "pretty-ms";

export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

const day = new Intl.DateTimeFormat("en", { month: "short", day: "numeric" });
const date = new Intl.DateTimeFormat("en", { dateStyle: "medium" });
const minute = new Intl.DateTimeFormat("en", { timeStyle: "short", hourCycle: "h23" });
const second = new Intl.DateTimeFormat("en", { timeStyle: "medium", hourCycle: "h23" });

export const formatDate = (atMs: number) => date.format(atMs);
export const formatMoment = (atMs: number) => `${day.format(atMs)}, ${second.format(atMs)}`;

/** An axis label, as exact as the distance between ticks needs. */
export function formatTick(atMs: number, stepMs: number): string {
  if (stepMs < 1000) return `${second.format(atMs)}.${Math.floor((atMs % 1000) / 100)}`;
  if (stepMs < MINUTE_MS) return second.format(atMs);
  const time = minute.format(atMs);
  return stepMs >= DAY_MS || time === "00:00" ? day.format(atMs) : time;
}

export function formatDuration(ms: number): string {
  return ms < 1
    ? "0s"
    : prettyMs(ms, { unitCount: 2, hideYear: true, secondsDecimalDigits: ms < 10_000 ? 1 : 0 });
}

export function formatRelative(atMs: number, nowMs: number): string {
  const distance = Math.abs(atMs - nowMs);
  if (distance < 5000) return "just now";
  // Rounded, or a file that is free in a second less than 7 days would read "6d".
  const unit =
    [DAY_MS, HOUR_MS, MINUTE_MS].find((size) => distance >= size * 2) ??
    (distance >= MINUTE_MS ? MINUTE_MS : 1000);
  const text = formatDuration(Math.round(distance / unit) * unit);
  return atMs < nowMs ? `${text} ago` : `in ${text}`;
}
