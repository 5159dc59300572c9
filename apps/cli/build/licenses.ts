import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "rolldown";

/** The bundle holds other people's code, and so must carry their licences. */
export function licenses(): Plugin {
  return {
    name: "licenses",
    generateBundle(_, bundle) {
      const modules = Object.values(bundle).flatMap((file) => (file.type === "chunk" ? file.moduleIds : []));
      const packages = modules.flatMap(
        (id) => /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0] ?? [],
      );
      const notices = [...new Set(packages)]
        .filter((each) => existsSync(join(each, "package.json")))
        .map(noticeOf);
      this.emitFile({ type: "asset", fileName: "licenses.txt", source: notices.sort().join("\n\n") });
    },
  };
}

function noticeOf(directory: string): string {
  const read = (name: string): string => readFileSync(join(directory, name), "utf8").trim();
  const { name, version, license } = JSON.parse(read("package.json")) as Record<string, string>;
  const texts = readdirSync(directory, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(?:licen[cs]e|notice)/i.test(entry.name))
    .map((entry) => read(entry.name));
  return [`==== ${name} ${version} (${license}) ====`, ...texts].join("\n\n");
}
