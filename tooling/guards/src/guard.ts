/** A check in the product, a way to remove it, and the test that must then fail. */
export interface Guard {
  name: string;
  /** Relative to the repository, as is `test`. */
  file: string;
  /** Must occur once in `file`. White space is ignored, so the formatter may move it. */
  find: string;
  replace: string;
  test: string;
  /** Runs only the tests whose full name contains this text, which is much quicker. */
  only?: string;
}

/** Throws unless the guard's text occurs exactly once. */
export function withoutGuard(source: string, { name, file, find, replace }: Guard): string {
  const characters = find.match(/\S/g) ?? [];
  const pattern = new RegExp(characters.map(escapeRegExp).join("\\s*"), "g");
  const count = source.match(pattern)?.length ?? 0;
  if (count !== 1) throw new Error(`"${name}": ${file} has its text ${count} times: ${find}`);
  return source.replace(pattern, () => replace);
}

export const escapeRegExp = (text: string): string => text.replaceAll(/[$()*+.?[\\\]^{|}]/g, "\\$&");

type Row = [name: string, find: string, replace: string, scenario: string, only: string];

/** A short form for the guards in one file of core whose tests are scenarios. */
export const inCore = (file: string, rows: Row[]): Guard[] =>
  rows.map(([name, find, replace, scenario, only]) => ({
    name,
    file: `packages/core/src/${file}.ts`,
    find,
    replace,
    test: `tooling/scenarios/src/${scenario}.test.ts`,
    only,
  }));
