import { OUTCOMES, ofFailure, withoutHook } from "../describe/consequences.js";
import { callerOf, doubtOfPackage } from "../describe/phrases.js";
import { explorationOf } from "../explore/explore.js";
import { crashInTmux, rejectedPastGate } from "../explore/gates.js";
import { inputsOf, MARKED, ruleInputOf } from "../explore/inputs.js";
import { hasEffect } from "../explore/moves.js";
import { type Proof, tryEvent } from "../explore/proof.js";
import { mishapIn } from "../explore/session/situation.js";
import { beforeTranscript } from "../explore/session/transcripts.js";
import { seriesOf } from "../explore/sizes.js";
import { bareLineOf } from "../hook/target.js";
import { adviceOn } from "../model/advice.js";
import type { FindingCode } from "../model/names.generated.js";
import { hasMadeUpWorld, inWorld } from "../model/scenario.js";
import { lastLineOf, stepsOf } from "../model/trace.js";
import { type Crash, crashIn, isMistakeInCode, missesUnknownField } from "../observe/complaints.js";
import { isDenied, meaningOf } from "../observe/meaning.js";
import { missingProgramsIn } from "../observe/missing-programs.js";
import { lacksCommand } from "../observe/start.js";
import type { Setup, Trial } from "../run/trial.js";
import type { Check, Fault } from "./check.js";

interface Crashed {
  /** Absent for a failing status with no such sign. */
  crash?: Crash;
  /** The commit has none of the files that the hook picks. */
  hasEmptyList?: true;
  /** What tmux says of one of its commands. */
  complaint?: string;
}

/** dash gives a line's number without the word. */
const RUN_BY_SH = /^[^:]+: \d+: /;

const FOLLOWERS: readonly FindingCode[] = [
  "unread-stdin",
  "blocked-writer",
  "wrong-decision",
  "bad-output",
  "cannot-block",
  "folder-sensitive",
  "unquoted-path",
];

export const crashes: Check<Crashed> = {
  drain: true,
  after: ["cannot-start"],

  async find(proof) {
    const { settings, base } = proof;
    const { checks, eventAssumed } = settings;
    const [baseline] = await seriesOf(proof);
    if (proof.fails("cannot-start") || baseline.timedOut) return [];
    const rejected = (await rejectedPastGate(proof)) ?? (await crashInTmux(proof));
    if (rejected !== undefined) return [rejected];
    const trial = (await unmasked(proof, baseline)) ?? baseline;
    const crash = crashIn(trial, settings);
    if (crash === undefined) return silentFailureIn(proof, trial);
    if (hasMadeUpWorld(base.event) && !isMistakeInCode(crash.line, proof.scripts)) return [];
    if (crashIn(await proof.repeat(trial.scenario), settings) === undefined) return [];
    if (await isOfMadeUpText(proof, crash)) return [];
    if (checks === "all" && proof.isOrdinary && missesUnknownField(crash.line, trial))
      return onUnknownTool(proof, crash);
    // Without a named event, the hook may only have been sent one that is not meant for it.
    const isWarning =
      checks === "drain" ||
      !(crash.isCertain || lacksProgram(trial, settings)) ||
      // The files that it picks hold made-up text.
      ((eventAssumed ||
        (settings.handling.picking !== undefined && !isMistakeInCode(crash.line, proof.scripts))) &&
        !crash.isOfCode);
    const doubt = checks === "all" ? doubtOfPackage(crash.lacks, settings) : undefined;
    return [
      { trial, crash, at: crash.at, doubt, isWarning: isWarning || doubt !== undefined, explains: FOLLOWERS },
    ];
  },

  inSession: async (proof) => mishapIn(proof, await beforeTranscript(proof)),
  locate: (trace) => stepsOf(trace, "failed").at(-1)?.at ?? lastLineOf(trace),

  message: ({ trial: { exitStatus, scenario }, crash, hasEmptyList, complaint }, { event }) =>
    complaint !== undefined
      ? `tmux turns down the hook's command: ${complaint}.`
      : crash === undefined
        ? `The hook exits ${exitStatus} ${hasEmptyList ? "without a word for a commit that has none of the files which it looks for" : `on an ordinary ${event} event`}.`
        : `The hook ${scenario.world.line ? "crashes, and its command line hides that" : exitStatus === 0 ? "meets an error and goes on" : `crashes, and exits ${exitStatus}`}: ${crash.line}`,

  consequence: ({ trial }, settings) =>
    trial.scenario.world.line ? withoutHook(settings) : ofFailure(trial, settings),
  effect: ({ consequence, trial }, settings) =>
    consequence === "blocks-work"
      ? `${callerOf(settings)} takes the failure for a refusal, whatever the hook would have said.`
      : `${callerOf(settings)} ${trial.exitStatus === 0 ? "sees nothing wrong" : "carries on without the hook"}, so ${OUTCOMES[consequence]}.`,

  fix({ crash, complaint }, settings) {
    if (complaint !== undefined)
      return "Correct that command. `tmux list-commands` shows how each is written.";
    if (crash === undefined)
      return {
        shell:
          "Exit 0 where there is nothing to say. A last `test && command` gives its status to the script, and under set -e, `((n++))` or a grep that finds nothing ends it:\n  grep pattern || true",
        other: "Exit 0 where there is nothing to say.",
      };
    if (/\b0{40}\b/.test(crash.line))
      return "An id of zeros stands for a branch that is new or deleted. Test for it before you ask git.";
    return crash.isOfCode
      ? `Correct that error.${RUN_BY_SH.test(crash.line) ? " It ran under sh, which lacks bash's syntax: write plain sh, or start a script with bash." : ""}`
      : `Correct that error.${adviceOn("look", settings)}`;
  },
};

