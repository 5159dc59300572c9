import { readFile } from "node:fs/promises";
import type { Plugin } from "rolldown";

const MARK = "?core";

/**
 * Core uses a sliver of zod and the server nearly all of it. A module goes into one chunk with all that
 * anybody uses of it, so a shared copy would have every command compile the server's share.
 */
export function ownZodForCore(): Plugin {
  return {
    name: "own-zod-for-core",
    resolveId: {
      filter: [
        { kind: "include", expr: { kind: "importerId", pattern: /\?core$/, params: { cleanUrl: false } } },
        { kind: "include", expr: { kind: "id", pattern: /^zod\/mini$/, params: { cleanUrl: false } } },
      ],
      async handler(source, importer = "") {
        if (!importer.endsWith(MARK) && !/packages[\\/]core[\\/]/.test(importer)) return null;
        const resolved = await this.resolve(source, importer.replace(MARK, ""));
        return resolved && { id: resolved.id + MARK, moduleSideEffects: false };
      },
    },
    load: {
      filter: { id: /\?core$/ },
      handler: async (id) => ({ code: await readFile(id.replace(MARK, ""), "utf8"), moduleType: "js" }),
    },
  };
}
