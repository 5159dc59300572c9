import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { requiredProgram } from "../required-program.ts";

const CACHE = fileURLToPath(new URL("../../../../.cache", import.meta.url));
const CACHED = join(CACHE, "minio/bin/minio");

/** The MinIO server, installed first if need be. Without one, says that `suite` is skipped; in CI, throws. */
export function findMinio(suite: string): string | undefined {
  return requiredProgram({
    suite,
    names: ["minio"],
    setting: "LANCEGC_MINIO",
    paths: [CACHED],
    install,
    remedy: "Install micromamba, with which the tests fetch conda-forge's minio-server, or put minio on PATH",
  });
}

/** Test files get here side by side, so each installs on its own and renames the one binary into place. */
function install(): void {
  mkdirSync(dirname(CACHED), { recursive: true });
  const staging = mkdtempSync(join(CACHE, "minio-install-"));
  try {
    const prefix = join(staging, "env");
    const { status, error, stderr } = spawnSync(
      "micromamba",
      ["create", "-y", "-q", "-p", prefix, "--override-channels", "-c", "conda-forge", "minio-server"],
      { encoding: "utf8", timeout: 300_000 },
    );
    if (status !== 0) throw new Error(`micromamba: ${error?.message ?? stderr.trim().split("\n").at(-1)}`);
    copyFileSync(join(prefix, "bin/minio"), join(staging, "minio"));
    renameSync(join(staging, "minio"), CACHED);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}
