import { createReadStream, fstatSync } from "node:fs";
import type { Readable } from "node:stream";
import { type Command, Option } from "commander";
import { examineCaller } from "../caller-audit/examine.js";
import { formatCallerText } from "../caller-audit/text.js";
import type { CallerOptions } from "../caller-audit/types.js";
import { messageOf, ProbeError } from "../errors.js";
import { printableJson } from "../text/printable.js";
import { parseSeconds, secondsParser } from "./arguments.js";
import { interruptible } from "./interruptible.js";
import { complain, EXIT, wantsColour } from "./output.js";

interface Flags extends Omit<CallerOptions, "input" | "signal"> {
  input?: string;
  format: "text" | "json";
}

const INPUT_LIMIT_BYTES = 64_000_000;

export function define(command: Command): void {
  command
    .usage("[options] -- COMMAND... {hook} ...")
    .description(
      "Examines a program that runs hooks. The command runs three or four times, with a spy in place of {hook} and in $HOOKPROOF_HOOK.",
    )
    .argument("[COMMAND...]", "the program, and its arguments")
    .passThroughOptions()
    .option("--install <path>", "put the spy where the caller looks for its hook, and restore what was there")
    .option("--save <folder>", "keep the events for --payload, readable by you alone")
    .option(
      "--input <file>",
      "the command's stdin in every run; - for a pipe (default: a file after <, or none)",
    )
    .option("--timeout <seconds>", "for one run of the command (default: 60)", parseSeconds)
    .option(
      "--idle <seconds>",
      "how long the spy waits for EOF, or to be read (default: 5)",
      secondsParser("idle"),
    )
    .option("--cwd <folder>", "run the command in this folder")
    .addOption(
      new Option("--format <format>", "the report on stdout").choices(["text", "json"]).default("text"),
    )
    .action(run);
}

async function run(words: string[], { input: inputFile, format, ...flags }: Flags): Promise<void> {
  if (words.length === 0) throw new ProbeError("name a command that runs hooks; see probe caller --help");
  // A pipe is read only when asked for, because one that is merely inherited may never end.
  const input = await readInput(inputFile ?? (fstatSync(0).isFile() ? "-" : undefined));
  const report = await interruptible((signal) =>
    examineCaller(words, { ...flags, input, signal }).catch((error: unknown) => {
      // The signal is about to end this process, and the error may say where the user's hook is.
      if (signal.aborted && error instanceof ProbeError) complain(error);
      throw error;
    }),
  );
  if (input === undefined && fstatSync(0).isFIFO())
    report.notes.push("the command got no stdin; --input - hands it the pipe's");
  process.exitCode = report.ok ? EXIT.ok : EXIT.failed;
  process.stdout.write(
    format === "json" ? printableJson(report) : formatCallerText(report, { colour: wantsColour() }),
  );
}

async function readInput(file: string | undefined): Promise<Buffer | undefined> {
  if (file === undefined) return undefined;
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    const stream: Readable = file === "-" ? process.stdin : createReadStream(file);
    for await (const chunk of stream) {
      bytes += chunk.length;
      if (bytes > INPUT_LIMIT_BYTES) throw new Error(`it is larger than ${INPUT_LIMIT_BYTES / 1e6}M`);
      chunks.push(chunk);
    }
  } catch (error) {
    throw new ProbeError(`cannot read the input ${file}: ${messageOf(error)}`);
  }
  return Buffer.concat(chunks);
}
