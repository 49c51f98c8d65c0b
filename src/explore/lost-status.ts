// A hook gets as far as refusing, and yet ends in 0.

import { basename } from "node:path";
import { bareLineOf } from "../hook/target.js";
import type { Location, StepOf, Trace, TraceStep } from "../model/trace.js";
import { lastLineOf, stepsOf } from "../model/trace.js";
import { isHeldBack } from "../observe/meaning.js";
import type { Trial } from "../run/trial.js";
import { isExit, type Refusal, waitsOn } from "../source/refusals.js";
import type { SourceSite } from "../source/script.js";
import { isInTest, isSameLine, isWithin, locationOf, nodeTexts, ranIn, sitesIn } from "../source/script.js";
import { holdsNode, wordsIn } from "../source/tree.js";
import { preferring } from "../support/order.js";
import { findInTurn } from "../support/tasks.js";
import { isAllowedOnPurpose } from "./allowed.js";
import { type Exploration, explorationOf, plainTrialOf } from "./explore.js";
import { isMarked } from "./inputs.js";
import { hasEffect, linesIn, type Run, statementKey } from "./moves.js";
import { fires, type Proof, tryEvent } from "./proof.js";
import { workIn } from "./surroundings.js";

export interface LostStatus {
  trial: Trial;
  at: Location;
  how: "exit" | "variable" | "result" | "check" | "stale" | "swallowed";
  /** Nothing in the hook says that the status may be lost. */
  isSure: boolean;
}

type Loss = Omit<LostStatus, "trial">;
type Reader = (run: Run, proof: Proof, exploration: Exploration) => Loss | undefined;

/** What shows a status to be given up on purpose, and not acted on. */
const SHRUG = /^(?:true|:|exit|)$/;

export async function lostStatusIn(proof: Proof): Promise<LostStatus | undefined> {
  const { settings } = proof;
  const exploration = await explorationOf(proof);
  const found = exploration.runs
    .filter((run) => !run.holds && run.trial.exitStatus === 0 && fires(settings, run.event))
    .flatMap((run) =>
      [ofStaleStatus, ofExit, ofVariable, ofResult, ofPipe, ofDeclaration, ofCheck, ofIgnoredCheck]
        .flatMap((read) => read(run, proof, exploration) ?? [])
        .map((loss) => ({ run, loss })),
    );
  for (const { run, loss } of preferring(found, (one) => one.loss.isSure)) {
    const trial = await plainTrialOf(proof, run);
    const isLost = trial.exitStatus === 0 && !(await isHeldBack(trial, settings));
    if (isLost && !(await isAllowedOnPurpose(proof, trial))) return { trial, ...loss };
  }
  return swallowedIn(proof, exploration);
}

const isRefusal = (status: number, { settings }: Proof): boolean =>
  settings.caller.sendsLines ? status !== 0 : status === 2;

/** The first of a run's steps whose line has none like it in the run that it was made from. */
function firstNew<Kind extends TraceStep["kind"]>(
  run: Run,
  kind: Kind,
  fits: (step: StepOf<Kind>) => boolean,
) {
  const before = stepsOf(run.move?.from.trace ?? run.trace, kind).filter(fits);
  return stepsOf(run.trace, kind).find(
    (step) => fits(step) && !before.some(({ at }) => isSameLine(at, step.at)),
  );
}

/** The statements that run only in this run, from a step on. They are how the hook takes what happened there. */
function newAfter(step: TraceStep | undefined, { trace, move }: Run): StepOf<"ran">[] {
  const before = linesIn(move?.from.trace ?? trace);
  return stepsOf(trace.slice(trace.indexOf(step as TraceStep) + 1), "ran").filter(
    (one) => !before.has(statementKey(one)),
  );
}

const ofExit: Reader = (run, proof) => {
  const { settings, scripts } = proof;
  const exit = firstNew(run, "left", ({ status }) => isRefusal(status, proof));
  if (exit === undefined) return undefined;
  const { at } = exit;
  const inBranches = sitesIn(scripts, "call").filter((site) => isWithin(site, "branch"));
  // An exit that stands in no branch is only the script's end.
  const after = newAfter(exit, run).filter(
    (step) => step.word !== "exit" || inBranches.some((site) => ranIn([step], site)),
  );
  const endsInItsFile = lastLineOf(run.trace)?.file === at.file;
  if (!isOfChild(exit, run, proof) && after.every((step) => step.at.file !== "" || at.file === ""))
    return {
      at,
      how: after.length === 0 && bareLineOf(settings.target) ? "swallowed" : "exit",
      isSure: true,
    };
  if (!after.every(({ word }) => SHRUG.test(word))) return undefined;
  if (after.length > 0 && at.file !== "" && after.every((step) => step.at.file === ""))
    return { at, how: "swallowed", isSure: true };
  // A commit may well go on after a script that only advises.
  const isSure = after.length === 0 && (endsInItsFile || !settings.caller.sendsLines);
  return { at: after[0]?.at ?? at, how: "exit", isSure };
};

