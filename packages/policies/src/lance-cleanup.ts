import { formatDuration, parseDuration, type Duration, type Rule } from "@lancegc/core";
import { ageThreshold, type AgeThresholdOptions } from "./age-threshold.ts";

export interface LanceCleanupOptions extends AgeThresholdOptions {
  /** The age at which a file that no manifest names goes. Lance fixes it at 7 d. */
  age?: Duration;
}

/** What Lance's own cleanup does with `cleanupOlderThan` set to `window` ago: a baseline for comparisons. */
export function lanceCleanup(window: Duration = "7d", { age, ...options }: LanceCleanupOptions = {}): Rule {
  const windowMs = parseDuration(window);
  const shown = formatDuration(windowMs);
  const released = `committed more than ${shown} ago`;
  const held = `committed less than ${shown} ago`;
  const unnamed = ageThreshold(age, options);
  return {
    name: "lanceCleanup",
    assumption: `No handle is on a superseded version that was committed more than ${shown} ago, even if it was the latest a moment before. Otherwise readers fail and deleted rows can return. ${unnamed.assumption}`,
    judgeVersion({ committedAtMs }, { nowMs }) {
      const atMs = committedAtMs + windowMs;
      return atMs <= nowMs
        ? { verdict: "release", reason: released }
        : { verdict: "not-before", atMs, reason: held };
    },
    judgeFile(file, context) {
      // The only temporary files that Lance collects are `_versions/.tmp*`.
      if (file.kind === "temporary" && !/(?:^|\/)_versions\/\.tmp/.test(file.path)) return undefined;
      return unnamed.judgeFile?.(file, context);
    },
  };
}
