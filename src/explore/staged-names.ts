// A hook that works on a commit's files, with names that such hooks tend to split or fail to unquote.

import { basename, dirname, join } from "node:path";
import type { Repository, ScenarioEvent } from "../model/scenario.js";
import { type Location, stepsOf } from "../model/trace.js";
import { isHeldBack, obstacleIn } from "../observe/meaning.js";
import type { Trial } from "../run/trial.js";
import { FILE_NOT_FOUND, SHELL_WORDS } from "../support/shell.js";
import { isSteady } from "./confirm.js";
import { explorationOf } from "./explore.js";
import { isMarked } from "./inputs.js";
import { hasEffect, type Run } from "./moves.js";
import { type Proof, tryEvent } from "./proof.js";
import { sampleRepositoryOf } from "./seeds.js";
import { baselineOf } from "./sizes.js";

const NAMES = [
  { what: "a space in a staged file's name", start: "my ", isWarning: false },
  { what: "non-ASCII text in a staged file's name", start: "naïve", isWarning: true },
];
const MOST_COMMITS = 3;

export interface LostFile {
  trial: Trial;
  control: Trial;
  what: string;
  at?: Location;
  isWarning: boolean;
}

/** A program misses the file, or a refusal is lost. A hook that has a rule against such names is no fault. */
export async function lostToStagedName(proof: Proof): Promise<LostFile[]> {
  const { settings } = proof;
  const baseline = await baselineOf(proof);
  if (obstacleIn(baseline, settings) !== undefined) return [];
  const { runs } = await explorationOf(proof);
  const isLister = ({ words }: { words: string[] }): boolean =>
    words[0] === "git" && words.some((word) => /^--name-|^ls-files|^--porcelain/.test(word));
  const lister = runs.flatMap(({ trace }) => stepsOf(trace, "started")).find(isLister);
  const useOfFile = ({ trace, event }: Run): Location | undefined =>
    stepsOf(trace, "started").findLast(
      ({ words }) =>
        !SHELL_WORDS.has(words[0] ?? "") && words.some((word) => word.includes(event.repository?.file ?? "")),
    )?.at;
  const own = runs.filter(
    ({ event }) => !event.standIns && !event.env && isMarked(basename(event.repository?.file ?? "")),
  );
  const commits = [
    ...new Set([own.find((run) => run.holds && hasEffect(run)), ...own.filter(useOfFile), own[0]]),
  ].flatMap((run) => run?.event ?? []);
  const usual: ScenarioEvent = { ...proof.base.event, repository: sampleRepositoryOf(settings) };
  const misses = ({ stdout, stderr }: Trial): boolean => FILE_NOT_FOUND.test(stdout.text + stderr.text);
  for (const event of runs.length === 0
    ? [usual]
    : lister || settings.handling.picking
      ? commits.slice(0, MOST_COMMITS)
      : []) {
    const repository = event.repository as Repository;
    const { file = "" } = repository;
    const send = (start: string): Promise<Trial> =>
      tryEvent(proof, {
        ...event,
        repository: { ...repository, file: join(dirname(file), start + basename(file)) },
      });
    const control = await send("my");
    for (const { what, start, isWarning } of misses(control) ? [] : NAMES) {
      const trial = await send(start);
      const isRight = ({ exitStatus }: Trial, isVaried: boolean): boolean => (exitStatus === 0) === isVaried;
      const isPassedOver =
        (await isHeldBack(control, settings)) &&
        trial.exitStatus === 0 &&
        (await isSteady(proof, control.scenario, trial.scenario, isRight));
      if (isPassedOver || (misses(trial) && misses(await send(start))))
        return [{ trial, control, what, isWarning, at: lister?.at }];
    }
  }
  proof.saw(
    `${baseline.exitStatus === 0 ? "allowed" : "refused"} an ordinary commit${lister && baseline.exitStatus === 0 ? ", with awkward file names too" : ""}`,
  );
  if (baseline.exitStatus !== 0)
    proof.advise(
      "It refuses the ordinary commit of a scratch repository. Add a case that it must allow, to show that it lets any through.",
    );
  return [];
}
