import { basename } from "node:path";
import { isAllowedOnPurpose } from "../explore/allowed.js";
import { explorationOf, guardRulesOf } from "../explore/explore.js";
import { scenarioOf } from "../explore/proof.js";
import { baselineOf } from "../explore/sizes.js";
import { playedAs, workIn } from "../explore/surroundings.js";
import { fedWith } from "../explore/ways/way.js";
import { commandLineOf } from "../hook/target.js";
import { adviceOn } from "../model/advice.js";
import type { FindingCode } from "../model/names.generated.js";
import { hasMadeUpWorld } from "../model/scenario.js";
import { holdsBack } from "../model/values.js";
import { obstacleIn } from "../observe/meaning.js";
import { isAtGate, isAtStop } from "../observe/setup.js";
import { answerIn } from "../run/trial.js";
import type { Refusal } from "../source/refusals.js";
import { locationOf, ranIn } from "../source/script.js";
import { wordsIn } from "../source/tree.js";
import { counted } from "../support/text.js";
import type { CodedFault, Engine } from "./engine.js";

/** The findings that can say why an answer was lost, best first. */
export const EXPLANATIONS: readonly FindingCode[] = [
  "cannot-start",
  "hang",
  "crashes",
  "cannot-block",
  "misreads-event",
  "bad-output",
];
/** Each says by itself why a guard holds nothing back. */
const CAUSES = EXPLANATIONS.concat("never-runs", "dead-rule", "hidden-error", "wrong-decision");

/** Those of a git hook or a Stop gate. What they wait on can only be arranged by exploring. */
async function gateRulesOf(ordinary: Engine): Promise<readonly Refusal[]> {
  const { settings } = ordinary;
  const { sites, runs, isTraced } = await explorationOf(ordinary);
  // A check that is started by its whole path, as with sys.executable, fails only on a broken file.
  const isOutOfReach = ({ words }: { words: string[] }): boolean =>
    /^\//.test(words[0] ?? "") && !playedAs(words, settings).canPlay;
  const isUnbroken = runs.every(({ event }) => !event.garbled);
  if (!isTraced || (isUnbroken && runs.some(({ trace }) => workIn(trace, ordinary).some(isOutOfReach))))
    return [];
  if (settings.caller.sendsLines) return isAtGate(settings) ? sites : [];
  // A hook that only notifies may well exit 1.
  return isAtStop(settings)
    ? sites.filter(({ node }) => wordsIn(node).some((word) => /^(?:2|block|deny)$/.test(word)))
    : [];
}

/** Why a guard that held nothing back in any of these proofs has no pass. */
export async function doubtOfGuard(
  ordinary: Engine,
  others: readonly Engine[],
  faults: readonly CodedFault[],
): Promise<string | undefined> {
  const { settings, base } = ordinary;
  // Its refusal was seen, and may be put up with on purpose.
  const isAdvisory = faults.some(
    ({ code, trial }) => code === "cannot-block" && !hasMadeUpWorld(trial.scenario.event),
  );
  const rules =
    settings.only === undefined
      ? [...guardRulesOf(settings), ...(isAdvisory ? [] : await gateRulesOf(ordinary))]
      : [];
  const [first] = rules;
  const isExplained = faults.some(({ code, severity }) => severity !== "warning" && CAUSES.includes(code));
  // One event with its expected decision is all that is asked of a single hook.
  if (first === undefined || isExplained || base.event.expect !== undefined) return undefined;
  const { sites, unreached, runs } = await explorationOf(ordinary);
  // A hook may choke on what is made up, and a stand-in may have played the very script that holds the rules.
  const counts = ({ base: { event } }: Engine): boolean => {
    if (sites.length === 0 || unreached.length < sites.length) return true;
    if (event.garbled) return event.garbled === "text" && !event.files;
    const trace = runs.find((run) => run.event === event)?.trace ?? [];
    return !event.standIns || sites.every(({ script }) => trace.some(({ at }) => at.file === script.file));
  };
  for (const engine of [ordinary, ...others].filter(counts)) {
    const trial = engine.trials[0] ?? (await baselineOf(engine));
    if (holdsBack((await answerIn(trial, settings)).decision) && !obstacleIn(trial, settings))
      return undefined;
  }
  if (await isAllowedOnPurpose(ordinary)) return undefined;

  const line = fedWith("", commandLineOf(settings.target));
  const unread =
    rules.length === 1 && !settings.caller.sendsLines
      ? await ordinary.trace(scenarioOf(settings, base.event, { line }))
      : undefined;
  const refusesUnread =
    unread?.trial.exitStatus === 2 || (unread?.trial.exitStatus === 1 && ranIn(unread.trace, first));
  if (unread && refusesUnread && !obstacleIn(unread.trial, settings)) return undefined;
  const tried = runs.length;
  const { file, line: number } = locationOf(first);
  const place = file === "" ? "its command" : `${basename(file)}:${number}`;
  const seen = tried > 1 ? `let all of ${counted(tried, "event")} through` : "was never seen to";
  return `it can refuse (${place}), and ${seen}; ${adviceOn("settle", settings)}`;
}
