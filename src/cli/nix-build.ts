// The builder of the Nix library's derivations that need more than `probe`. It is no public command.
// usage: nix-build TASK JOB_FILE OUTPUT [SCRIPT]

import { mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { stringify } from "smol-toml";
import type { Problem } from "../model/report.js";
import { EXIT, failuresOf, hasError } from "../model/status.js";
import { resolveCommands } from "../nix/build/commands-resolved.js";
import type { ConfigJob } from "../nix/build/config/job.js";
import { Layout } from "../nix/build/config/layout.js";
import { proveJob } from "../nix/build/config/prove.js";
import { surveyConfigs } from "../nix/build/config/survey.js";
import { painter } from "../report/paint.js";
import { receiptOf } from "../report/receipt.js";
import { formatProblem } from "../report/scan-text.js";
import { formatHook, nameOf } from "../report/text.js";
import { ProbeError } from "../support/errors.js";
import { printable, printableJson } from "../support/printable.js";
import { complain } from "./output.js";

const plain = painter(false);
const [task, jobFile = "", output = "", script = ""] = process.argv.slice(2);

async function main(): Promise<boolean> {
  const job = JSON.parse(readFileSync(jobFile, "utf8"));
  if (task === "commands") {
    const receipt = resolveCommands(readFileSync(script, "utf8"), job);
    writeFileSync(output, printableJson(receipt));
    return tell(receipt.problems);
  }
  if (task === "prove") return proveAll(job);
  if (task === "survey") return survey(job);
  throw new ProbeError(`unknown task ${task}`);
}

async function proveAll(job: ConfigJob): Promise<boolean> {
  const report = await proveJob(job, layoutFor(job));
  for (const hook of report.hooks) process.stdout.write(formatHook(hook, plain));
  // Without -L, Nix may show only the last ten lines, so the errors come again at the end.
  for (const hook of report.hooks.filter(({ ok }) => !ok)) {
    const errors = failuresOf(hook);
    const causes = errors.map(({ severity, code, message }) => `${severity}[${code}]: ${printable(message)}`);
    console.log(`${nameOf(hook)}: ${causes.join(" ") || printable(hook.reason ?? "")}`);
  }
  tell(report.problems ?? []);
  writeFileSync(output, printableJson(receiptOf(report)));
  return report.ok;
}

/** Its output is the config's text, if it was given as Nix values. */
function survey(job: ConfigJob): boolean {
  for (const config of job.configs) {
    if (config.text !== undefined && config.fileName.endsWith(".toml"))
      config.text = stringify(JSON.parse(config.text));
    else if (config.text !== undefined) config.text = JSON.stringify(JSON.parse(config.text), null, 2);
  }
  writeFileSync(output, `${job.configs[0]?.text?.trimEnd() ?? ""}\n`);
  return job.isWaived || tell(surveyConfigs(job, layoutFor(job)));
}

function layoutFor(job: ConfigJob): Layout {
  mkdirSync("stage");
  return new Layout(realpathSync("stage"), job);
}

function tell(problems: readonly Problem[]): boolean {
  for (const problem of problems) console.log(formatProblem(problem, plain).trimEnd());
  return !hasError(problems);
}

main().then((ok) => {
  process.exitCode = ok ? EXIT.ok : EXIT.failed;
}, complain);
