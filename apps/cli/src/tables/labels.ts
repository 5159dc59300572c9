import { safe } from "../terminal/safe-text.ts";

interface Named {
  uri: string;
  name: string;
}

/** Calls a table by its name or, if another has the same, by its path below the folder that all share. */
export function labeller(tables: readonly Named[]): (table: Named) => string {
  const counts = new Map<string, number>();
  let shared = tables[0]?.uri ?? "";
  for (const { uri, name } of tables) {
    counts.set(name, (counts.get(name) ?? 0) + 1);
    while (!uri.startsWith(shared)) shared = shared.slice(0, -1);
  }
  const start = shared.lastIndexOf("/") + 1;
  return ({ uri, name }) => safe(counts.get(name) === 1 ? name : uri.slice(start));
}
