import type { Logger } from "pino";
import type { Settings } from "../config/settings.ts";
import type { Database } from "../history/database.ts";
import type { Pool } from "../workers/pool.ts";
import type { Events } from "./events.ts";

/** What the parts of one running server share. */
export interface Services {
  settings: Settings;
  db: Database;
  pool: Pool;
  events: Events;
  log: Logger;
}
