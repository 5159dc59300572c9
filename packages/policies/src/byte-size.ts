import { UsageError } from "@lancegc/core";

/** Bytes, or text with a unit: `500MB`, `1.5 GiB`. */
export type ByteSize = number | string;

const PREFIXES = "kmgtp";
const UNITS_HINT = "Use B, kB, MB, GB or TB (powers of 1000), or KiB, MiB, GiB or TiB, as in 500MB or 10GiB.";

// The usual parsers read GB as GiB, or stop at the first character that they do not know: "1,5GB" is 1 byte.
export function parseByteSize(size: ByteSize): number {
  const match = /^(\d+(?:\.\d+)?)\s*(?:(?:([kmgtp])(i?))?(b))?$/i.exec(String(size).trim());
  if (!match) throw new UsageError(`"${size}" is not a size. ${UNITS_HINT}`);
  const [, digits, prefix, binary, unit] = match;
  if (typeof size === "string" && !unit)
    throw new UsageError(`The size "${size}" has no unit. ${UNITS_HINT}`);
  const power = prefix ? PREFIXES.indexOf(prefix.toLowerCase()) + 1 : 0;
  return Math.round(Number(digits) * (binary ? 1024 : 1000) ** power);
}
