import { randomBytes } from "node:crypto";
import { dirname, resolve } from "node:path";
import { parseDuration, UsageError } from "@lancegc/core";
import { careOf, type Blame, type Care, type Timing } from "./care.ts";
import { readConfigFile, type ConfigFile } from "./config-file.ts";
import { absolutePath, checkedDataDir, checkedLocation } from "./locations.ts";
import type { ServerOptions } from "./options.ts";
import { PolicyCatalog } from "./policy-catalog.ts";
import { tableMatcher, type TableRule } from "./table-rules.ts";

const TIMING_KEYS = [
  "sampleEvery",
  "collectEvery",
  "deadline",
  "staleAfter",
  "grace",
  "wait",
  "deleteRate",
] as const;

/** The options and the config file, checked and merged. */
export interface Settings {
  roots: string[];
  also: string[];
  collect: boolean;
  care: Care;
  tableRules: TableRule[];
  policies: PolicyCatalog;
  dataDir: string;
  keepHistoryMs: number;
  token: string;
  host: string;
  port: number;
  allowedHosts: string[];
}

/** Where a value was given, which decides what its paths are relative to and what an error points at. */
interface Origin {
  directory: string;
  errorAt: ConfigFile["errorAt"];
}

export async function settle(options: ServerOptions): Promise<Settings> {
  const given: Origin = { directory: process.cwd(), errorAt: (_, problem) => new UsageError(problem) };
  const file = options.config === undefined ? undefined : await readConfigFile(options.config);
  const config = file?.config ?? {};
  const filed: Origin = file
    ? { directory: dirname(resolve(options.config!)), errorAt: file.errorAt }
    : given;
  const originOf = (key: keyof ServerOptions): Origin => (options[key] === undefined ? filed : given);

  const locations = async (key: "roots" | "also"): Promise<string[]> => {
    const found = new Set<string>();
    for (const [origin, list = []] of [
      [given, options[key]],
      [filed, config[key]],
    ] as const) {
      for (const [index, typed] of list.entries())
        found.add(await blaming(origin, [key, index], checkedLocation(typed, origin.directory)));
    }
    return [...found];
  };
  const roots = await locations("roots");
  if (roots.length === 0)
    throw new UsageError(
      'There is nothing to watch. Give a table, a database or a folder, or "roots" in a config file.',
    );

  const collect = options.collect === true;
  const policies = new PolicyCatalog();
  const load = (origin: Origin, place: PropertyKey[], source: string | object, flags = {}) =>
    blaming(origin, [...place, "policy"], policies.add(source, origin.directory, flags));
  const policy = await load(
    originOf("policy"),
    [],
    options.policy ?? config.policy ?? "default",
    options.policyFlags,
  );
  const timing = { ...timingIn(config), ...timingIn(options) };
  const care = careOf(timing, policy, collect, (key, problem) =>
    originOf(key).errorAt([key], `${originOf(key) === given ? flagOf(key) : `"${key}"`} ${problem}`),
  );

  const tableRules: TableRule[] = [];
  for (const [origin, entries = []] of [
    [given, options.tables],
    [filed, config.tables],
  ] as const) {
    for (const [index, entry] of entries.entries()) {
      const place = ["tables", index];
      const blame: Blame = (key, problem) => origin.errorAt([...place, key], `"${key}" ${problem}`);
      const own = entry.policy === undefined ? policy : await load(origin, place, entry.policy);
      const ownTiming = { ...timing, ...timingIn(entry) };
      const patterns = [entry.match].flat();
      const exempts = entry.collect === false;
      const ownCare = careOf(ownTiming, own, collect && entry.collect !== false, blame);
      const { staleAfterMs } = careOf({ ...ownTiming, staleAfter: undefined }, own, false, blame);
      tableRules.push({
        patterns,
        matches: tableMatcher(patterns),
        care: ownCare,
        exemptCare: {
          ...ownCare,
          collects: false,
          ...(ownTiming.staleAfter === undefined && { staleAfterMs }),
        },
        exempts,
        ignores: entry.ignore === true,
      });
    }
  }

  const dataDir = options.dataDir ?? config.dataDir;
  const keepHistoryMs = parseDuration(options.keepHistory ?? config.keepHistory ?? "400d");
  if (keepHistoryMs < 3_600_000)
    throw originOf("keepHistory").errorAt(["keepHistory"], '"keepHistory" must be at least 1h.');
  return {
    roots,
    also: await locations("also"),
    collect,
    care,
    tableRules,
    policies,
    dataDir: checkedDataDir(
      dataDir === undefined ? undefined : absolutePath(dataDir, originOf("dataDir").directory),
    ),
    keepHistoryMs,
    token: checkedToken(options.token),
    host: (options.host ?? config.host ?? "127.0.0.1").replace(/^\[(.*)\]$/, "$1"),
    port: options.port ?? config.port ?? 7420,
    allowedHosts: [...(options.allowedHosts ?? []), ...(config.allowedHosts ?? [])].map(hostNameIn),
  };
}

const flagOf = (key: string): string =>
  `--${key.replaceAll(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;

function timingIn(source: Timing): Timing {
  return Object.fromEntries(
    TIMING_KEYS.flatMap((key) => (source[key] === undefined ? [] : [[key, source[key]]])),
  );
}

/** Points an error at its line. One about an inline policy starts with its place there: `policy.rules[0].age: `. */
async function blaming<T>({ errorAt }: Origin, place: PropertyKey[], work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    const inner = /^policy([\w.[\]-]*): /.exec(error.message);
    const steps = inner?.[1]?.match(/[\w-]+/g) ?? [];
    throw errorAt([...place, ...steps], error.message.slice(inner?.[0].length));
  }
}

function checkedToken(token: string | undefined): string {
  if (token === undefined) return randomBytes(24).toString("base64url");
  if (/^[\x21-\x7e]+$/.test(token.trim())) return token.trim();
  throw new UsageError("The token must be printable ASCII without spaces, to fit into a header.");
}

/** People paste `https://gc.example.com:8443/`. */
function hostNameIn(typed: string): string {
  const name = URL.parse(typed.includes("://") ? typed : `http://${typed}`)?.hostname;
  if (name && !name.includes("*")) return name;
  throw new UsageError(`${JSON.stringify(typed)} is not a host name. List each allowed host in full.`);
}
