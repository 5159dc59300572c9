export type { AppOptions, CareOptions, ServerOptions, TableOptions } from "./config/options.ts";
export { createApp, type RunningApp } from "./create-app.ts";
export { startServer, type RunningServer } from "./start-server.ts";
