import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import {
  adjustPolicy,
  buildPolicy,
  loadPolicy,
  PRESET_NAMES,
  presetPolicy,
  type Policy,
  type PolicyFlags,
} from "@lancegc/policies";
import { ApiError } from "../api-error.ts";
import type { ListedPolicy, PolicyChoice } from "../contract/policies.ts";
import type { PolicyRef } from "../jobs/job-context.ts";

interface Entry extends Pick<ListedPolicy, "source" | "assumptions"> {
  ref: PolicyRef;
}

/** The policies that the server was started with, each under a name of its own. */
export class PolicyCatalog {
  readonly #entries = new Map<string, Entry>();

  constructor() {
    for (const name of PRESET_NAMES) this.#keep(presetPolicy(name), "preset", undefined);
  }

  /** For the operator's options only: this reads files, and runs their custom rules' modules. */
  async add(source: string | object, directory: string, flags: PolicyFlags = {}): Promise<PolicyRef> {
    const given = typeof source === "string" ? await loadPolicy(source, { directory }) : buildPolicy(source);
    const policy = adjustPolicy(given, flags);
    const hasCode = typeof source === "string" && policy.spec.rules.some(({ rule }) => rule === "custom");
    const file = hasCode ? { path: resolve(directory, source), flags } : undefined;
    const adjusted = !isDeepStrictEqual(policy.spec.rules, given.spec.rules);
    const stem = adjusted ? `${policy.name} (adjusted)` : policy.name;
    for (let count = 1; ; count++) {
      const name = count === 1 ? stem : `${stem} ${count}`;
      // The description would tell of the rules as they were.
      const spec = { ...policy.spec, name, ...(adjusted && { description: undefined }) };
      const namesake = this.#entries.get(name)?.ref;
      if (!namesake) return this.#keep({ ...policy, spec }, "configured", file);
      if (isDeepStrictEqual([namesake.spec.rules, namesake.file], [spec.rules, file])) return namesake;
    }
  }

  /** For requests: reads no file and loads no module. */
  choose(choice: PolicyChoice): PolicyRef {
    if (typeof choice !== "string") return { spec: buildPolicy(choice).spec };
    const entry = this.#entries.get(choice);
    if (entry) return entry.ref;
    const names = [...this.#entries.keys()].join(", ");
    throw new ApiError(
      "bad-usage",
      `There is no policy ${JSON.stringify(choice)}. The policies are ${names}.`,
    );
  }

  list(): Omit<ListedPolicy, "tableCount">[] {
    return [...this.#entries].map(([name, { ref, source, assumptions }]) => ({
      name,
      source,
      document: { ...ref.spec, rules: ref.spec.rules.map((rule) => ({ ...rule })) },
      assumptions,
      editable: !ref.file,
    }));
  }

  #keep({ spec, rules }: Policy, source: Entry["source"], file: PolicyRef["file"]): PolicyRef {
    const assumptions = rules.map(({ name, assumption }) => ({ rule: name, assumption }));
    const ref = { spec, file };
    this.#entries.set(spec.name, { ref, source, assumptions });
    return ref;
  }
}
