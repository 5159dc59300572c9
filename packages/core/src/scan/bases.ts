import { StoreError, UsageError } from "../errors.ts";
import { parentOf } from "../format/layout.ts";
import { schemeOf } from "../store/store-for.ts";
import type { Table } from "../table.ts";

/**
 * The directories that a base path may mean; none if that cannot be told. A relative path was relative
 * to its writer's working directory, which is usually this one or lies above the table.
 */
export async function locateBase({ store, root }: Table, path: string): Promise<string[]> {
  if (schemeOf(path) !== schemeOf(root)) return [];
  const resolve = (candidate: string): Promise<string | undefined> =>
    store.resolve(candidate).catch((error: unknown) => {
      if (error instanceof UsageError || (error instanceof StoreError && error.code === "permission-denied"))
        return "";
      throw error;
    });
  if (path.startsWith("/") || /^[a-z0-9+]+:\//i.test(path)) {
    const resolved = await resolve(path);
    return resolved === "" ? [] : [resolved ?? path.replace(/^file:\/\//, "")];
  }
  const candidates = [path];
  for (let above = root; above !== "";) candidates.push(`${(above = parentOf(above))}/${path}`);
  const found = await Promise.all(candidates.map(resolve));
  return [...new Set(found.filter((each): each is string => Boolean(each)))];
}
