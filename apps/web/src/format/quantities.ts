import prettyBytes from "pretty-bytes";

export function formatBytes(bytes: number): string {
  return prettyBytes(Math.round(bytes), { binary: true });
}

export function formatCount(count: number): string {
  return count.toLocaleString("en");
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : nouns}`;
}

/** Never rounds a part to nothing or to the whole. */
export function formatShare(part: number, whole: number): string {
  if (part <= 0 || whole <= 0) return "0%";
  const percent = (100 * part) / whole;
  if (percent < 1) return "<1%";
  return percent > 99 && percent < 100 ? ">99%" : `${Math.round(percent)}%`;
}
