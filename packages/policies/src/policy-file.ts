import { readFile, realpath, stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { UsageError, type Rule } from "@lancegc/core";
import { checkSpec, type Blame } from "./check-spec.ts";
import { loadCustomRule } from "./custom-rule.ts";
import { parseDocumentFile } from "./document-file.ts";
import { buildRule, type Policy } from "./policy.ts";
import { PRESET_NAMES } from "./presets.ts";

const MAX_FILE_BYTES = 1_000_000;

export async function readPolicyFile(path: string, directory: string): Promise<Policy> {
  const absolute = resolve(directory, path);
  const { data, errorAt } = parseDocumentFile(await readBytes(absolute, path), path);
  const blame: Blame = errorAt;
  const spec = checkSpec(data, blame);
  const rules: Rule[] = [];
  for (const [index, rule] of spec.rules.entries()) {
    if (rule.rule !== "custom") rules.push(buildRule(rule));
    else {
      const beside = dirname(await realpath(absolute).catch(() => absolute));
      rules.push(
        await loadCustomRule(rule, beside, (at, problem) => blame(["rules", index, ...at], problem)),
      );
    }
  }
  return { name: spec.name, rules, spec };
}

async function readBytes(absolute: string, shown: string): Promise<Uint8Array> {
  const presets = `a preset (${PRESET_NAMES.join(", ")})`;
  try {
    const stats = await stat(absolute);
    if (stats.isDirectory())
      throw new UsageError(`The policy "${shown}" is a directory, not a file or ${presets}.`);
    if (stats.size > MAX_FILE_BYTES)
      throw new UsageError(`${shown} is over 1 MB, too large for a policy file.`);
    return await readFile(absolute);
  } catch (cause) {
    if (cause instanceof UsageError) throw cause;
    const { code, message } = cause as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR") {
      throw new UsageError(`The policy "${shown}" is neither ${presets} nor a file that exists.`, { cause });
    }
    throw new UsageError(`The policy file ${shown} cannot be read: ${message}`, { cause });
  }
}
