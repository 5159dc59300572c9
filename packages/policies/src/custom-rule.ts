import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Rule } from "@lancegc/core";
import type { Blame } from "./check-spec.ts";
import type { CustomRuleSpec } from "./policy-spec.ts";

const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** `module` is always a path on this machine: never a package name or a URL. */
export async function loadCustomRule(spec: CustomRuleSpec, directory: string, blame: Blame): Promise<Rule> {
  const path = resolve(directory, spec.module);
  if (!(await stat(path).catch(() => undefined))?.isFile()) {
    throw blame(
      ["module"],
      `There is no file ${path}. A module is a local path, relative to the policy file.`,
    );
  }
  let exports: Record<string, unknown>;
  try {
    exports = await import(pathToFileURL(path).href);
  } catch (error) {
    throw blame(["module"], `${spec.module} failed to load: ${messageOf(error)}`);
  }

  const name = spec.export ?? "default";
  const what = `The ${spec.export ? `export "${name}"` : "default export"} of ${spec.module}`;
  let rule = exports[name];
  if (rule === undefined) {
    const others = Object.keys(exports).join(", ") || "nothing";
    throw blame(["export"], `${what} does not exist. It exports ${others}; choose one with "export".`);
  }
  if (typeof rule === "function") {
    try {
      rule = await rule(spec.options ?? {});
    } catch (error) {
      throw blame([], `${what} threw: ${messageOf(error)}`);
    }
  } else if (spec.options) throw blame(["options"], `${what} is not a function, so it takes no options.`);

  if (isRule(rule)) return rule;
  throw blame(
    ["module"],
    `${what} is not a rule, or a function that returns one. A rule has a name, an assumption, and one or more of the functions judgeVersion, judgeFile and holdFile.`,
  );
}

/** One without a judge has probably mistyped its name, and a veto that never runs protects nothing. */
function isRule(value: unknown): value is Rule {
  const { name, assumption, judgeVersion, judgeFile, holdFile } = (value ?? {}) as Record<string, unknown>;
  const judges = [judgeVersion, judgeFile, holdFile].filter((judge) => judge !== undefined);
  return (
    typeof name === "string" &&
    typeof assumption === "string" &&
    judges.length > 0 &&
    judges.every((judge) => typeof judge === "function")
  );
}
