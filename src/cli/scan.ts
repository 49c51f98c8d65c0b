import { createInterface } from "node:readline";
import type { Command } from "commander";
import { discover, scan } from "../library.js";
import type { FoundHook } from "../model/discovery.js";
import { DISCOVER_OPTIONS, SCAN_OPTIONS, type ScanOptions } from "../model/options.js";
import { FORMATS, type Format } from "../model/report.js";
import { EXIT, exitStatusOf, hasError } from "../model/status.js";
import { formatReport } from "../report/formats.js";
import { painter } from "../report/paint.js";
import { formatFound, formatList } from "../report/scan-list.js";
import { formatScan } from "../report/scan-text.js";
import { ProbeError } from "../support/errors.js";
import { counted } from "../support/numbers.js";
import { printable } from "../support/printable.js";
import { addFlags, formatFlag, givenOptions } from "./flags.js";
import { interruptible } from "./interruptible.js";
import { wantsColour } from "./output.js";

const CLEAR_LINE = "\r\u001b[K";

export function define(command: Command): void {
  command
    .usage("[options] [PATH...]")
    .description(
      "Finds the hooks that configs register, and proves each, isolated, as its caller would run it.",
    )
    .argument("[PATH...]", "folders or config files (default: the current folder)")
    .option("--list", "show the hooks, and run none");
  addFlags(command, DISCOVER_OPTIONS).option("--no-config", "use no hookproof.json");
  addFlags(command, SCAN_OPTIONS)
    .addOption(formatFlag(FORMATS))
    .action((paths: string[], flags: { list?: boolean; format: Format }) =>
      (flags.list ? list : run)(paths, givenOptions(command, SCAN_OPTIONS), flags.format),
    );
}

async function list(paths: string[], options: ScanOptions, format: Format): Promise<void> {
  if (format !== "text" && format !== "json")
    throw new ProbeError(`--list prints text or json, not ${format}`);
  const found = await discover(paths, options);
  process.exitCode = hasError(found.problems) ? EXIT.noVerdict : EXIT.ok;
  process.stdout.write(formatList(found, format, { colour: wantsColour() }));
}

async function run(paths: string[], given: ScanOptions, format: Format): Promise<void> {
  const showsProgress = process.stderr.isTTY && process.env.TERM !== "dumb";
  const options: ScanOptions = {
    ...given,
    onProgress: (done, total) =>
      showsProgress && process.stderr.write(`${CLEAR_LINE}Proving hooks: ${done} of ${total}`),
  };
  const report = await interruptible((signal) =>
    scan(paths, { ...options, signal, confirm: (hooks, problem) => confirm(hooks, problem, signal) }).finally(
      () => showsProgress && process.stderr.write(CLEAR_LINE),
    ),
  );
  process.exitCode = exitStatusOf(report);
  process.stdout.write(
    format === "text" ? formatScan(report, { colour: wantsColour() }) : formatReport(report, format),
  );
}

/** Lists the commands, and asks only where a person can answer. */
async function confirm(hooks: readonly FoundHook[], problem: string, signal: AbortSignal): Promise<boolean> {
  const commands = hooks.flatMap((hook) => formatFound(hook, painter(false)));
  process.stderr.write(`${commands.join("\n")}\n\n`);
  if (!process.stdin.isTTY || !process.stderr.isTTY) return false;
  process.stderr.write(
    `Hooks cannot be isolated here: ${printable(problem)}.\n` +
      `Run ${counted(hooks.length, "hook")} above with your rights, many times each? [y/N] `,
  );
  const lines = createInterface({ input: process.stdin, terminal: false, signal });
  try {
    for await (const answer of lines) return /^y(?:es)?$/i.test(answer.trim());
    return false;
  } finally {
    lines.close();
  }
}
