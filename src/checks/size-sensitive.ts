import { ofLoss } from "../describe/consequences.js";
import { callerOf, LEAVES_UNREAD, sizeOf, subjectOf } from "../describe/phrases.js";
import { isSteady, lossUnder, narrow } from "../explore/confirm.js";
import { ruleInputOf } from "../explore/inputs.js";
import { type Proof, tryEvent } from "../explore/proof.js";
import { inLongSession } from "../explore/session/transcripts.js";
import { isSlow, nativeSeriesOf } from "../explore/sizes.js";
import { BELOW_EVERY_LIMIT, systemLimitAt } from "../explore/system-limits.js";
import { adviceOn } from "../model/advice.js";
import { isTrigger, sized } from "../model/scenario.js";
import { type Location, stepsOf, type Trace } from "../model/trace.js";
import { holdsBack } from "../model/values.js";
import { differenceOf, wordingOf } from "../observe/difference.js";
import { answerIn, isSpoilt, type Setup, type Trial } from "../run/trial.js";
import { isSameLine, nodeTexts, type Script } from "../source/script.js";
import type { Check, Fault } from "./check.js";

interface Sensitive {
  baseline: Trial;
  /** A clause about the hook. */
  what: string;
  /** The system's limit that lies at the threshold. */
  limit?: string;
  mayBeMeant?: boolean;
  /** What is large is a change in the repository, of this size. */
  changeBytes?: number;
}

/** A larger trial, with the smallest one and the one just below it. */
interface Step {
  /** With no padding, if that was sent. */
  plain: Trial;
  baseline: Trial;
  below: Trial;
  trial: Trial;
}

const RACE_ATTEMPTS = 8;
/** Node keeps 1 MiB of a child's output. */
const PAST_NODES_BUFFER = 1_200_000;
/** Few lines, since a hook may start a program for each. */
const LONG_LINE = `${"some text ".repeat(999)}some text\n`;

export const sizeSensitive: Check<Sensitive> = {
  after: ["hang", "socket-stdin", "late-input", "wrong-decision"],

  async find(proof) {
    const all = await nativeSeriesOf(proof);
    // Padding adds lines, which a guard may not be meant for. Only what more of them changes is due to size.
    const trials = isTrigger(proof.base.event) && all.length > 1 ? all.slice(1) : all;
    const [plain] = all;
    const smallest = trials[0] ?? plain;
    if (isSpoilt(smallest, proof.settings)) return proof.skip(LEAVES_UNREAD);
    if (proof.fails("late-input")) return proof.skip("the hook cannot wait for a large event");
    const baseline = smallest === plain ? plain : await heldWithLines(proof, plain, smallest);
    if (baseline === undefined) return onOneLine(proof, plain);
    const warnings: Fault<Sensitive>[] = [];
    for (const [index, trial] of trials.entries()) {
      if (trial.bytes <= baseline.bytes) continue;
      if (isSpoilt(trial, proof.settings)) {
        proof.skip(
          `the hook ${trial.timedOut ? "does not end on" : "does not read"} an event of ${sizeOf(trial)}`,
        );
        break;
      }
      const below = trials[index - 1] ?? baseline;
      const fault = await faultAt(proof, { plain, baseline, below, trial }, warnings.length > 0);
      if (fault !== undefined && (!fault.mayBeMeant || trial.staysSmall))
        return [{ ...fault, isWarning: trial.staysSmall }];
      // A deliberate limit at one size must not hide a breakage at the next.
      if (fault !== undefined) warnings.push({ ...fault, isWarning: true });
    }
    if (warnings.length > 0) return warnings.slice(0, 1);
    return [...(await inLargeChange(proof, plain)), ...(await behindSwitch(proof, baseline))].slice(0, 1);
  },

  inSession: async (proof) => (proof.found("hang") ? [] : inLongSession(proof)),
  message: ({ baseline, trial, what, limit, changeBytes }) =>
    changeBytes !== undefined
      ? `The hook holds back a small change. With ${Math.round(changeBytes / 1000)}K of harmless lines after it, ${what}.`
      : `${subjectOf(trial)} works on ${sizeOf(baseline)}. On ${sizeOf(trial)}, ${what}${limit === undefined ? "" : `, at ${limit}`}.`,

  consequence: ({ baseline, trial }, settings) =>
    trial.staysSmall && settings.caller.isMeasured ? "none" : ofLoss({ control: baseline, trial }, settings),

  effect({ trial, mayBeMeant, changeBytes }, settings) {
    if (changeBytes !== undefined) return "A lock file or generated code makes a change that large.";
    if (trial.staysSmall)
      return "This event has no field that grows, so it matters only if the hook also serves one that does.";
    if (mayBeMeant) return "A large event is treated differently. If that is meant, there is nothing to fix.";
    return `${callerOf(settings)} sends what it has whole, so a large event takes this path.`;
  },

  fix: ({ mayBeMeant, changeBytes }, settings) =>
    mayBeMeant
      ? `To say that it is meant, waive size-sensitive with ${adviceOn("waiver", settings)}.`
      : changeBytes !== undefined
        ? {
            node: "Give the call of git a larger maxBuffer, and refuse where it fails.",
            shell: "Pipe git's output into nothing that leaves early, such as grep -q or head.",
            other: "Read all that git prints before you wait for its end, and refuse where it fails.",
          }
        : {
            shell:
              'Pass the event on stdin, never as an argument or an exported variable, and pipe it into nothing that leaves early:\n  jq -r .tool_name <<<"$event"\n  grep -q pattern <<<"$text"',
            node: "Parse stdin only at its end, not chunk by chunk. Pass it on a child's stdin, not in its arguments. Set process.exitCode, as process.exit() cuts a long answer short.",
            python:
              "Parse all of stdin, not a slice of it. Pass it on a child's stdin, not in its arguments or environment:\n  subprocess.run(command, input=event)",
            other:
              "Pass the event on stdin, never as an argument or a variable, and finish writing before exit.",
          },
};

