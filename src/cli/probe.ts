import { type Command, Option } from "commander";
import { CALLER_NAMES } from "../callers/index.js";
import { ProbeError } from "../errors.js";
import type { ProbeOptions } from "../probe/options.js";
import { probe } from "../probe/probe.js";
import { FORMATS, type Format, formatReport } from "../report/formats.js";
import { receiptOf } from "../report/receipt.js";
import { collect, parseAssignment, parseEnvironment, parseSeconds } from "./arguments.js";
import { refuseGuess } from "./guesses.js";
import { interruptible } from "./interruptible.js";
import { EXIT, wantsColour } from "./output.js";
import { receiptWriter } from "./receipt-file.js";

interface Flags extends Omit<ProbeOptions, "env" | "payload"> {
  payload?: string;
  envCase?: string[];
  shell?: string;
  size?: string[];
  env?: string[];
  format: Format;
  receipt?: string;
}

export function define(command: Command): void {
  command
    .usage("[options] [--] HOOK [ARG...]\n       probe [options] --shell COMMAND")
    .description("Proves, by running it, that a hook keeps its side of the contract with its caller.")
    .argument("[HOOK...]", "the executable, and its arguments")
    .passThroughOptions()
    .option("--shell <command>", "prove a command line instead of an executable")
    .addOption(new Option("--checks <set>", "which checks to run").choices(["drain", "all"]).default("all"))
    .option("--size <bytes>", "an event size such as 300K or 2M; repeatable (default: 1K, 300K, 2M)", collect)
    .option("--caller <name>", `run it as this caller does: ${CALLER_NAMES.join(", ")}`)
    .option("--event <name>", "the caller's event, such as PreToolUse")
    .option("--matcher <pattern>", "send an event that fits this matcher, such as Edit|Write")
    .option("--payload <file>", "your own event, which is completed and padded")
    .addOption(new Option("--expect <decision>", "what the event must get").choices(["deny", "allow"]))
    .option("--ignore <code>", "waive a finding; repeatable", collect)
    .option("--env <name=value>", "set a variable in every trial; repeatable", collect)
    .option("--env-case <name=value>", "also try the hook with this variable; repeatable", collect)
    .option("--timeout <seconds>", "for one trial (default: 10)", parseSeconds)
    .option("--cwd <folder>", "run the hook in this folder instead of a scratch one")
    .option("--real-home", "give the hook your HOME instead of a scratch one")
    .option("--real-env", "give the hook your environment instead of a small one")
    .option("--isolate", "run the hook under bubblewrap: no network, lasting writes or secrets")
    .option("--find-interpreter", "where a #! interpreter is missing, use the one of that name on PATH")
    .option("--no-source-hints", "do not try the variables and caps that the hook's source names")
    .addOption(new Option("--format <format>", "the report on stdout").choices(FORMATS).default("text"))
    .option("--receipt <file>", "also write the JSON report, without what differs from run to run")
    .action(run);
}

async function run(
  words: string[],
  { shell, size, env, envCase = [], payload, format, receipt, ...flags }: Flags,
  command: Command,
): Promise<void> {
  if (shell !== undefined && words.length > 0) throw new ProbeError("give a hook or --shell, not both");
  if (shell === undefined && words.length === 0)
    throw new ProbeError("name a hook to prove; see probe --help");
  const envCases = envCase.map((text) => Object.fromEntries([parseAssignment("--env-case", text)]));
  const options = { ...flags, sizes: size, env: parseEnvironment(env), envCases, payloadFile: payload };
  const writeReceipt = receipt === undefined ? undefined : receiptWriter(receipt);
  if (words[0] !== undefined && !followsDashes(words, command))
    refuseGuess(words[0], options.env.PATH ?? process.env.PATH ?? "");
  const report = await interruptible((signal) =>
    probe(shell === undefined ? words : { shell }, { ...options, signal }),
  );
  writeReceipt?.(formatReport(receiptOf(report), "json"));
  const failed = report.hooks.some(({ status }) => status === "failed");
  process.exitCode = report.ok ? EXIT.ok : failed ? EXIT.failed : EXIT.noVerdict;
  process.stdout.write(formatReport(report, format, { colour: wantsColour() }));
}

/** commander drops the `--`, but the hook's words are the last ones. An option may have taken it as its value. */
function followsDashes(words: readonly string[], command: Command): boolean {
  const before = process.argv.slice(0, -words.length);
  const count = (list: unknown[]): number => list.filter((word) => word === "--").length;
  return before.at(-1) === "--" && count(before) > count(Object.values(command.opts()).flat());
}
