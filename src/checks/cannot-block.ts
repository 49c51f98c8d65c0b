import { type Answer, isGate } from "../callers/caller.js";
import { withoutHook } from "../describe/consequences.js";
import { phraseOf, printedBy } from "../describe/phrases.js";
import { isAllowedOnPurpose } from "../explore/allowed.js";
import { type LostStatus, lostStatusIn } from "../explore/lost-status.js";
import type { Proof } from "../explore/proof.js";
import { nativeSeriesOf } from "../explore/sizes.js";
import { adviceOn } from "../model/advice.js";
import { hasMadeUpWorld } from "../model/scenario.js";
import { lastLineOf, stepsOf } from "../model/trace.js";
import { holdsBack } from "../model/values.js";
import { givesOnlyReason, meaningOf, obstacleIn } from "../observe/meaning.js";
import { answerLineOf } from "../observe/places.js";
import { isAtStop } from "../observe/setup.js";
import { answerIn, type Settings, type Trial } from "../run/trial.js";
import type { Check } from "./check.js";

interface Unheard {
  meant: "deny" | "ask";
  answer: Answer;
  /** How the hook ends in 0 all the same. */
  lost?: LostStatus["how"];
}

const LOST: Readonly<Record<LostStatus["how"], string>> = {
  exit: "The hook gets to its refusal, and then ends with status 0",
  variable: "The hook sets the variable for its refusal in a subshell, and reads it outside",
  result: "A function of the hook gives its verdict, and the line that calls it throws that away",
  check: "The failure of a check does not reach the hook's status",
  stale: "After a failure the hook exits with a status that it has taken from something else, which is 0",
  swallowed: "The hook refuses, but the rest of its command line takes the status away",
};