/** Only a shell's log says so. A program is a child where a shell script goes on after it, or another program has started it. */
function isOfChild({ at, isChild }: StepOf<"left">, { trace }: Run, { scripts }: Proof): boolean {
  const last = scripts.find(({ path }) => path !== undefined && path === lastLineOf(trace)?.file);
  const startsIt = (step: StepOf<"started">): boolean =>
    step.at.file === last?.path && step.words.some((word) => basename(word) === basename(at.file));
  return isChild ?? (last?.language === "shell" || stepsOf(trace, "started").some(startsIt));
}

/** A failure leads the hook to an exit that should pass it on, and which gets the status of something else. */
const ofStaleStatus: Reader = (run, proof, { sites, runs }) => {
  const { trace, trial, move } = run;
  const before = move?.from.trace ?? trace;
  const site = sites.find((one) => takesLastStatus(one) && ranIn(trace, one) && !ranIn(before, one));
  if (site === undefined || !firstNew(run, "left", ({ status, isChild }) => status === 0 && !isChild))
    return undefined;
  // Later work, such as a repair or another check, has a status of its own.
  const asksGit = stepsOf(trace, "started").at(-1)?.words.slice(0, 2).join(" ") === "git diff";
  if (asksGit || runs.some((one) => one.holds && ranIn(one.trace, site))) return undefined;
  const last = workIn(trace, proof).at(-1);
  const child = firstNew(run, "left", ({ status }) => isRefusal(status, proof));
  const hasFailed = child
    ? workIn(trace.slice(trace.indexOf(child)), proof).length === 0
    : trial.ranStandIn?.fails && workIn(before, proof).some(({ at }) => last && isSameLine(at, last.at));
  return hasFailed ? { at: locationOf(site), how: "stale", isSure: true } : undefined;
};

const ofVariable: Reader = (run, _, { sites }) => {
  const decides = ({ at, readAt }: StepOf<"dropped">): boolean =>
    readAt !== undefined && sites.some((site) => waitsOn(site, readAt) || isSameLine(locationOf(site), at));
  const step = firstNew(run, "dropped", decides);
  return step && { at: step.at, how: "variable", isSure: true };
};

/** A function gives a refusing status, or a guard's gives a reason, and its caller does not look. */
const ofResult: Reader = (run, proof, { sites }) => {
  const returns = sitesIn(proof.scripts, "return").filter((site) => ranIn(run.trace, site));
  const namesOf = (result: number): string[] => [
    String(result),
    ...sitesIn(proof.scripts, "assign").flatMap(({ node }) =>
      node.children[0]?.text === String(result) ? node.text : [],
    ),
  ];
  // A count may have the same value, but no return spells that out.
  const isStatus = ({ result }: StepOf<"dropped">): boolean =>
    typeof result === "number" &&
    isRefusal(result, proof) &&
    returns.some(({ node }) => wordsIn(node).some((word) => namesOf(result).includes(word)));
  // A shell's function has no result but its status.
  const isReturned = ({ at, words: [word, value] }: StepOf<"started">): boolean =>
    word === "return" && value === "2" && sites.some((site) => isSameLine(locationOf(site), at));
  const status =
    stepsOf(run.trace, "dropped").find(isStatus) ?? stepsOf(run.trace, "started").find(isReturned);
  if (status !== undefined) return { at: status.at, how: "result", isSure: true };
  if (!run.move?.aim || sites.length === 0 || hasEffect(run)) return undefined;
  const reason = firstNew(run, "dropped", ({ result }) => typeof result === "string");
  return reason && { at: reason.at, how: "result", isSure: false };
};

/** A check fails at the head of a pipe that only passes its output on. */
const ofPipe: Reader = (run, proof, { unreached }) => {
  const isPipe = ({ by }: StepOf<"dropped">): boolean => by === "pipe";
  const pipes = stepsOf(run.trace, "dropped").filter(isPipe);
  const step = pipes.find(({ at }) => isAwaited(at, run, unreached)) ?? firstNew(run, "dropped", isPipe);
  if (step === undefined || newAfter(step, run).some(({ word }) => !SHRUG.test(word))) return undefined;
  const { at } = step;
  const functions = nodeTexts(proof.scripts, "function");
  const words = wordsAt(at, run.trace);
  const isOwn = words.some((word) => functions.includes(word));
  const isWork = workIn(run.trace, proof).some((work) => isSameLine(work.at, at));
  if (!isOwn && !isWork) return undefined;
  if (isAwaited(at, run, unreached)) return { at, how: "check", isSure: true };
  // To git, the status of a check is the refusal itself.
  const isLogged = proof.settings.caller.sendsLines && words.includes("tee");
  return isLogged ? { at, how: "check", isSure: false } : undefined;
};

