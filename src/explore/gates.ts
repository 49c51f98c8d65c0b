// Follows a hook past a test such as `[ -n "$TMUX" ] || exit 0`, to the work that it does on its user's machine.

import type { Location } from "../model/trace.js";
import { stepsOf } from "../model/trace.js";
import type { Crash } from "../observe/complaints.js";
import { crashIn } from "../observe/complaints.js";
import { isKnown, lastMissedIn } from "../observe/missing-programs.js";
import { verbOf } from "../observe/reactions.js";
import { LOOKS_UP, withoutLaunchers } from "../observe/tools.js";
import type { Trial } from "../run/trial.js";
import { isInTmux } from "../run/trial.js";
import { oncePer } from "../support/maps.js";
import { explorationOf, plainTrialOf } from "./explore.js";
import { isMarked } from "./inputs.js";
import type { Move, Run } from "./moves.js";
import { comparisonMoves } from "./moves.js";
import type { Proof } from "./proof.js";
import { tryEvent } from "./proof.js";
import { Explorer } from "./search.js";
import { baselineOf, isStalled } from "./sizes.js";
import { variableMoves, workIn } from "./surroundings.js";

const MOST_MOVES = 30;

/** Something that went wrong in that work, as a plain trial shows it. */
export interface Stumble {
  trial: Trial;
  at?: Location;
}

/** The runs of the exploration, and those that go on from them with the variables that they tested. */
const runsPastGates = oncePer(async (proof: Proof): Promise<readonly Run[]> => {
  const { settings, base } = proof;
  if (!settings.opensGates || !proof.isOrdinary || isStalled(await baselineOf(proof), settings)) return [];
  const search = new Explorer(proof);
  const { runs } = await explorationOf(proof);
  const first = runs.length > 0 ? runs : await search.start([{ ...base.event, guessed: true }]);
  const movesOf = (run: Run): Move[] => [
    ...variableMoves(run, proof),
    ...(run.event.env ? comparisonMoves(run, settings) : []),
  ];
  await search.goOn(first, movesOf, MOST_MOVES);
  return [...runs, ...search.runs];
});

/** tmux, or a program that is all of the hook's work or lies behind the variable that it waits for, which it starts and does not find. */
export async function missingPastGate(proof: Proof): Promise<(Stumble & { program: string }) | undefined> {
  const { settings } = proof;
  const runs = (await runsPastGates(proof)).filter(({ event }) => !event.standIns && !event.files);
  const shut = runs.filter(({ event }) => !event.env);
  const usual = new Set(shut.flatMap(programsIn).map(({ program }) => program));
  const verbs = await Promise.all(shut.map(({ trial }) => verbOf(trial, settings)));
  const isIdle = !verbs.some(Boolean) && shut.every(({ trace }) => workIn(trace, proof).length === 0);
  // In a home, a hook whose only work is such a program does nothing at all.
  const onlyMisses = ({ trace, trial, holds }: Run, index: number): boolean =>
    !holds &&
    (!verbs[index] || lastMissedIn(trial) !== undefined) &&
    workIn(trace, proof).every(
      ({ words: [program = ""] }) => !program.includes("/") && !isKnown(program, settings),
    );
  const isInVain = settings.checks === "all" && !settings.mayLackPrograms && shut.every(onlyMisses);
  const tried = new Set<string>();
  for (const run of runs) {
    const { event } = run;
    const isGate = isIdle || isInTmux(event.env);
    for (const { program, at } of programsIn(run)) {
      const isAsked = program === "tmux" || isInVain || (isGate && !usual.has(program));
      if (!isAsked || tried.has(program) || isKnown(program, settings)) continue;
      tried.add(program);
      const trial = await plainTrialOf(proof, run);
      // The hook may hide the complaint, or find the program in a way of its own.
      const standIns = [{ program, fails: false, output: "" }];
      if (lastMissedIn(trial) === program || (await tryEvent(proof, { ...event, standIns })).ranStandIn)
        return { trial, at, program };
    }
  }
  return undefined;
}

/** Those that it started by their bare names. */
function programsIn({ trace }: Run): { program: string; at: Location }[] {
  return stepsOf(trace, "started").flatMap(({ at, words }) => {
    const [program = "/", ...rest] = withoutLaunchers(words);
    const isLookUp = words.slice(0, -rest.length - 1).some((word) => LOOKS_UP.test(word));
    return isLookUp || !/^\w[\w.+-]*$/.test(program) ? [] : { program, at };
  });
}

/** A command that tmux takes for a mistake, in words that the hook's own source holds. */
export async function rejectedPastGate(proof: Proof): Promise<(Stumble & { complaint: string }) | undefined> {
  const runs = (await runsPastGates(proof)).filter(({ trial }) => trial.rejections?.length);
  if (runs.length === 0) return undefined;
  const written = new Set(proof.scripts.flatMap(({ lines }) => lines.join(" ").split(/[^\w@-]+/)));
  for (const run of runs)
    for (const { complaint, word } of run.trial.rejections ?? []) {
      const steps = stepsOf(run.trace, "started").filter(({ words }) =>
        words.some((one) => /\btmux$/.test(one)),
      );
      if ((word !== undefined && !written.has(word)) || isMarked(complaint)) continue;
      const trial = await plainTrialOf(proof, run);
      // tmux calls a command by its whole name, and the hook may not.
      const clue = word ?? (/flag (-\w)/.exec(complaint) ?? / ([\w-]+)/.exec(complaint))?.[1] ?? "";
      const { at } = steps.find(({ words }) => words.some((one) => one.includes(clue))) ?? steps.at(-1) ?? {};
      if (trial.rejections?.some((one) => one.complaint === complaint)) return { trial, at, complaint };
    }
  return undefined;
}

/** tmux's variables are no guess at a value, so a crash with only those is the hook's own. */
export async function crashInTmux(proof: Proof): Promise<(Stumble & { crash: Crash }) | undefined> {
  for (const run of await runsPastGates(proof)) {
    const { env = {}, rule, standIns, files } = run.event;
    const isPlain = isInTmux(env) && Object.keys(env).length === 1 && !(rule ?? standIns ?? files);
    const before = run.move && crashIn(run.move.from.trial, proof.settings);
    if (!isPlain || before || !crashIn(run.trial, proof.settings)) continue;
    const trial = await plainTrialOf(proof, run);
    const crash = crashIn(trial, proof.settings);
    const isTypo = /\bTMUX_\w+/.test(crash?.line ?? "");
    // With no caller, the hook may only lack its arguments or its event.
    if (crash && (isTypo || (crash.isCertain && (crash.isOfCode || proof.settings.checks === "all"))))
      return { trial, crash, at: crash.at };
  }
  return undefined;
}