async function silentFailureIn(proof: Proof, trial: Trial): Promise<Fault<Crashed>[]> {
  const { settings, base } = proof;
  const { caller, event, checks, eventAssumed, wiring } = settings;
  if (await isStoppedByEmptyList(proof, trial)) return [{ trial, hasEmptyList: true }];
  if (checks === "drain" || !caller.catalog || eventAssumed || !proof.isOrdinary || base.event.expect)
    return [];
  if (!(await failsInSilence(trial, settings))) return [];
  if (!(await failsInSilence(await proof.repeat(trial.scenario), settings))) return [];
  const blocksAll = caller.roleOf(event) === "tool" && !wiring.matcher && (await isDenied(trial, settings));
  return [{ trial, isWarning: !blocksAll }];
}

/** A file's name was guessed, and its text is no file of that kind. With other text, the error is another. */
async function isOfMadeUpText(proof: Proof, { line }: Crash): Promise<boolean> {
  const { event } = proof.base;
  const content = inputsOf(event).find(({ text }) => text === MARKED.content);
  if (content === undefined || ruleInputOf(event)?.kind !== "path") return false;
  return crashIn(await tryEvent(proof, content.with("{}\n")), proof.settings)?.line !== line;
}

/** No fault, and no pass either unless the hook gets by with the fields that it names. */
async function onUnknownTool(proof: Proof, { line }: Crash): Promise<[]> {
  const { settings } = proof;
  const { runs } = await explorationOf(proof);
  if (runs.every(({ trial }) => crashIn(trial, settings) !== undefined))
    proof.doubt(
      `the input of its tool is not known, and it fails on a made-up one (${line}); give it a real event as its payload`,
    );
  return [];
}

/** The trial of a crash that the command line hides, as `2>/dev/null || true` does. */
async function unmasked(proof: Proof, baseline: Trial): Promise<Trial | undefined> {
  const { settings } = proof;
  const line = bareLineOf(settings.target);
  if (line === undefined || settings.checks === "drain" || baseline.stderr.bytes > 0) return undefined;
  const trial = await proof.repeat(inWorld(baseline.scenario, { line }));
  const crash = crashIn(trial, settings);
  // The whole line has parsed, so an error in its syntax now comes of the cut.
  return crash?.isCertain && !/^(?:\S*\/)?\w*sh: (?:1|-c): /.test(crash.line) ? trial : undefined;
}

/** Under `set -e`, a grep that picks the files ends the hook where the commit has none of that kind. */
async function isStoppedByEmptyList(proof: Proof, { exitStatus, stdout, stderr }: Trial): Promise<boolean> {
  if (!proof.settings.caller.sendsLines || exitStatus !== 1 || stdout.bytes + stderr.bytes > 0) return false;
  const { runs } = await explorationOf(proof);
  const ofFiles = runs.filter((run) => run.event.rule?.input === "file" && hasEffect(run));
  return ofFiles.some(({ move }) => stepsOf(move?.from.trace ?? [], "left").length === 0);
}

async function failsInSilence(trial: Trial, setup: Setup): Promise<boolean> {
  if (!trial.exitStatus || lacksCommand(trial) || lacksProgram(trial, setup)) return false;
  return (await meaningOf(trial, setup.event)) === "allow";
}

const lacksProgram = (trial: Trial, setup: Setup): boolean => missingProgramsIn(trial, setup).length > 0;
