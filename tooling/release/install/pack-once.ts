import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT, run } from "../src/libraries.ts";

/** Packs the tarballs into a folder that all the checks share. */
export default function packOnce(project) {
  const work = realpathSync(mkdtempSync(join(tmpdir(), "lancegc-install-")));
  run(process.execPath, [join(ROOT, "tooling/release/src/pack.ts"), work]);
  project.provide("work", work);
  return () => rmSync(work, { recursive: true, force: true });
}
