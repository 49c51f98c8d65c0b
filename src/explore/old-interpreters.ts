// Scripts that a Mac's own bash 3.2 or Python 3.9 would run, and cannot.

import { basename } from "node:path";
import { readShebang } from "../hook/shebang.js";
import { isRunner } from "../hook/target.js";
import { stepsOf } from "../model/trace.js";
import type { Language } from "../model/values.js";
import { crashIn, importMissedIn } from "../observe/complaints.js";
import { commandWordsOf } from "../observe/setup.js";
import { withoutLaunchers } from "../observe/tools.js";
import type { TooNew } from "../platforms/old-bash.js";
import { tooNewForBash } from "../platforms/old-bash.js";
import { OLDER_FORM, tooNewForPython } from "../platforms/old-python.js";
import { projectOf } from "../run/firing.js";
import { oldPythonOf } from "../run/sandbox/version-managers.js";
import type { Script } from "../source/script.js";
import { textAt } from "../support/files.js";
import { fairSample } from "../support/maps.js";
import { firstOfEach } from "../support/order.js";
import { shellQuote } from "../support/shell.js";
import { lossUnder } from "./confirm.js";
import { linesIn } from "./moves.js";
import type { Unportable } from "./other-platform.js";
import { isPinned, runsToPort } from "./other-platform.js";
import type { Proof } from "./proof.js";
import { tryEvent } from "./proof.js";
import { baselineOf } from "./sizes.js";

const MOST_EVENTS = 4;
/** They bring an interpreter of the project's choice. */
const MANAGER = /^(?:uvx?|poetry|pipenv|pixi|pdm|hatch|conda|mise|nix|nix-shell|devenv|devbox)$/;
const VERSION_FILES = [".python-version", ".tool-versions", "mise.toml", ".mise.toml"];

/** The program that was handed a script, or else that of its first line. One that is sourced or imported has its starter's. */
function interpreterOf(
  script: Script,
  starts: readonly (readonly string[])[],
  all: readonly Script[],
): string | undefined {
  const name = basename(script.file);
  const words = starts.map(withoutLaunchers).find((words) => words.some((word) => basename(word) === name));
  const [program = ""] = words ?? [];
  if (isRunner(program) || MANAGER.test(program)) return program;
  const isStarted = basename(program) === name;
  const [entry] = all.filter(({ language, path }) => path && language === script.language);
  if (!isStarted && entry !== undefined && entry !== script) return interpreterOf(entry, starts, all);
  return script.path === undefined ? "/bin/sh" : (readShebang(script.path)?.interpreter ?? "/bin/sh");
}

export async function tooNewForMac(proof: Proof): Promise<Unportable[]> {
  const { settings } = proof;
  const runs = await runsToPort(proof);
  const steps = runs.flatMap(({ trace }) => trace);
  const starts = [...stepsOf(steps, "started").map(({ words }) => words), commandWordsOf(settings)];
  const { scripts } = proof;
  const runBy = (language: Language, stock: RegExp): [Script, string][] =>
    scripts.flatMap((script) => {
      const interpreter = script.language === language ? interpreterOf(script, starts, scripts) : undefined;
      return interpreter && stock.test(interpreter) && !isPinned(interpreter, settings)
        ? [[script, interpreter]]
        : [];
    });
  const trial = await baselineOf(proof);
  const ofMac = ({ what, ...rest }: TooNew, interpreter: string, isWarning = false): Unportable => ({
    ...{ ...rest, platform: "macos", trial, isWarning },
    what: `${what}, as its ${interpreter}`,
  });
  const ofBash = runBy("shell", /^(?:\/usr)?(?:\/bin\/)?(?:ba)?sh$/).flatMap(([script, interpreter]) =>
    interpreter === "/usr/bin/bash"
      ? [
          ofMac(
            {
              at: { file: script.file, line: 1 },
              what: "/usr/bin/bash",
              cure: "Start it with #!/usr/bin/env bash.",
            },
            "bash is in /bin",
          ),
        ]
      : // Whoever has Homebrew's gets that one from PATH.
        tooNewForBash(
          script,
          runs.map(({ trace }) => trace),
        ).map((one) => ofMac(one, "bash is 3.2", interpreter === "bash")),
  );
  const isChosen = VERSION_FILES.some((name) => /^\d|python/m.test(textAt(projectOf(settings), name)));
  const pythons = runBy("python", isChosen ? /^\/usr\/bin\/python3$/ : /^(?:\/usr\/bin\/)?python3$/);
  const ofSource = pythons.flatMap(([script]) =>
    tooNewForPython(script).map((one) => ofMac(one, "Python is 3.9")),
  );
  const ofRun = pythons.length > 0 && ofSource.length === 0 ? await underOldPython(proof, runs) : [];
  return firstOfEach([...ofBash, ...ofSource, ...ofRun], ({ what }) => what);
}

/** What only a real 3.9 shows. It has none of the hook's packages, so a missing one says nothing. */
async function underOldPython(
  proof: Proof,
  runs: Awaited<ReturnType<typeof runsToPort>>,
): Promise<Unportable[]> {
  const { settings, scripts } = proof;
  const python = oldPythonOf(settings.host);
  if (python === undefined) {
    proof.note("no Python 3.9 was found, so only its source was held against a Mac's");
    return [];
  }
  const world = { wrapped: [{ program: "python3", code: `exec ${shellQuote(python)} "$@"` }] };
  for (const { event } of fairSample(
    firstOfEach(runs, ({ trace }) => [...linesIn(trace)].join()),
    MOST_EVENTS,
  )) {
    const [control, trial] = [await tryEvent(proof, event), await tryEvent(proof, event, world)];
    const loss = await lossUnder(proof, control, trial);
    if (loss === undefined) continue;
    const caught = stepsOf((await proof.trace(trial.scenario)).trace, "failed").at(-1);
    const { line = caught?.error, at = caught?.at } = crashIn(trial, settings) ?? {};
    if (line === undefined || importMissedIn(line) !== undefined) continue;
    const place = at ?? { file: scripts[1]?.file ?? "", line: 1 };
    return [
      {
        platform: "macos",
        trial,
        control,
        loss,
        at: place,
        what: `what this line needs, as its Python is 3.9 (${line})`,
        cure: OLDER_FORM,
      },
    ];
  }
  return [];
}
