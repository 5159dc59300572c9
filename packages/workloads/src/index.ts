export {
  makeHistoryTable,
  makeStrandedTable,
  makeTinyCommitsTable,
  makeUnverifiedTable,
  type TableOptions,
} from "./bloated-tables.ts";
export { makeDemoDatabase, type DemoOptions, type DemoTable } from "./demo-database.ts";
export { loadEngine, type Engine, type LanceVersion } from "./engine.ts";
export { readBack, type Contents } from "./read-back.ts";
