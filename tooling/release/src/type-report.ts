import { readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { Extractor, ExtractorConfig } from "@microsoft/api-extractor";
import { emitTypes } from "./libraries.ts";

/** All that a library's main entry exports, with the unexported types that those reach. */
export function typeReport(folder: string, scratch: string): string {
  rmSync(join(folder, "dist"), { recursive: true, force: true });
  emitTypes(folder);
  const name = basename(folder);
  const entry = join(folder, "dist/index.d.ts");
  const quiet = { default: { logLevel: "none" } };
  const configObject = {
    projectFolder: folder,
    mainEntryPointFilePath: entry,
    newlineKind: "lf",
    compiler: {
      overrideTsconfig: {
        files: [entry],
        compilerOptions: {
          target: "es2023",
          module: "nodenext",
          strict: true,
          skipLibCheck: true,
          types: [],
        },
      },
    },
    apiReport: {
      enabled: true,
      reportFileName: name,
      reportFolder: scratch,
      reportTempFolder: join(scratch, "unused"),
      includeForgottenExports: true,
    },
    messages: {
      compilerMessageReporting: quiet,
      extractorMessageReporting: quiet,
      tsdocMessageReporting: quiet,
    },
  } as Parameters<typeof ExtractorConfig.prepare>[0]["configObject"];
  const config = ExtractorConfig.prepare({
    configObject,
    configObjectFullPath: undefined,
    packageJsonFullPath: join(folder, "package.json"),
  });
  Extractor.invoke(config, { localBuild: true, messageCallback: (message) => void (message.handled = true) });
  // Whether something has a comment is no part of the promise.
  const report = readFileSync(join(scratch, `${name}.api.md`), "utf8");
  return report.replace(/^ *\/\/ (?:@public|\(undocumented\)).*\n/gm, "");
}
