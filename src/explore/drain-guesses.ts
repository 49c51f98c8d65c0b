// Trials in which a hook that drains may leave early after all: past a cap, or behind a variable that its source names.

import { prologueOf } from "../hook/sources.js";
import { adviceOn } from "../model/advice.js";
import { delivered, inWorld, type Scenario, sized } from "../model/scenario.js";
import { SIZE_LIMIT } from "../model/values.js";
import { lacksHiddenFolder } from "../run/sandbox/missing-resource.js";
import { isContained, leftUnread, realVariables, type Trial } from "../run/trial.js";
import { sizesIn } from "../source/numbers.js";
import { isExit } from "../source/refusals.js";
import { isInTest, type SourceSite } from "../source/script.js";
import { holdsNode, type Node } from "../source/tree.js";
import { environmentsOf, variablesIn } from "../source/variables.js";
import type { Environment } from "../support/host.js";
import { FILE_NOT_FOUND } from "../support/shell.js";
import { assignmentsOf, grouped, listed } from "../support/text.js";
import type { Proof } from "./proof.js";
import { baselineOf, isSlow, type SizeSeries } from "./sizes.js";

const GUESS_LIMIT = 32;
const LEAST_WAIT_MS = 200;

/** A cap in characters lets a fifth more bytes through, and a buffered reader takes a block more. */
const beyond = (cap: number): number => Math.min(SIZE_LIMIT - 1, Math.round(cap * 1.25) + 200_000);

/** Behind a cap above the largest size, a hook looks just like `cat`. */
export async function beyondCaps(proof: Proof, largest: Trial): Promise<SizeSeries[]> {
  const caps = sizesIn(proof.scripts).filter((cap) => cap * 1.25 >= largest.bytes && cap < SIZE_LIMIT - 1);
  if (proof.settings.sizesChosen) {
    const untried = caps.find((cap) => cap >= largest.bytes && largest.bytes > 0);
    if (untried !== undefined)
      proof.note(`the source names ${grouped(untried)}, which no chosen size exceeds`);
    return [];
  }
  for (const cap of new Set([...caps.slice(0, 1), ...caps.slice(-1)])) {
    const trial = await proof.run({ ...sized(proof.base, beyond(cap)), guessed: true });
    if (leftUnread(trial)) return [[largest, trial]];
    if (!trial.timedOut) continue;
    proof.note(`the source names ${grouped(cap)}, and a larger event than that ran out of time`);
    break;
  }
  return [];
}

/** The paths that only a variable opens, tried in a sandbox. One that may leave early, and cannot be judged, is a doubt. */
export async function behindVariables(proof: Proof, series: SizeSeries): Promise<SizeSeries[]> {
  const { settings } = proof;
  const allSeries: SizeSeries[] = [];
  const guesses = guessesFor(proof);
  const { launch } = settings.target;
  // No variable can come before the prologue that wraps a whole line.
  if (guesses.length === 0 || (launch.kind === "shell" && launch.whole)) return [];
  const names = [...new Set(guesses.flatMap(Object.keys))];
  const sandboxed = !isContained(settings);
  const { bytes } = series.findLast((trial) => !trial.timedOut && !isSlow(trial)) ?? series[0];
  const plain = inWorld(sized(proof.base, bytes), { sandboxed });
  const control = sandboxed ? await controlInSandbox(proof, plain) : series[0];
  if (typeof control === "string") {
    const advice = `${adviceOn("envCase", settings)} tries one for real`;
    proof.note(`not tried: ${listed(names)}. A guess needs a sandbox (${control}); ${advice}`);
    await doubtOptOuts(proof, names, "a guess needs a sandbox in which the hook works");
    return [];
  }

  const settled = new Set<string>();
  for (const env of guesses.slice(0, GUESS_LIMIT)) {
    if (Object.keys(env).some((name) => settled.has(name))) continue;
    const trial = await proof.run({ ...inWorld(plain, { env }), guessed: true });
    // A guess may be nonsense to the hook. Only leaving as though all were well is its fault.
    const isMissing = FILE_NOT_FOUND.test(trial.stderr.text) && !FILE_NOT_FOUND.test(control.stderr.text);
    const isDeprived = isMissing && sandboxed && lacksHiddenFolder(trial.stderr.text);
    const leftEarly = leftUnread(trial) && (isDeprived || (trial.exitStatus === 0 && !isMissing));
    if (leftEarly || trial.timedOut) for (const name of Object.keys(env)) settled.add(name);
    if (!leftEarly) continue;
    if (trial.exitStatus === 0) allSeries.push([trial]);
    else
      proof.doubt(
        `with ${assignmentsOf(env)} it stops before it reads, for lack of a file that the sandbox hides; ${adviceOn("envCase", settings)} tries that for real`,
      );
  }
  if (guesses.length > GUESS_LIMIT)
    proof.note(
      `${guesses.length - GUESS_LIMIT} less likely values of variables in the source were not tried`,
    );
  // Without one of its files, the hook may have gone another way than it does for real.
  const hidden = sandboxed && allSeries.length === 0 ? await hiddenPathOf(proof) : undefined;
  if (hidden !== undefined) await doubtOptOuts(proof, names, `a guess's sandbox hides ${hidden}`);
  return allSeries;
}

