import { collector } from "./collector.ts";
import { appender, deleter, optimizer, reader, upserter } from "./roles.ts";

/** One process each. */
export const CAST = [
  { role: "append", create: appender(100_000_000) },
  { role: "append", create: appender(200_000_000) },
  { role: "upsert", create: upserter },
  { role: "delete", create: deleter },
  { role: "optimize", create: optimizer },
  { role: "optimize", create: optimizer },
  { role: "quick read", create: reader("quick") },
  { role: "slow read", create: reader("slow") },
  { role: "pass", create: collector },
];