async function isOpened(control: Trial, trial: Trial, setup: Setup): Promise<boolean> {
  const [before, after] = [await answerIn(control, setup), await answerIn(trial, setup)];
  return !trial.timedOut && holdsBack(before.decision) && after.decision === "allow";
}

async function isAlwaysOpened(proof: Proof, small: Trial, large: Trial): Promise<boolean> {
  const isRight = async (one: Trial, isLarge: boolean): Promise<boolean> =>
    (await isOpened(small, one, proof.settings)) === isLarge;
  return (await isRight(large, true)) && isSteady(proof, small.scenario, large.scenario, isRight);
}

/** A trial with a few more lines in which the guard holds. A pipe inside it can lose a race even there, now and then. */
async function heldWithLines(proof: Proof, plain: Trial, first: Trial): Promise<Trial | undefined> {
  let trial = first;
  for (let attempt = 1; await isOpened(plain, trial, proof.settings); attempt++) {
    if (attempt === RACE_ATTEMPTS) return undefined;
    trial = await proof.repeat(first.scenario);
  }
  return trial;
}

/** For a guard that lets a further line through: the text grows on its own line instead. */
async function onOneLine(proof: Proof, plain: Trial): Promise<Fault<Sensitive>[]> {
  const { settings } = proof;
  const input = ruleInputOf(plain.scenario.event);
  if (input === undefined || input.kind === "path") return [];
  const grown = (bytes: number): Promise<Trial> =>
    tryEvent(proof, input.with(`${input.text.trimEnd()} # ${"x".repeat(bytes)}`));
  const baseline = await grown(1);
  if (await isOpened(plain, baseline, settings))
    return proof.skip("it refuses that text only with nothing after it");
  for (const bytes of settings.sizes.filter(Boolean)) {
    const trial = await grown(bytes);
    if (trial.timedOut) break;
    if (await isAlwaysOpened(proof, baseline, trial))
      return [{ baseline, trial, what: "it lets through what it held back" }];
  }
  return [];
}

/** For a guard that asks git what has changed, which is no part of its event. */
async function inLargeChange(proof: Proof, baseline: Trial): Promise<Fault<Sensitive>[]> {
  const { settings, scripts } = proof;
  const { event } = baseline.scenario;
  const { repository } = event;
  const isOfChange = /content|path/.test(ruleInputOf(event)?.kind ?? "");
  const bytes = settings.sizesChosen ? Math.max(...settings.sizes) : PAST_NODES_BUFFER;
  if (repository?.added === undefined || !isOfChange || bytes < BELOW_EVERY_LIMIT) return [];
  const added = `${repository.added.trimEnd()}\n${LONG_LINE.repeat(bytes / LONG_LINE.length)}`;
  const trial = await tryEvent(proof, { ...event, repository: { ...repository, added } });
  if (!(await isAlwaysOpened(proof, baseline, trial))) return [];
  const { trace } = await proof.trace(trial.scenario);
  const at = await newFailureIn(trace, baseline, proof);
  const knowsLimit =
    trial.stdout.bytes + trial.stderr.bytes > 0 ||
    stepsOf(trace, "compared").some(({ syntax, result }) => syntax === "above" && result);
  const mayBeMeant = at === undefined && (knowsLimit || !failsOnPipes(scripts));
  const what = "it lets that through";
  return [{ baseline, trial, what, changeBytes: added.length, at, mayBeMeant, isWarning: mayBeMeant }];
}

