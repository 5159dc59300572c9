// Apart from the schemas, so that a worker need not load their libraries.
export const STATES = ["live", "pinned", "history", "stranded", "unverified", "foreign"] as const;
export const KINDS = ["data", "index", "deletion", "transaction", "manifest", "temporary", "other"] as const;
