import { mentions } from "../hook/hints/variables.js";
import { plainPlan } from "../run/pacing.js";
import type { Lab, Run } from "../run/runner.js";
import { callerVariables, SPACED_PREFIX } from "../run/stage.js";
import { couldNotStart } from "./cannot-start.js";
import { type Check, stderrOf } from "./check.js";
import { confirmedFault } from "../prove/confirm.js";

/** An error that names the path only as far as its space. */
const SPLIT_PATH = new RegExp(`/${SPACED_PREFIX}(?! hookproof|%20|\\\\ )`);

export const unquotedPath: Check = {
  code: "unquoted-path",
  always: true,
  async run({ lab, ladder: [baseline] }) {
    const names = pathVariablesIn(lab);
    if (names.length === 0 || baseline.timedOut) return [];
    // Both go through a link, so that the space is all that differs.
    const plain = await lab.repeat({ ...plainPlan(baseline.bytes), paths: "plain" });
    if (plain.timedOut || couldNotStart(lab, plain)) return [];
    const spaced = await lab.repeat({ ...plain.plan, paths: "spaced" });
    const trouble = splitsPath(spaced)
      ? "the path is split at the space"
      : (await confirmedFault(lab, plain, spaced))?.text;
    if (trouble === undefined) return [];
    const [name] = names;
    const quotedByCaller = lab.settings.caller.rewrite?.(`$${name}`, { [String(name)]: "a b" }) === "'a b'";
    return [
      {
        code: "unquoted-path",
        message: `When ${names.join(" or ")} holds a space, ${trouble}.`,
        // The real path may have a space already.
        explains: couldNotStart(lab, baseline) ? "cannot-start" : undefined,
        fix: quotedByCaller
          ? `This caller quotes the variable itself, so leave it bare in the command, and quote paths in the script:\n  $${name}/hook.sh`
          : `Put the variable in double quotes, here and in the script:\n  "\${${name}}"/hook.sh`,
        stderr: stderrOf(spaced),
      },
    ];
  },
};

function pathVariablesIn({ target, settings }: Lab): string[] {
  const { launch } = target;
  if (launch.kind !== "shell") return [];
  return Object.entries(callerVariables(target, settings))
    .filter(([name, value]) => value.startsWith("/") && mentions(launch.line, [name]))
    .map(([name]) => name);
}

function splitsPath(run: Run): boolean {
  return SPLIT_PATH.test(run.stderr.text);
}