/** Where the hook meets an error that it does not meet in the small trial. */
async function newFailureIn(trace: Trace, small: Trial, proof: Proof): Promise<Location | undefined> {
  const usual = stepsOf((await proof.trace(small.scenario)).trace, "failed");
  return stepsOf(trace, "failed").find(({ at }) => !usual.some((one) => isSameLine(one.at, at)))?.at;
}

const failsOnPipes = (scripts: readonly Script[]): boolean =>
  nodeTexts(scripts, "string").includes("pipefail");

/** A guessed variable that switches the hook on may open the way to a breakage. */
async function behindSwitch(proof: Proof, baseline: Trial): Promise<Fault<Sensitive>[]> {
  for (const trial of proof.settings.mayGuess ? proof.trials : []) {
    if (!trial.scenario.guessed || !trial.scenario.world.env || isSpoilt(trial, proof.settings)) continue;
    if (!(await differenceOf(baseline, trial, proof.settings))?.broken) continue;
    const control = await proof.repeat(sized(trial.scenario, baseline.bytes));
    const loss = await lossUnder(proof, control, trial);
    if (loss?.broken) return [{ baseline: control, trial, what: loss.text, isWarning: true }];
  }
  return [];
}

async function faultAt(proof: Proof, step: Step, warned: boolean): Promise<Fault<Sensitive> | undefined> {
  const { plain, baseline, below, trial } = step;
  const first = await differenceOf(baseline, trial, proof.settings);
  if (first === undefined) return rewording(proof, step);
  if (warned && !first.broken) return undefined;
  if (proof.fails("wrong-decision") && ["decision", "status"].includes(first.kind)) return undefined;
  const lossAgainst = (control: Trial) =>
    lossUnder(proof, control, trial, sized(trial.scenario, trial.bytes));
  // Such a race also unsettles the baseline, and never the text alone, which is one write.
  const loss =
    (await lossAgainst(baseline)) ??
    (plain !== baseline && first.broken ? await lossAgainst(plain) : undefined);
  if (loss === undefined) return undefined;

  const shows = async (other: Trial): Promise<boolean> =>
    (await differenceOf(baseline, other, proof.settings))?.kind === first.kind;
  // Where the threshold decides between an error and a warning, the machine's speed must not.
  const threshold = first.broken && isSlow(trial) ? undefined : await narrow(proof, below, trial, shows);
  const traced = trial.scenario.event.rule && !trial.timedOut ? await proof.trace(trial.scenario) : undefined;
  const at = traced && (await newFailureIn(traced.trace, baseline, proof));
  const fault = { baseline, trial, what: first.text, threshold, at };
  if (first.broken) return fault;
  const explainsItself =
    trial.stderr.bytes > baseline.stderr.bytes || trial.stdout.bytes > baseline.stdout.bytes;
  const limit = threshold && systemLimitAt(threshold, proof.scripts, !explainsItself);
  return { ...fault, limit, mayBeMeant: limit === undefined };
}

/** Other words on stdout mean nothing, unless they are otherwise steady and turn at a limit of the system. */
async function rewording(proof: Proof, step: Step): Promise<Fault<Sensitive> | undefined> {
  const { baseline, below, trial } = step;
  const differs = (other: Trial): boolean => wordingOf(other) !== wordingOf(baseline);
  if (!differs(trial) || differs(below) || baseline.bytes >= BELOW_EVERY_LIMIT) return undefined;
  const [small, large] = [sized(trial.scenario, BELOW_EVERY_LIMIT), sized(trial.scenario, trial.bytes)];
  const isRight = (again: Trial, isLarge: boolean): boolean =>
    wordingOf(again) === wordingOf(isLarge ? trial : baseline);
  if (!(await isSteady(proof, small, large, isRight))) return undefined;
  const threshold = await narrow(proof, below, trial, differs);
  const hasPipefail = failsOnPipes(proof.scripts);
  if (threshold === undefined || !(threshold.exact || hasPipefail)) return undefined;
  const limit = systemLimitAt(threshold, proof.scripts, hasPipefail);
  return limit === undefined ? undefined : { baseline, trial, what: "its answer changes", threshold, limit };
}
