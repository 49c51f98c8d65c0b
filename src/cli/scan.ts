import { createInterface } from "node:readline";
import { type Command, Option } from "commander";
import { CALLER_NAMES } from "../callers/index.js";
import { ProbeError } from "../errors.js";
import { FORMATS, type Format, formatReport } from "../report/formats.js";
import { painter } from "../report/paint.js";
import { formatFound, formatList, isComplete } from "../report/scan-list.js";
import { formatScan } from "../report/scan-text.js";
import { type DiscoverOptions, discover } from "../scan/discover.js";
import { type ScanOptions, scan } from "../scan/scan.js";
import { scanStatus } from "../scan/status.js";
import type { FoundHook } from "../scan/types.js";
import { counted } from "../text/numbers.js";
import { printable } from "../text/printable.js";
import { collect, parseEnvironment, parseSeconds } from "./arguments.js";
import { interruptible } from "./interruptible.js";
import { EXIT, wantsColour } from "./output.js";

interface Flags extends DiscoverOptions, Pick<ScanOptions, "checks" | "timeout" | "jobs" | "sourceHints"> {
  list?: boolean;
  size?: string[];
  env?: string[];
  format: Format;
}

const CLEAR_LINE = "\r\u001b[K";

export function define(command: Command): void {
  command
    .usage("[options] [PATH...]")
    .description(
      "Finds the hooks that configs register, and proves each, isolated, as its caller would run it.",
    )
    .argument("[PATH...]", "folders or config files (default: the current folder)")
    .option("--list", "show the hooks, and run none")
    .option("--user", "add the configs and installed plugins in your home")
    .addOption(
      new Option("--caller <name>", "only this caller's hooks; a named file is read as its").choices(
        CALLER_NAMES,
      ),
    )
    .option("--trust", "run the hooks without isolation, and follow links out of the scanned folders")
    .option("--config <file>", "use this hookproof.json for all hooks")
    .option("--no-config", "use no hookproof.json")
    .option("--jobs <count>", "hooks to run at once (default: three for each core, at most 16)", Number)
    .addOption(new Option("--checks <set>", "which checks to run (default: all)").choices(["drain", "all"]))
    .option("--size <bytes>", "an event size such as 300K or 2M; repeatable (default: 1K, 300K, 2M)", collect)
    .option("--env <name=value>", "set a variable in every trial; repeatable", collect)
    .option(
      "--timeout <seconds>",
      "for one trial (default: the hook's own, at most 60; else 10)",
      parseSeconds,
    )
    .option("--no-source-hints", "do not try the variables and caps that a hook's source names")
    .addOption(new Option("--format <format>", "the report on stdout").choices(FORMATS).default("text"))
    .action((paths: string[], flags: Flags) => (flags.list ? list(paths, flags) : run(paths, flags)));
}

async function list(paths: string[], { format, ...flags }: Flags): Promise<void> {
  if (format !== "text" && format !== "json")
    throw new ProbeError(`--list prints text or json, not ${format}`);
  const found = await discover(paths, flags);
  process.exitCode = isComplete(found) ? EXIT.ok : EXIT.noVerdict;
  process.stdout.write(formatList(found, format, { colour: wantsColour() }));
}

async function run(paths: string[], { format, size, env, sourceHints, ...flags }: Flags): Promise<void> {
  const showsProgress = process.stderr.isTTY && process.env.TERM !== "dumb";
  const options: ScanOptions = {
    ...flags,
    sizes: size,
    env: parseEnvironment(env),
    // Its default must not override hookproof.json.
    sourceHints: sourceHints === false ? false : undefined,
    onProgress: (done, total) =>
      showsProgress && process.stderr.write(`${CLEAR_LINE}Proving hooks: ${done} of ${total}`),
  };
  const report = await interruptible((signal) =>
    scan(paths, { ...options, signal, confirm: (hooks, problem) => confirm(hooks, problem, signal) }).finally(
      () => showsProgress && process.stderr.write(CLEAR_LINE),
    ),
  );
  process.exitCode = scanStatus(report);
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
