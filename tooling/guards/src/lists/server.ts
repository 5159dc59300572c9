import type { Guard } from "../guard.ts";

type Row = [name: string, file: string, find: string, replace: string, test: string, only: string];

// prettier-ignore
const rows: Row[] = [
  ["a server that only watches applies no plan", "watch/passes", "if (care.collects) return;", "return;",
    "http/routes", "refuses to apply"],
  ["only --collect turns collection on", "config/settings", "collect && entry.collect !== false",
    "entry.collect ?? collect", "config/settings", "turn collection on"],
  ["an exempt table is not collected", "config/table-rules", "matching.some(({ exempts }) => exempts)",
    "first.exempts", "watch/watch", "an exemption holds"],
  ["a table is known by its link", "jobs/discover", "...(links.get(uri) ?? [])", "",
    "watch/watch", "an exemption holds"],
  ["a missing root may hold a clone", "watch/roots", '(answers || purpose === "deleting")', "answers",
    "watch/watch", "is missing"],
  ["clones under another root are looked for", "watch/roots", "allSiblings ? [] :", "true ? [] :",
    "watch/watch", "another root"],
  ["a failing root may hold a clone", "watch/roots", '(answers || purpose === "deleting")', "answers",
    "workers/isolation", "a root that fails"],
  ["a hung neighbour may be a clone", "jobs/impatient-store", 'purpose === "looking" ?', "true ?",
    "workers/isolation", "never answers"],
  ["a plan is applied once", "http/policy-routes", "plans.remove(summary.id);", "",
    "watch/watch", "applies a plan once"],
  ["only a read can go without the token", "http/guards", "isRead && access.openReads", "access.openReads",
    "http/guards", "on loopback"],
  ["reads are open on loopback only", "start-server", "openReads: isLocal &&", "openReads:",
    "http/guards", "off loopback"],
  ["the Host header is checked", "http/guards", "if (!isLoopback(name) &&", "if (false &&",
    "http/guards", "own host names"],
  ["the Origin header is checked", "http/guards", "from?.host !== host?.host &&", "false &&",
    "http/guards", "own host names"],
];

export const guards = rows.map(([name, file, find, replace, test, only]): Guard => ({
  name,
  file: `apps/api/src/${file}.ts`,
  find,
  replace,
  test: `apps/api/src/${test}.test.ts`,
  only,
}));
