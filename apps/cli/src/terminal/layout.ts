import { stripVTControlCharacters } from "node:util";
import { eastAsianWidth } from "get-east-asian-width";

const MAX_LINE_WIDTH = 100;

function widthOf(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  let width = 0;
  for (const character of stripVTControlCharacters(text).replace(/\p{M}/gu, "")) {
    width += eastAsianWidth(character.codePointAt(0)!);
  }
  return width;
}

export function truncate(text: string, width: number): string {
  let kept = "";
  for (const character of text) {
    if ((width -= widthOf(character)) < 0) break;
    kept += character;
  }
  return kept;
}

/** Lines of aligned cells, which may be coloured. `align` has an `l` or an `r` for each column. */
export function columns(rows: readonly (readonly string[])[], align: string, indent = ""): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, index) => (widths[index] = Math.max(widths[index] ?? 0, widthOf(cell))));
  }
  return rows.map((row) => {
    const cells = row.map((cell, index) => {
      const padding = " ".repeat(widths[index]! - widthOf(cell));
      return align[index] === "r" ? padding + cell : cell + padding;
    });
    return (indent + cells.join("  ")).trimEnd();
  });
}

/** Keeps `wrapped` from breaking inside the text, which must be `safe` already. */
export const unbroken = (text: string): string => text.replaceAll(" ", "\0");

/** `prefix` and then `text`, which on a terminal continues below its own start. Logs get one line. */
export function wrapped(prefix: string, text: string): string {
  if (!process.stdout.isTTY) return prefix + text.replaceAll("\0", " ");
  const indent = widthOf(prefix);
  const room = Math.max(30, Math.min(process.stdout.columns || 80, MAX_LINE_WIDTH) - indent);
  const lines: string[] = [];
  // A size stays with its unit.
  for (const word of text.split(/ (?!(?:[KMGTP]i)?B\b)/)) {
    const last = lines.at(-1);
    if (last !== undefined && widthOf(`${last} ${word}`) <= room) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return prefix + lines.join(`\n${" ".repeat(indent)}`).replaceAll("\0", " ");
}
