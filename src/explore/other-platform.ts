// Runs a hook as it would fare where a program that it starts is missing, or takes other options.

import { basename, dirname, join } from "node:path";
import type { Platform } from "../model/platform.js";
import { PLATFORMS, THIS_PLATFORM } from "../model/platform.js";
import type { Scenario, World } from "../model/scenario.js";
import type { Location, StepOf, Trace, TraceStep } from "../model/trace.js";
import { lineKey, stepsOf } from "../model/trace.js";
import type { Difference } from "../observe/difference.js";
import { programFoldersOf } from "../observe/missing-programs.js";
import { sourcesOf } from "../observe/setup.js";
import { LOOKS_UP, withoutLaunchers } from "../observe/tools.js";
import type { Lack } from "../platforms/programs.js";
import { lackOf, macVersionOf, OPTIONS, wrapperFor } from "../platforms/programs.js";
import { projectOf } from "../run/firing.js";
import type { Settings, Trial } from "../run/trial.js";
import type { Script } from "../source/script.js";
import { linesAt, nodeTexts } from "../source/script.js";
import { simpleCommands } from "../source/shell-words.js";
import { exists, findProgram, isInside, realPath } from "../support/files.js";
import { groupBy, oncePer } from "../support/maps.js";
import { firstOfEach, preferring } from "../support/order.js";
import { inParallel } from "../support/tasks.js";
import { lossUnder } from "./confirm.js";
import { explorationOf } from "./explore.js";
import type { Run } from "./moves.js";
import { statementKey } from "./moves.js";
import type { Proof } from "./proof.js";
import { fires, scenarioOf } from "./proof.js";

/** Something that a hook uses and a platform lacks. */
export interface Unportable {
  platform: Platform;
  trial: Trial;
  at: Location;
  what: string;
  cure: string;
  /** How the hook then does worse than in `control`. Absent where it goes on as though nothing had failed. */
  loss?: Difference;
  control?: Trial;
  isWarning?: boolean;
}

interface Call {
  step: StepOf<"started">;
  lack: Lack;
}

const MOST_LACKS = 6;
const SYSTEMS = { linux: ["Linux", "linux-gnu"], macos: ["Darwin", "darwin24"] } as const;
/** It starts the program after it, which is thus the one that is called. A look-up, such as `command -v`, starts none. */
const PASSES_ON = /^(?:command|exec|env|nohup|\w+=.*)$/s;
const NAMES_A_SYSTEM = /^\W*(?:darwin|linux)\W*$/i;
/** They give up, or put a made-up value in the place of the answer. */
const NO_FALLBACK = /^(?:true|:|exit|return|continue|break|echo|printf|pass|print|sys|process|console|)$/;

/** The plugin of another's repository is for anyone's machine. */
export function platformsOf({ platforms, target, mayLackPrograms }: Settings): readonly Platform[] {
  return platforms ?? (target.pluginRoot !== undefined && mayLackPrograms ? PLATFORMS : [THIS_PLATFORM]);
}

/** The exploration's runs. With no sandbox only the ordinary event may be sent. */
export async function runsToPort(proof: Proof): Promise<Pick<Run, "event" | "trace" | "holds">[]> {
  const { runs } = await explorationOf(proof);
  if (runs.length > 0 || platformsOf(proof.settings).every((one) => one === THIS_PLATFORM))
    return runs.filter(({ event }) => fires(proof.settings, event));
  const { event } = proof.base;
  return [{ event, trace: (await proof.trace(scenarioOf(proof.settings, event))).trace, holds: false }];
}

/** Whether each machine gets the same one, from Nix or from the project's own packages. */
export function isPinned(program: string, settings: Settings): boolean {
  const project = projectOf(settings);
  const found = program.includes("/") ? program : findProgram(program, programFoldersOf(settings));
  if (found === undefined || !found.startsWith("/") || isInside(found, project)) return found !== undefined;
  const isNamed = sourcesOf(settings).some(({ text }) => text.includes(dirname(found)));
  // A build's PATH only plays that of a machine.
  const isLocked =
    settings.front !== "nix" &&
    ["flake.lock", "devenv.lock", "devbox.lock"].some((name) => exists(join(project, name)));
  return realPath(found).startsWith("/nix/store/") && (isNamed || isLocked);
}

/** A shell's test of the platform is imitated, and that of another language cannot be. One for Windows parts neither. */
const tellsPlatformsApart = oncePer(
  (script: Script): boolean =>
    script.language !== "shell" &&
    nodeTexts([script], "assign", "string").some((text) => NAMES_A_SYSTEM.test(text)),
);

function callsIn(trace: Trace, platform: Platform, { settings, scripts }: Proof): Call[] {
  return stepsOf(trace, "started").flatMap((step) => {
    const script = scripts.find(({ file }) => file === step.at.file);
    if (script === undefined || tellsPlatformsApart(script)) return [];
    // A program may have handed a shell a whole line.
    const inLine =
      script.language === "shell"
        ? []
        : simpleCommands(step.words.join(" ")).map((words) => words.map(({ text }) => text));
    const direct = step.words.slice(
      Math.max(
        0,
        step.words.findIndex((word) => !PASSES_ON.test(word)),
      ),
    );
    const isLookUp = LOOKS_UP.test(direct[0] ?? "");
    const calls = isLookUp ? [] : [direct, withoutLaunchers(direct), ...inLine];
    const [lack] = calls.flatMap((words) => {
      const found = lackOf(words, platform);
      return found === undefined || isPinned(words[0] ?? "", settings) ? [] : found;
    });
    return lack === undefined ? [] : { step, lack };
  });
}

