import { OUTCOMES, ofLoss } from "../describe/consequences.js";
import { neverRan } from "../describe/phrases.js";
import { lossUnder } from "../explore/confirm.js";
import { isStalled, seriesOf } from "../explore/sizes.js";
import { inWorld, type Scenario } from "../model/scenario.js";
import { lossBetween } from "../observe/difference.js";
import { sourcesOf } from "../observe/setup.js";
import { couldNotStart } from "../observe/start.js";
import { SPACED_PREFIX } from "../run/stage.js";
import { callerVariables, type Settings, type Trial } from "../run/trial.js";
import { listed } from "../support/text.js";
import type { Check } from "./check.js";

interface Unquoted {
  /** The caller's variables with a path that the command names. */
  names: string[];
  control: Trial;
  /** A clause about the hook. */
  trouble: string;
}

/** An error that names the path only as far as its space. */
const SPLIT_PATH = new RegExp(`/${SPACED_PREFIX}(?! hookproof|%20|\\\\ )`);

export const unquotedPath: Check<Unquoted> = {
  always: true,

  early: ({ settings }, baseline) => (pathNamesIn(settings).length > 0 ? spaced(baseline) : undefined),
  async find(proof) {
    const { settings } = proof;
    const names = pathNamesIn(settings);
    if (names.length === 0) return [];
    const [baseline] = await seriesOf(proof);
    if (baseline.timedOut) return proof.skip(neverRan(baseline));
    const trial = await proof.repeat(spaced(baseline));
    const isSplit = SPLIT_PATH.test(trial.stderr.text);
    const isAsUsual = !isSplit && (await lossBetween(baseline, trial, settings)) === undefined;
    const hasSpace = Object.values(callerVariables(settings)).some((value) => /\s/.test(value));
    if (isAsUsual && !hasSpace && !isStalled(baseline, settings)) return [];
    // Both go through a link, so that the space is all that differs.
    const control = await proof.repeat(inWorld(baseline.scenario, { paths: "plain" }));
    if (isStalled(control, settings)) return proof.skip(neverRan(control));
    const trouble = isSplit
      ? "the path is split at the space"
      : (await lossUnder(proof, control, trial))?.text;
    // The real path may have a space already.
    const explains = couldNotStart(baseline, settings) ? (["cannot-start"] as const) : [];
    return trouble === undefined ? [] : [{ trial, control, names, trouble, explains }];
  },

  message: ({ names, trouble }) => `When ${listed(names, "or")} holds a space, ${trouble}.`,

  consequence: ofLoss,
  effect: ({ consequence }) =>
    `In a folder whose path holds a space, the path does not reach the hook as it is, so ${OUTCOMES[consequence]}.`,

  fix: ({ names: [name = ""] }, { caller }) =>
    caller.rewrite?.(`$${name}`, { [name]: "a b" }) === "'a b'"
      ? `This caller quotes the variable itself, so leave it bare in the command, and quote paths in the script:\n  $${name}/hook.sh`
      : `Put the variable in double quotes, here and in the script:\n  "\${${name}}"/hook.sh`,
};

const spaced = ({ scenario }: Trial): Scenario => inWorld(scenario, { paths: "spaced" });

function pathNamesIn(settings: Settings): string[] {
  const [line] = sourcesOf(settings);
  const named = settings.target.launch.kind === "shell" ? (line?.text.match(/\w+/g) ?? []) : ([] as string[]);
  return Object.entries(callerVariables(settings)).flatMap(([name, value]) =>
    value.startsWith("/") && named.includes(name) ? name : [],
  );
}
