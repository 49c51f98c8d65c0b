import { readdirSync } from "node:fs";
import { join } from "node:path";
import { type Loss, OUTCOMES, ofLoss } from "../describe/consequences.js";
import { lossUnder } from "../explore/confirm.js";
import { otherCheckouts } from "../explore/session/checkouts.js";
import { mishapIn } from "../explore/session/situation.js";
import { nativeSeriesOf } from "../explore/sizes.js";
import { inWorld, sized } from "../model/scenario.js";
import { stepsOf } from "../model/trace.js";
import { callerVariables, type Settings } from "../run/trial.js";
import { attempt } from "../support/errors.js";
import { isFolder, isInside, realPath } from "../support/files.js";
import { FILE_NOT_FOUND } from "../support/shell.js";
import type { Check } from "./check.js";

export const folderSensitive: Check<Loss> = {
  after: ["socket-stdin"],

  early({ settings }, { scenario, bytes }) {
    const folder = otherFolderFor(settings);
    const native =
      settings.caller.stdin === "socket" && scenario.delivery.stdin === "pipe"
        ? sized(scenario, bytes, "socket")
        : scenario;
    return folder === undefined ? undefined : inWorld(native, { folder });
  },
  async find(proof) {
    const { settings } = proof;
    const { caller, event } = settings;
    const folder = otherFolderFor(settings);
    if (folder === undefined) return [];
    const [control] = await nativeSeriesOf(proof);
    if (control.timedOut) return [];
    const trial = await proof.repeat(inWorld(control.scenario, { folder }));
    const loss = await lossUnder(proof, control, trial);
    if (loss === undefined) return [];
    const isBroken = loss.broken || loss.kind === "decision" || FILE_NOT_FOUND.test(trial.stderr.text);
    // The others need a user who starts the agent in a subfolder, or a session that starts anew there.
    const isEveryday = caller.folder === "current" && caller.roleOf(event) !== "start";
    return [{ trial, control, loss, isWarning: !isBroken || !isEveryday }];
  },

  inSession: async (proof) => mishapIn(proof, await otherCheckouts(proof)),
  locate: (trace) => stepsOf(trace, "touched").find(({ isAbsent }) => isAbsent)?.at,

  message: ({ trial, loss }) =>
    `The hook works in the project's folder. Started in ${trial.scenario.world.folder}/, ${loss.text}.`,

  consequence: ofLoss,
  effect: ({ consequence }, { caller }) =>
    `${caller.title} starts hooks in the folder ${caller.folder === "current" ? "that the agent last went to with cd" : "in which it was itself started"}. In a subfolder, ${OUTCOMES[consequence]}.`,

  fix(_, settings) {
    const [name] =
      Object.entries(callerVariables(settings)).find(([, value]) => value === settings.target.project) ?? [];
    const root = name === undefined ? "$(git rev-parse --show-toplevel)" : `\${${name}}`;
    return `Start every path from the project's folder, in the command and in the script:\n  "${root}"/path/to/hook`;
  },
};

const OF_A_PROJECT = /^\.git$|[.-]lock(?:b|\.json|\.yaml)?$/;

function otherFolderFor({ caller, target }: Settings): string | undefined {
  // A user's or a plugin's hook is proven in a folder that is not its own anyway.
  const isFixed = caller.folder === "project" || target.origin === undefined || target.cwd !== undefined;
  return isFixed || target.project === undefined ? undefined : subfolderOf(target.project);
}

/** One that an agent might go to. A project with only hidden ones still has the folder of its config. */
function subfolderOf(project: string): string | undefined {
  const names = (attempt(() => readdirSync(project)) ?? []).filter(
    (name) => isFolder(join(project, name)) && isInside(realPath(join(project, name)), realPath(project)),
  );
  // A project of its own may rightly have other rules.
  const isVisited = (name: string): boolean =>
    !/^(?:\.|node_modules$)/.test(name) &&
    !attempt(() => readdirSync(join(project, name)))?.some((entry) => OF_A_PROJECT.test(entry));
  const visited = ["src", ...names.sort()].find((name) => names.includes(name) && isVisited(name));
  return visited ?? names.find((name) => name !== ".git");
}
