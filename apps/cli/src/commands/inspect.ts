import { scan } from "@lancegc/core";
import type { Command } from "commander";
import { alsoOption, jsonOption, URIS, type TableFlags } from "../flags/table-flags.ts";
import type { Cli } from "../frame/cli.ts";
import { conclude } from "../tables/entry.ts";
import { locateTables } from "../tables/locate.ts";
import { runTables } from "../tables/run-tables.ts";
import { formatBytes } from "../terminal/quantities.ts";
import { safe } from "../terminal/safe-text.ts";

export function register(program: Command, cli: Cli): void {
  program
    .command("inspect")
    .description("show where the bytes are")
    .argument(...URIS)
    .addOption(alsoOption())
    .addOption(jsonOption())
    .action(async (uris: string[], flags: TableFlags) => {
      const entries = await runTables(cli, await locateTables(cli, uris), {
        also: flags.also,
        blank: { bytes: { total: 0 } },
        async work({ location }, options) {
          const { bytes } = await scan(location, options);
          return { bytes };
        },
      });
      conclude(cli, entries, flags.json, () => {
        for (const { name, bytes } of entries) cli.print(`${safe(name)}  ${formatBytes(bytes.total)}`);
      });
    });
}
