import { UsageError } from "@lancegc/core";
import { isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, type Document } from "yaml";

export interface DocumentFile {
  data: unknown;
  /** An error that names the file, and the line of the key or list item at `path`. */
  errorAt: (path: readonly PropertyKey[], problem: string) => UsageError;
}

/** Parses YAML or JSON as editors and shells save them. JSON is read as the YAML that it also is. */
export function parseDocumentFile(bytes: Uint8Array, fileName: string): DocumentFile {
  const lineCounter = new LineCounter();
  const errorAtOffset = (offset: number, problem: string) =>
    new UsageError(`${fileName}, line ${Math.max(lineCounter.linePos(offset).line, 1)}: ${problem}`);

  const text = normalise(decode(bytes));
  if (text.includes("\0")) throw new UsageError(`${fileName} is not a YAML or JSON text file.`);
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true, logLevel: "error" });
  // A warning is a tag that the parser would ignore.
  const [error] = [...document.errors, ...document.warnings];
  if (error) {
    const message = error.code === "MULTIPLE_DOCS" ? "a second document starts here" : error.message;
    throw errorAtOffset(error.pos[0], `This is not valid YAML or JSON: ${message}.`);
  }
  if (document.contents === null) throw new UsageError(`${fileName} is empty.`);
  try {
    return {
      data: document.toJS(),
      errorAt: (path, problem) => errorAtOffset(offsetOf(document, path), problem),
    };
  } catch (cause) {
    throw new UsageError(`${fileName} is not valid YAML: ${(cause as Error).message}.`, { cause });
  }
}

/** Windows PowerShell writes UTF-16, and older editors Windows-1252. The decoders drop a byte order mark. */
function decode(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || second === 0) return new TextDecoder("utf-16le").decode(bytes);
  if ((first === 0xfe && second === 0xff) || first === 0) return new TextDecoder("utf-16be").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/** Keeps every line where it was. */
function normalise(text: string): string {
  // Text pasted from a web page is indented with no-break spaces, which YAML takes for part of a key.
  const lines = text.replaceAll(/\r\n?/g, "\n").replaceAll("\u00a0", " ");
  if (!/^\s*[{/]/.test(lines)) return lines;
  // JSON with comments, which YAML would take for values.
  return lines.replaceAll(/"(?:[^"\\\n]|\\.)*"|(?<![^\s,{}[\]"])(?:\/\/.*|\/\*[^]*?\*\/)/g, (match) =>
    match.startsWith('"') ? match : match.replaceAll(/[^\n]/g, " "),
  );
}

/** Where the path ends or, for a key that is missing, where the nearest thing around it starts. */
function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of path) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node)
      ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step)
      : undefined;
    const place = isSeq(node) ? node.items[Number(step)] : pair?.key;
    if (!isNode(place)) break;
    offset = place.range?.[0] ?? offset;
    node = pair ? pair.value : place;
  }
  return offset;
}