export async function unportableCalls(proof: Proof, platform: Platform): Promise<Unportable[]> {
  const runs = await runsToPort(proof);
  // Where a hook is for this machine alone, a program that is missing is a matter of installing it.
  const counts = ({ lack }: Call): boolean =>
    lack.word !== undefined || platform !== THIS_PLATFORM || platformsOf(proof.settings).length > 1;
  const uses = runs.flatMap((run) =>
    callsIn(run.trace, platform, proof)
      .filter(counts)
      .map((call) => ({ run, ...call })),
  );
  const found: Unportable[] = [];
  for (const own of [...groupBy(uses, ({ lack }) => lack.what).values()].slice(0, MOST_LACKS)) {
    // It may cost a refusal, or only the pass of an ordinary event.
    const tried = firstOfEach(own, ({ step, run }) => `${lineKey(step.at)} ${run.holds}`).slice(0, 4);
    const faults = await inParallel(tried, proof.settings.width, ({ run, step, lack }) =>
      faultOf(proof, platform, run, { step, lack }),
    );
    found.push(...preferring(faults.flat(), ({ isWarning }) => !isWarning).slice(0, 1));
  }
  return found;
}

async function faultOf(
  proof: Proof,
  platform: Platform,
  run: Pick<Run, "event" | "trace">,
  { step, lack }: Call,
): Promise<Unportable[]> {
  const { settings } = proof;
  const { program, what, cure, word, misreads } = lack;
  const isHere = platform === THIS_PLATFORM;
  const [system, type] = SYSTEMS[platform];
  const uname = {
    program: "uname",
    code: `case $* in "" | -s) echo ${system} ;; *) exec "$real" "$@" ;; esac`,
  };
  const asked = stepsOf(run.trace, "started").flatMap(({ words: [name = "", first] }) =>
    first === "--version" && name in OPTIONS && platform === "macos" ? name : [],
  );
  const wrappers = new Map(asked.map((name) => [name, 'exec "$real" "$@"']));
  if (word !== undefined) wrappers.set(program, wrapperFor(lack));
  const imitation: World = {
    env: { OSTYPE: type },
    wrapped: [
      uname,
      ...[...wrappers].map(([program, code]) => ({
        program,
        code: asked.includes(program) ? `${macVersionOf(program)}\n${code}` : code,
      })),
    ],
    without: word === undefined ? { program } : undefined,
  };
  // Here an option fails by itself, and a wrapper has to let it succeed. A program may have been installed.
  const here: World[] = [{ wrapped: [{ program, code: "exit 0" }] }, { without: imitation.without }];
  const [good, bad] = (isHere ? here : [{}, imitation]).map((world) =>
    scenarioOf(settings, run.event, world),
  ) as [Scenario, Scenario];
  const [usual, { trace }] = [(await proof.trace(good)).trace, await proof.trace(bad)];
  // What it does for that platform instead cannot be run here, and shows that its author has thought of it.
  const other = PLATFORMS.find((one) => one !== platform) as Platform;
  const before = callsIn(usual, other, proof).map((call) => call.lack.what);
  const isForThere = ({ lack: theirs }: Call): boolean =>
    !theirs.pads && (!before.includes(theirs.what) || (!isHere && theirs.program === program));
  const hasOtherWay = callsIn(trace, other, proof).some(isForThere);
  const call = callsIn(trace, platform, proof).find((one) => one.lack.what === what);
  const testsSystem = stepsOf(trace, "touched").some(
    ({ path, at }) => /^\/(?:proc|sys)\//.test(path) && at.line <= step.at.line,
  );
  const spills =
    lack.spills && !/(?<!2)>\s*\/dev\/null/.test(linesAt(proof.scripts, step.at)[step.at.line - 1] ?? "");
  if (spills && call && hasOtherWay)
    return [{ platform, trial: await proof.repeat(bad), at: step.at, what, cure, isWarning: true }];
  if (call === undefined || word === "--version" || testsSystem || hasOtherWay) return [];

  const [control, trial] = [await proof.repeat(good), await proof.repeat(bad)];
  const loss = isHere && trial.exitStatus === 0 ? undefined : await lossUnder(proof, control, trial);
  const fault = { platform, trial, control, at: step.at, what, cure, loss };
  const isChanged = control.changedFile && !trial.changedFile;
  if (loss !== undefined || isChanged)
    return [
      {
        ...fault,
        isWarning:
          isHere || !(isChanged || loss?.broken || loss?.kind === "decision" || loss?.kind === "status"),
      },
    ];
  return !lack.pads && (misreads !== undefined || !fallsBack(call.step, trace, usual, proof))
    ? [{ ...fault, isWarning: true }]
    : [];
}

/** After the call it does something that it does not do where the call works. */
function fallsBack(call: TraceStep, trace: Trace, usual: Trace, { scripts }: Proof): boolean {
  const isShell = scripts.some(({ file, language }) => file === call.at.file && language === "shell");
  const statementsIn = (steps: Trace): [key: string, word: string][] =>
    isShell
      ? stepsOf(steps, "started").map(({ at, words }) => [
          `${lineKey(at)} ${words.slice(0, 2).map((word) => basename(word))}`,
          words[0] ?? "",
        ])
      : stepsOf(steps, "ran").map((step) => [statementKey(step), step.word]);
  const known = new Set(statementsIn(usual).map(([key]) => key));
  return statementsIn(trace.slice(trace.indexOf(call) + 1)).some(
    ([key, word]) => !known.has(key) && !NO_FALLBACK.test(word),
  );
}
