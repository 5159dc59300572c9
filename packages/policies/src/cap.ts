import { formatDuration, parseDuration, type Duration, type Rule, type VersionFacts } from "@lancegc/core";

export interface CapOptions {
  /** A version superseded more recently than this stays, however far over the cap. Default 1 h. */
  minWindow?: Duration;
}

/** A rule that releases the versions over a cap, once they are out of the minimum window. */
export function capRule(
  name: string,
  over: { reason: string; test: (version: VersionFacts) => boolean },
  { minWindow = "1h" }: CapOptions,
): Rule {
  const windowMs = parseDuration(minWindow);
  const shown = formatDuration(windowMs);
  const held = `${over.reason}, but it was superseded less than ${shown} ago`;
  return {
    name,
    assumption: `No handle stays on an old version, and no unleased optimize() runs, for longer than ${shown}. Otherwise readers fail and deleted rows can return.`,
    judgeVersion(version, { nowMs }) {
      if (!over.test(version)) return undefined;
      const atMs = version.supersededAtMs + windowMs;
      return atMs <= nowMs
        ? { verdict: "release", reason: over.reason }
        : { verdict: "not-before", atMs, reason: held };
    },
  };
}
