import type { Command } from "commander";
import { run } from "../library.js";
import { EXIT, hasError } from "../model/report.js";
import { RUN_OPTIONS } from "../model/run-options.js";
import { formatRun } from "../report/run-text.js";
import { addFlags, formatFlag, givenOptions } from "./flags.js";
import { interruptible, print } from "./process.js";

export function define(command: Command): void {
  command
    .usage("[options] [PATH] --command TEXT | --write FILE | --edit FILE | --tool NAME | --event NAME | …")
    .description(
      "Sends one action through the hooks that configs register, isolated, and shows what each does with it.",
    )
    .argument("[PATH]", "a folder or a config file", ".");
  addFlags(command, RUN_OPTIONS)
    .option("--verbose", "show every hook, and the event that they get")
    .option("--no-config", "use no hookproof.json")
    .addOption(formatFlag())
    .showHelpAfterError("Put a command or a prompt in quotes; see probe run --help.")
    .action(send);
}

async function send(
  path: string,
  { format, verbose }: { format: "text" | "json"; verbose?: boolean },
  command: Command,
): Promise<void> {
  const options = givenOptions(command, RUN_OPTIONS);
  const report = await interruptible((signal) => run(path, { ...options, signal }));
  process.exitCode = hasError(report.problems) ? EXIT.noVerdict : EXIT.ok;
  print(report, format, (...args) => formatRun(...args, verbose));
}
