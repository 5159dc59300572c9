import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import type { Handler } from "hono";
import { basePath } from "hono/route";
import { getMimeType } from "hono/utils/mime";
import { ApiError } from "../api-error.ts";

/** Serves the files that were there at start-up, from memory: no request ever becomes a path on the disk. */
export function dashboard(webRoot: string | undefined): Handler {
  const files = new Map<string, Uint8Array<ArrayBuffer>>();
  if (webRoot !== undefined && existsSync(webRoot)) {
    for (const entry of readdirSync(webRoot, { recursive: true, withFileTypes: true })) {
      const path = join(entry.parentPath, entry.name);
      if (entry.isFile()) files.set(`/${relative(webRoot, path).replaceAll(sep, "/")}`, readFileSync(path));
    }
  }
  return (c) => {
    const prefix = basePath(c).replace(/\/$/, "");
    const path = c.req.path.slice(prefix.length);
    // The page's links are relative.
    if (path === "") return c.redirect(`./${encodeURIComponent(prefix.slice(prefix.lastIndexOf("/") + 1))}/`);
    const name = path === "/" ? "/index.html" : path;
    const content = files.get(name);
    if (!content) {
      const why = path === "/" ? "This server has no dashboard." : "Nothing is here.";
      throw new ApiError("no-such-route", `${why} The routes are listed at ${prefix}/api/v1/openapi.json.`);
    }
    return c.body(content, 200, {
      "Content-Type": getMimeType(name) ?? "application/octet-stream",
      // The names of assets change with their content.
      "Cache-Control": name.startsWith("/assets/") ? "max-age=31536000, immutable" : "no-cache",
    });
  };
}
