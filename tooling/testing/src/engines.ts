import * as lance13 from "@lancedb/lancedb";
import * as lance8 from "lancedb-0.31";

export type Engine = typeof lance13;

/** For `describe.each`. Lance 8's API is typed as Lance 13's, of which it has all that tests use. */
export const engines: { name: string; lancedb: Engine }[] = [
  { name: "Lance 8", lancedb: lance8 as unknown as Engine },
  { name: "Lance 13", lancedb: lance13 },
];

export { lance13 };
