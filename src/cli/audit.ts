import { type Command, Option } from "commander";
import { audit } from "../audit/audit.js";
import { NIX_FLAGS, partFlags } from "../audit/nix/flags.js";
import { formatAudit } from "../audit/text.js";
import type { AuditOptions } from "../audit/types.js";
import { ProbeError } from "../errors.js";
import { printableJson } from "../text/printable.js";
import { collect } from "./arguments.js";
import { interruptible } from "./interruptible.js";
import { EXIT, wantsColour } from "./output.js";

interface Flags extends Omit<AuditOptions, "nixArgs" | "signal"> {
  format: "text" | "json";
}

export function define(command: Command): void {
  const nixFlags = [...NIX_FLAGS].map(([flag, values]) => `  ${[flag, ...values].join(" ")}`);
  command
    .usage("[options] INSTALLABLE|FILE.drv|PATH...\n       probe audit [options] -f FILE [ATTR...]")
    .description("Shows which proofs are build inputs, evaluation-only or waived. It builds nothing.")
    .argument("[TARGET...]", "flake installables, .drv files, store paths or links such as ./result")
    .option("--require <name>", "exit 1 unless this proof is truly a build input; repeatable", collect)
    .option("-r, --recursive", "cover all that the targets are built from, and list hooks with no proof")
    .option("-f, --file <file>", "the targets are attributes of this Nix file")
    .option("--expr <expression>", "the targets are attributes of this Nix expression")
    .option("--nix <program>", "the nix to run (default: the one on PATH)")
    .addOption(
      new Option("--format <format>", "the report on stdout").choices(["text", "json"]).default("text"),
    )
    // commander has no options of two values, as some of Nix's are.
    .allowUnknownOption()
    .addHelpText("after", `\nHanded to Nix:\n${nixFlags.join("\n")}`)
    .action(run);
}

async function run(words: string[], { format, ...flags }: Flags): Promise<void> {
  const { flags: nixFlags, others } = partFlags(words);
  const targets = others.filter((word) => word !== "--");
  const unknown = targets.find((word) => word.startsWith("-"));
  if (unknown !== undefined) throw new ProbeError(`unknown option ${unknown}; see probe audit --help`);
  const nixArgs = nixFlags.flatMap((flag) => flag.words);
  const report = await interruptible((signal) => audit(targets, { ...flags, nixArgs, signal }));
  process.exitCode = report.ok ? EXIT.ok : EXIT.failed;
  process.stdout.write(
    format === "json" ? printableJson(report) : formatAudit(report, { colour: wantsColour() }),
  );
}
