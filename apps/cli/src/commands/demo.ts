import type { Command } from "commander";
import type { DemoFlags } from "../demo/demo.ts";
import { jsonOption } from "../flags/table-flags.ts";
import type { Cli } from "../frame/cli.ts";

const HELP = `
It touches nothing but a temporary folder of its own, which it removes.

Examples:
  lancegc demo`;

export function register(program: Command, cli: Cli): void {
  program
    .command("demo")
    .description("make a bloated database, explain it, collect it and read every row back")
    .addOption(jsonOption())
    .addHelpText("after", HELP)
    .action(async (flags: DemoFlags) => {
      const { demo } = await import("../demo/demo.ts");
      await demo(cli, flags);
    });
}