function guessesFor({ scripts, settings }: Proof): Environment[] {
  const given = settings.envCases.map(assignmentsOf);
  return environmentsOf(variablesIn(scripts).filter(({ name }) => !(name in realVariables(settings)))).filter(
    (env) => !given.includes(assignmentsOf(env)),
  );
}

/** The trial that guesses are held against, or why there is none. */
async function controlInSandbox(proof: Proof, plain: Scenario): Promise<Trial | string> {
  const control = (await proof.lackOfSandbox()) ?? (await proof.repeat(plain));
  return typeof control !== "string" && (control.timedOut || leftUnread(control))
    ? "there the hook does not read its event even without one"
    : control;
}

async function hiddenPathOf({ settings }: Proof): Promise<string | undefined> {
  return (await import("../run/sandbox/missing-resource.js")).hiddenPathFor(settings);
}

/** A doubt for each of these variables that may make the hook leave before it reads, unless the user has named a value. */
async function doubtOptOuts(proof: Proof, names: readonly string[], why: string): Promise<void> {
  const { settings, scripts } = proof;
  const baseline = await baselineOf(proof);
  const isLeaving = (node: Node): boolean =>
    node.kind === "return" || (isExit(node) && !/^[1-9]/.test(node.children[0]?.text ?? ""));
  const optOuts = variablesIn(scripts)
    .filter(({ name }) => names.includes(name) && !settings.envCases.some((env) => Object.hasOwn(env, name)))
    .map(({ name, branches }) => ({
      name,
      gates: branches.filter(({ node }) => holdsNode(node, isLeaving)),
    }))
    .filter(({ gates }) => gates.length > 0);
  if (baseline.bytes === 0 || optOuts.length === 0) return;
  const waitMs = LEAST_WAIT_MS + 3 * baseline.ownMs;
  const { trace } = await proof.trace(delivered(baseline.scenario, { isWithheld: true, waitMs }));
  const hasPrologue = scripts.slice(0, 2).some((script) => prologueOf(script).size > 0);
  const isEarly = (gate: SourceSite): boolean =>
    gate.script.language === "other" || (trace.length === 0 && !hasPrologue)
      ? !hasPrologue
      : trace.some(({ at }) => isInTest(gate, at));
  const advice = `name a value with ${adviceOn("envCase", settings)}`;
  for (const { name, gates } of optOuts)
    if (gates.some(isEarly)) proof.doubt(`${name} may make it exit before it reads, and ${why}; ${advice}`);
}
