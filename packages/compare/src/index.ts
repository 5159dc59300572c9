export {
  compareNow,
  type CompareOptions,
  type Comparison,
  type DifferingFile,
  type PolicyOutcome,
} from "./compare-now.ts";
export type { Assumption, ComparedPolicy } from "./compared-policy.ts";
export { footprintHistory, type FootprintPoint } from "./footprint-history.ts";
export type { CurvePoint, Footprint, Loss, Losses, PolicyReplay, Replay } from "./replay/replay-result.ts";
export { replay, type ReplayOptions } from "./replay/replay.ts";
