export { ageThreshold, type AgeThresholdOptions } from "./age-threshold.ts";
export { keepLast } from "./keep-last.ts";
export { removalLedger } from "./removal-ledger.ts";
export { retainFor } from "./retain-for.ts";
export { singleWriter } from "./single-writer.ts";
export { writerLeases, type WriterLeasesOptions } from "./writer-leases.ts";
