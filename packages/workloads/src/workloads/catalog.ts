import { contended } from "./contended.ts";
import { copied } from "./copied.ts";
import { ingest } from "./ingest.ts";
import { soak } from "./soak.ts";
import { tinyCommits } from "./tiny-commits.ts";

export const WORKLOADS = { ingest: ingest(1), copied, contended, "tiny-commits": tinyCommits, soak } as const;

export type WorkloadName = keyof typeof WORKLOADS;