export const cannotBlock: Check<Unheard> = {
  after: ["cannot-start", "socket-stdin", "crashes"],

  async find(proof) {
    const { settings, base } = proof;
    const { caller, event, handling } = settings;
    // Elsewhere, exit 2 is also how a hook shows a message.
    const isAsked = isGate(caller.roleOf(event)) || holdsBack(base.event.expect);
    const isStop = caller.roleOf(event) === "stop";
    if (!(isAsked || isStop) || caller.name === "generic" || proof.fails("cannot-start")) return [];
    const [trial] = await nativeSeriesOf(proof);
    const meant = obstacleIn(trial, settings) === undefined ? await meaningOf(trial, event) : "allow";
    const answer = await answerIn(trial, settings);
    if (!isAsked && meant === "deny")
      return handling.isAsync && !handling.wakes ? [{ trial, meant, answer, isWarning: true }] : [];
    if (meant !== "allow") {
      const explains = ["wrong-decision", "bad-output"] as const;
      return answer.decision === "allow" ? [{ trial, meant, answer, explains }] : [];
    }
    const lost = await lostStatusIn(proof);
    if (lost !== undefined)
      return [{ ...lost, meant: "deny", answer, lost: lost.how, isWarning: !lost.isSure }];
    if (answer.decision !== "allow" || !(await seemsToRefuse(proof, trial))) return [];
    if (holdsBack(base.event.expect)) return [{ trial, meant: "deny", answer, explains: ["wrong-decision"] }];
    const form = trial.exitStatus ? `exits ${trial.exitStatus}` : "gives a reason";
    const doubt = `it ${form} for ${phraseOf(base.event)}, which refuses nothing; ${adviceOn("settle", settings)}`;
    return [{ trial, meant: "deny", answer, isWarning: true, doubt: isStop ? undefined : doubt }];
  },

  locate: (trace, scripts, { trial }) =>
    stepsOf(trace, "left").findLast(({ status }) => status !== 0)?.at ??
    (trial.exitStatus ? lastLineOf(trace) : answerLineOf(trace, scripts)),

  message({ trial, meant, answer, lost, isWarning }, { caller, event, handling }) {
    if (lost !== undefined) return `${LOST[lost]}, so ${caller.title} carries on.`;
    const form =
      trial.exitStatus !== 0 && !trial.stdout.text.includes("{")
        ? `exit ${trial.exitStatus}`
        : `${printedBy(trial)} at exit ${trial.exitStatus}`;
    const cause = handling.isAsync
      ? `it is registered as async, so ${caller.title} does not wait for it`
      : (answer.rejection ?? `${form} is no refusal on ${event}`);
    return `The hook ${meant === "ask" ? "asks the user" : isWarning ? "seems to refuse" : "refuses"}, and ${caller.title} carries on: ${cause}.`;
  },

  consequence: ({ trial }, settings) => withoutHook(settings, trial),
  effect: ({ meant }) =>
    `What the hook ${meant === "ask" ? "asks about" : "refuses"} goes ahead all the same.`,

  async fix({ trial, meant, lost }, settings) {
    const { caller, event, handling } = settings;
    if (lost === "swallowed")
      return "End the command with the hook itself, with no `|| true` or pipe after it.";
    if (lost === "stale")
      return "Exit with a fixed status. `$?` is that of the very last command, and 0 after `if !`.";
    if (lost === "result") return "Use what the function returns, as in sys.exit(main()).";
    if (lost === "check")
      return {
        shell:
          "Test the check's own status: a pipe has that of its last command, unless pipefail is set, and `|| true` and `local` have 0.",
        python: "Test its returncode. subprocess.run raises only with check=True.",
        other: "Test the check's status. spawnSync does not throw when it fails.",
      };
    if (lost !== undefined)
      return {
        shell:
          "Refuse in the hook's own shell. A pipe's loop and `$(…)` are subshells, whose `exit` and variables stay there.",
        python: "Let the status out: catch Exception, since a bare `except:` also stops sys.exit.",
        node: "Let the status out: a later process.exit(0) overrides process.exitCode.",
        other: "Make the refusing status the one with which the process ends.",
      };
    if (handling.isAsync) return "Take the async setting out of the hook's registration.";
    if (trial.stdout.text.trim().search(/^[ \t]*\{/m) > 0 && trial.exitStatus === 0)
      return "Print the JSON alone on stdout, and send all else to stderr.";
    const spelling = caller.spellingsOf(event)[meant];
    if (spelling?.startsWith("exit")) return `On ${event}, refuse with ${spelling}.`;
    if (spelling !== undefined)
      return `On ${event}, ${meant === "deny" && spelling.startsWith("{") && (await refusesByStatus(settings)) ? "give the reason on stderr and exit 2, or exit 0 and print" : "say it like"} this:\n  ${spelling}`;
    return meant === "ask"
      ? `${caller.title} cannot ask on ${event}. Refuse instead.`
      : `Nothing can be refused on ${event}. Register the hook for an event that comes before the action.`;
  },
};

/** At a trigger it fails with a status that refuses nothing, or gives a reason and no decision. */
async function seemsToRefuse(proof: Proof, trial: Trial): Promise<boolean> {
  const { settings, base } = proof;
  const isExpected = holdsBack(base.event.expect);
  if (!(isExpected || base.event.guessed) || obstacleIn(trial, settings)) return false;
  if (!trial.exitStatus && !givesOnlyReason(trial.stdout.text)) return false;
  // A failure that only follows from a made-up program or file is no refusal, unless the hook chose its status.
  const mayBeChance = isExpected ? trial.exitStatus : isAtStop(settings) || hasMadeUpWorld(base.event);
  const exits = mayBeChance ? stepsOf((await proof.trace(base)).trace, "left") : undefined;
  if (exits?.every(({ status, isChild }) => status === 0 || isChild)) return false;
  return isExpected || !(await isAllowedOnPurpose(proof, trial));
}

async function refusesByStatus({ caller, event, handling }: Settings): Promise<boolean> {
  const { decision } = await caller.readAnswer(event, { exitStatus: 2, stdout: "", stderr: "No." }, handling);
  return decision === "deny";
}