const ofDeclaration: Reader = (run, _, { unreached }) => {
  const step = stepsOf(run.trace, "dropped").find(({ by }) => by === "declaration");
  return step && isAwaited(step.at, run, unreached) ? { at: step.at, how: "check", isSure: true } : undefined;
};

/** A check fails before `|| true` or a pipe, and a refusal waits for that failure. */
const ofCheck: Reader = (run, proof, { unreached }) => {
  const failing = run.move?.from.trial.ranStandIn?.fails ? undefined : run.trial.ranStandIn;
  const check = workIn(run.trace, proof).findLast(
    ({ words: [name = ""] }) => basename(name) === basename(failing?.program ?? ""),
  );
  if (!failing?.fails || check === undefined) return undefined;
  const { at } = check;
  const first = run.trace.find((step) => step.at === at);
  const isShrugged = newAfter(first, run).every(({ word }) => SHRUG.test(word));
  const words = wordsAt(at, run.trace);
  const takesStatus = words.some((word) => /^(?:true|tee|tail|head|cat|sed)$/.test(word));
  const asksStatus = nodeTexts(proof.scripts, "name").includes("?");
  const readsOutput =
    (!asksStatus && words.some((word) => /^(?:[gm]?awk|wc|jq|cut)$/.test(word))) ||
    stepsOf(run.trace, "compared").some((step) => isSameLine(step.at, at) && isMarked(step.subject));
  return isShrugged && takesStatus && !readsOutput && isAwaited(at, run, unreached)
    ? { at, how: "check", isSure: true }
    : undefined;
};

/** A program starts a check that fails, goes on just as when it passes, and never refuses. */
const ofIgnoredCheck: Reader = (run, proof, { runs, unreached }) => {
  const { move, trace, trial, event } = run;
  const hasFailed = trial.ranStandIn?.fails || (event.garbled && event.files);
  if (!hasFailed || runs.some(({ holds }) => holds)) return undefined;
  const check = workIn(move?.from.trace ?? [], proof).at(-1);
  const script = proof.scripts.find(({ file }) => file === check?.at.file);
  if (!check || !script || script.language === "shell") return undefined;
  // What it prints may be what counts.
  const readsOutput = sitesIn([script], "name").some(
    (site) => /\bstdout$/.test(site.node.text) && isWithin(site, "assign", "comparison"),
  );
  const isIgnored =
    newAfter(trace[0], run).length === 0 &&
    !readsOutput &&
    unreached.some((site) => site.script === script && site.node.line > check.at.line);
  return isIgnored ? { at: check.at, how: "check", isSure: false } : undefined;
};

function wordsAt(at: Location, trace: Trace): string[] {
  return stepsOf(trace, "ran").flatMap((step) => (isSameLine(step.at, at) ? step.word : []));
}

/** Whether a refusal that no run got to tests the command on this line: itself, through `$?`, or through a variable that keeps that. */
function isAwaited(at: Location, { trace }: Run, unreached: readonly Refusal[]): boolean {
  const ran = stepsOf(trace, "ran");
  const next = { ...at, line: ran[ran.findLastIndex((step) => isSameLine(step.at, at)) + 1]?.at.line ?? 0 };
  const keepsStatus = (site: SourceSite): boolean =>
    isSameLine(locationOf(site), next) && takesLastStatus(site);
  const isOfCheck = (test: SourceSite): boolean =>
    isInTest(test, at) ||
    (test.node.text.includes("$?") && isInTest(test, next)) ||
    sitesIn([test.script], "assign").some(
      (site) => keepsStatus(site) && test.node.text.match(/\w+/g)?.includes(site.node.text),
    );
  // It may stand in no branch, after one that leaves where the check has passed.
  const isPastGuard = ({ script, node, conditions }: Refusal): boolean =>
    conditions.length === 0 &&
    node.line > at.line &&
    sitesIn([script], "branch").some(
      (test) => isOfCheck(test) && holdsNode(test.node, (one) => isExit(one) || one.kind === "return"),
    );
  return unreached.some((site) => keepsStatus(site) || site.tests.some(isOfCheck) || isPastGuard(site));
}

const takesLastStatus = ({ node }: SourceSite): boolean =>
  holdsNode(node, ({ kind, text }) => kind === "name" && text === "?");

/** For a hook that cannot be traced: it refuses once its command line is cut short. */
async function swallowedIn(proof: Proof, { runs, isTraced }: Exploration): Promise<LostStatus | undefined> {
  const line = isTraced || runs.some(({ holds }) => holds) ? undefined : bareLineOf(proof.settings.target);
  if (line === undefined) return undefined;
  const holds = async ({ event }: Run): Promise<boolean> =>
    isHeldBack(await tryEvent(proof, event, { line }), proof.settings);
  const run = await findInTurn(
    runs,
    async (one) => one.move && (await holds(one)) && !(await holds(one.move.from)),
  );
  if (run === undefined) return undefined;
  return { trial: await plainTrialOf(proof, run), at: { file: "", line: 1 }, how: "swallowed", isSure: true };
}
