import { readFile, stat } from "node:fs/promises";
import { parseDuration, UsageError } from "@lancegc/core";
import { parseDocumentFile, type DocumentFile } from "@lancegc/policies/document-file";
import leven from "leven";
import * as z from "zod";
import { messageOf } from "../api-error.ts";

const CONFIG_FORMAT = 1;
const MAX_FILE_BYTES = 1_000_000;

function shown(value: unknown): string {
  if (value === null) return "an empty value";
  if (typeof value === "object") return Array.isArray(value) ? "a list" : "a mapping";
  return typeof value === "string" ? `the text ${JSON.stringify(value)}` : JSON.stringify(value);
}

const takes = (what: string) => ({
  error: ({ input }: { input?: unknown }) =>
    input === undefined ? `is missing. It takes ${what}.` : `takes ${what}, not ${shown(input)}.`,
});
const text = (what: string) => z.string(takes(what)).trim().min(1, takes(what));
/** One may stand for a list of one. */
const listOf = (what: string) =>
  z.preprocess((value) => (typeof value === "string" ? [value] : value), z.array(text(what), takes(what)));

const duration = text("a duration with a unit, such as 90s, 15min or 7d").check((context) => {
  try {
    parseDuration(context.value);
  } catch (error) {
    context.issues.push({ code: "custom", input: context.value, message: `is wrong. ${messageOf(error)}` });
  }
});

const shared = {
  policy: z.union(
    [text("a policy"), z.looseObject({})],
    takes("a preset, the path of a policy file, or a mapping with a name and rules"),
  ),
  sampleEvery: duration,
  collectEvery: duration,
  deadline: duration,
  staleAfter: duration,
  grace: duration,
  wait: duration,
  deleteRate: z.number(takes("a number of files a second")).positive(takes("a number above 0")),
};

const tableEntry = z
  .strictObject(
    { ...shared, collect: z.boolean(takes("true or false")), ignore: z.boolean(takes("true or false")) },
    takes('mappings, each like "- match: events*"'),
  )
  .partial()
  .extend({ match: listOf("a glob or a list of globs") });

const port = takes("a whole number from 0 to 65535");
const config = z
  .strictObject({
    format: z.literal(CONFIG_FORMAT, takes(`the number ${CONFIG_FORMAT}`)),
    roots: listOf("a list of paths or s3:// URLs"),
    also: listOf("a list of paths or s3:// URLs"),
    host: text("an address"),
    port: z.int(port).min(0, port).max(65_535, port),
    allowedHosts: listOf("a list of host names"),
    dataDir: text("a path"),
    keepHistory: duration,
    ...shared,
    tables: z.array(tableEntry, takes('a list of entries, each like "- match: events*"')),
  })
  .partial();

export interface ConfigFile {
  config: z.infer<typeof config>;
  errorAt: DocumentFile["errorAt"];
}

export async function readConfigFile(path: string): Promise<ConfigFile> {
  const { data, errorAt } = parseDocumentFile(await readBytes(path), path);
  if (typeof data !== "object" || data === null || Array.isArray(data))
    throw errorAt([], 'A config file is a mapping, with keys such as "roots" and "tables".');
  // First, as a newer format may have keys that would be reported as typos.
  const { format } = data as { format?: unknown };
  if (typeof format === "number" && format > CONFIG_FORMAT)
    throw errorAt(
      ["format"],
      `This file has format ${format}, from a newer lancegc. This one reads ${CONFIG_FORMAT}.`,
    );

  const result = config.safeParse(data);
  if (result.success) return { config: result.data, errorAt };
  // A mistyped key is also a missing one, and the typo is the cause.
  const { issues } = result.error;
  const typo = issues.find((issue) => issue.code === "unrecognized_keys");
  if (typo) throw errorAt([...typo.path, typo.keys[0]!], unknownKey(typo.keys[0]!, typo.path.length === 0));
  const { path: place, message } = issues[0]!;
  throw errorAt(place, `"${place.findLast((step) => typeof step === "string")}" ${message}`);
}

function unknownKey(key: string, atTop: boolean): string {
  if (atTop && key === "collect")
    return 'Only the flag --collect turns deleting on. Here, "collect: false" exempts an entry of "tables".';
  if (key === "token") return "The token is read from the variable LANCEGC_TOKEN, never from this file.";
  const valid = Object.keys(atTop ? config.shape : tableEntry.shape);
  const plain = (word: string): string => word.slice(0, 100).toLowerCase().replaceAll(/[-_ ]/g, "");
  const [nearest] = valid.toSorted((a, b) => leven(plain(key), plain(a)) - leven(plain(key), plain(b)));
  const owner = atTop ? "a config file" : 'an entry of "tables"';
  return `${JSON.stringify(key)} is not a key of ${owner}. Did you mean "${nearest}"? The keys are ${valid.join(", ")}.`;
}

async function readBytes(path: string): Promise<Uint8Array> {
  try {
    if ((await stat(path)).size <= MAX_FILE_BYTES) return await readFile(path);
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    const why = code === "ENOENT" ? "it does not exist" : messageOf(cause);
    throw new UsageError(`Cannot read the config file ${path}: ${why}.`, { cause });
  }
  throw new UsageError(`${path} is over 1 MB, too large for a config file.`);
}
