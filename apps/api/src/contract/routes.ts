export { comparePolicies } from "./comparisons.ts";
export { getReleases, listFiles, listVersions } from "./contents.ts";
export { getTableHistory, getTotalHistory, listIndexes } from "./history.ts";
export { applyPlan, createPlan, getPlan, listPlanFiles } from "./plans.ts";
export { listPolicies } from "./policies.ts";
export { getRun, listRuns } from "./runs.ts";
export { getEvents, getHealth, getOverview, getServer } from "./status.ts";
export { getTable, listFindings, listTables, sampleTable } from "./tables.ts";
