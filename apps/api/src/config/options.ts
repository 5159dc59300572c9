import type { Duration } from "@lancegc/core";
import type { PolicyFlags, PolicySpec } from "@lancegc/policies";

/** How tables are looked after. The config file can set each for all tables, or by glob. */
export interface CareOptions {
  /** A preset, the path of a policy file, or a policy. Default `default`. */
  policy?: string | PolicySpec;
  /** Default 1 min. */
  sampleEvery?: Duration;
  /** Default 15 min. */
  collectEvery?: Duration;
  /** How long a pass may take. Default 15 min. */
  deadline?: Duration;
  /** How long a table may go without a successful pass. Default: three intervals and a deadline. */
  staleAfter?: Duration;
  /** As in core's `apply`. */
  grace?: Duration;
  wait?: Duration;
  deleteRate?: number;
}

export interface TableOptions extends CareOptions {
  /** Globs for a table's name or, with a slash, for its path below its root or its whole URI. `!` excludes. */
  match: string | readonly string[];
  /** False: never delete here. True does not stand in for the server's `collect`. */
  collect?: boolean;
  /** Do not even watch it. */
  ignore?: boolean;
}

/** Each overrides the same key of the config file. Lists are added to the file's. */
export interface AppOptions extends CareOptions {
  /** Tables, databases or folders above them. */
  roots?: readonly string[];
  /** The path of a YAML or JSON config file. */
  config?: string;
  /** Without it, nothing is ever written to a table. */
  collect?: boolean;
  /** Adjusts `policy`, and not the policies under `tables`. */
  policyFlags?: PolicyFlags;
  /** The first entry that matches a table applies. `collect: false` and `ignore` apply from any that matches. */
  tables?: readonly TableOptions[];
  /** More places to look for clones in. */
  also?: readonly string[];
  /** Where history is kept. Default `$XDG_STATE_HOME/lancegc`, or `~/.local/state/lancegc`. */
  dataDir?: string;
  /** Default 400 days. */
  keepHistory?: Duration;
  /** The bearer token. Generated if absent. */
  token?: string;
  /** Names that the Host header may hold, besides `localhost` and IP addresses. */
  allowedHosts?: readonly string[];
  /** The directory of the built dashboard. Without it, only the API is served. */
  webRoot?: string;
  /** Receives the log, as lines of JSON. Without it nothing is logged. */
  log?: { write(line: string): void };
}

export interface ServerOptions extends AppOptions {
  /** Default 127.0.0.1. */
  host?: string;
  /** Default 7420. With 0 the system picks one. */
  port?: number;
}
