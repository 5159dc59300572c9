// `npm run pack [-- <folder>]`: the tarballs of the command line and of each library. The folder defaults to dist.
import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { LIBRARIES, manifestOf, ROOT, run } from "./libraries.ts";

const [typed] = process.argv.slice(2);
const destination = typed ? resolve(process.env.INIT_CWD ?? ".", typed) : join(ROOT, "dist");
mkdirSync(destination, { recursive: true });

for (const folder of [ROOT, ...LIBRARIES]) {
  // Only pnpm applies publishConfig and replaces workspace: ranges. The root has neither.
  run(folder === ROOT ? "npm" : "pnpm", ["pack", "--pack-destination", destination], { cwd: folder });
  const { name, version } = manifestOf(folder);
  console.log(join(destination, `${name.replace("@", "").replace("/", "-")}-${version}.tgz`));
}
