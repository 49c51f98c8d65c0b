// Two calls at once. The first is held at one statement while the second runs, so each order is forced and none left to chance.

import type { Beside, ScenarioEvent } from "../../model/scenario.js";
import { inWorld } from "../../model/scenario.js";
import type { Location, StepOf, Trace } from "../../model/trace.js";
import { stepsOf } from "../../model/trace.js";
import { crashIn } from "../../observe/complaints.js";
import { isHeldBack, obstacleIn } from "../../observe/meaning.js";
import type { Traced } from "../../observe/tracer.js";
import type { Trial } from "../../run/trial.js";
import { tryParseJson, withTexts } from "../../support/json.js";
import { fairSample } from "../../support/maps.js";
import { firstOfEach, preferring } from "../../support/order.js";
import { FILE_NOT_FOUND } from "../../support/shell.js";
import { inParallel } from "../../support/tasks.js";
import type { Run } from "../moves.js";
import { linesIn, statementKey } from "../moves.js";
import type { Proof } from "../proof.js";
import { isSlow } from "../sizes.js";
import { firstWriteIn, secondCallOf } from "./later-calls.js";
import type { Mishap } from "./situation.js";
import { opens, runsThat } from "./situation.js";

const MOST_PAUSES = 6;
const WORDING = {
  when: "When two calls overlap",
  cause: "An agent runs several tools at once, and the hook for each",
  fix: "Give each call a temporary name of its own, and rename it into place. Hold a lock from reading a shared file to writing it, or only append.",
};

/** Before and after each statement that replaces or removes a file. */
function pausesIn(trace: Trace): { statement: StepOf<"ran">; at: Location }[] {
  const pauses = trace.flatMap((step, index) => {
    if (step.kind !== "wrote" || step.onlyAdds) return [];
    const around = [stepsOf(trace.slice(0, index), "ran").at(-1), stepsOf(trace.slice(index), "ran")[0]];
    return around.flatMap((statement) => (statement ? { statement, at: step.at } : []));
  });
  return fairSample(
    firstOfEach(pauses, ({ statement }) => statementKey(statement)),
    MOST_PAUSES,
  );
}

/** The same action on another file, or with other words. */
const siblingOf = (event: ScenarioEvent): ScenarioEvent =>
  withTexts(event, (text, key) => (key === "pattern" ? text : text.replace(/my(?:file|arg)/g, "$&x")));

/** The files without what differs from call to call: only their layout and their small numbers stay. */
function outlineOf({ session }: Trial): string {
  const texts = session?.state.map((text) =>
    text.replace(/[\w:./+-]*\w/g, (word) => (/^:?\d{1,3}$/.test(word) ? word : "w")),
  );
  return JSON.stringify(texts?.sort());
}

const countOfJson = ({ session }: Trial): number =>
  session?.state.filter((text) => /^\s*[[{]/.test(text) && tryParseJson(text) !== undefined).length ?? 0;
const secondOf = (trial: Trial): Trial => ({ ...trial, ...trial.session?.beside });

export async function raceIn(proof: Proof): Promise<Mishap[]> {
  const { settings } = proof;
  if (!settings.caller.overlaps?.(settings.event)) return [];
  const writers = await runsThat(proof, firstWriteIn);
  const harmless = writers.find(({ run }) => !run.holds)?.run;
  if (harmless === undefined) return [];
  for (const { run } of writers.filter((one, index) => index === 0 || one.run === harmless)) {
    const found = await raceOf(proof, run, siblingOf(harmless.event));
    if (found !== undefined) return [found];
  }
  return [];
}

async function raceOf(proof: Proof, run: Run, other: ScenarioEvent): Promise<Mishap | undefined> {
  const { settings } = proof;
  const alone = await proof.trace(secondCallOf(proof, run));
  const pauses = pausesIn(alone.trace);
  if (pauses.length === 0 || obstacleIn(alone.trial, settings) || isSlow(alone.trial)) return undefined;
  // A copy of the event is traced anew.
  const play = (pause?: Beside["pause"]): Promise<Traced> =>
    proof.trace(
      inWorld({ ...alone.trial.scenario, event: { ...run.event } }, { beside: { event: other, pause } }),
    );
  const inTurn = await play();
  const control = inTurn.trial;
  const known = new Set([alone, inTurn].flatMap(({ trace }) => [...linesIn(trace)]));
  const failureIn = (before: Trial, after: Trial): string | undefined => {
    const crash = crashIn(before, settings) ? undefined : crashIn(after, settings);
    const misses = FILE_NOT_FOUND.test(after.stderr.text) && !FILE_NOT_FOUND.test(before.stderr.text);
    if (crash) return `one crashes: ${crash.line}`;
    return misses || (after.exitStatus === 1 && before.exitStatus === 0)
      ? "one fails on a file that the other has changed"
      : undefined;
  };
  const harmIn = async ({
    trial,
    trace,
  }: Traced): Promise<{ what: string; isWarning: boolean } | undefined> => {
    if (trial.timedOut) return undefined;
    // A hook that takes another way has noticed the other call, and may mean to give way to it.
    const isUnaware = [...linesIn(trace)].every((line) => known.has(line));
    const isOpened =
      isUnaware &&
      run.event.rule &&
      !(await isHeldBack(secondOf(trial), settings)) &&
      (await opens(control, trial, proof));
    if (isOpened) return { what: "one lets through what it otherwise holds back", isWarning: false };
    const isLost =
      isUnaware &&
      outlineOf(control) !== outlineOf(alone.trial) &&
      outlineOf(trial) === outlineOf(alone.trial);
    const isTorn =
      trial.session?.state.length === control.session?.state.length &&
      countOfJson(trial) < countOfJson(control);
    const what =
      failureIn(control, trial) ??
      failureIn(secondOf(control), secondOf(trial)) ??
      (isTorn ? "they leave a torn file" : isLost ? "one's update to a file is lost" : undefined);
    return what === undefined ? undefined : { what, isWarning: true };
  };
  // Long enough for a call that nothing holds up, on a machine as busy as this one is.
  const mostSeconds = 1 + Math.round(control.durationMs / 200);
  const playAt = ({ statement: { at, word, ownLine = at.line } }: (typeof pauses)[number]): Promise<Traced> =>
    play({ line: ownLine, word, mostSeconds });
  const raced = await inParallel(pauses, settings.width, playAt);
  const harms = await Promise.all(raced.map(harmIn));
  for (const [index, pause] of preferring(
    [...pauses.entries()],
    ([index]) => harms[index]?.isWarning === false,
  )) {
    const [harm, { trial }] = [harms[index], raced[index] as Traced];
    if (harm === undefined || !(await harmIn(await playAt(pause))) || (await harmIn(await play()))) continue;
    const failed = [trial, secondOf(trial)].find((one) => one.stderr.bytes > 0) ?? trial;
    return { ...harm, wording: WORDING, trial: harm.isWarning ? failed : trial, control, at: pause.at };
  }
  return undefined;
}
