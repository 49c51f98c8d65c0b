// Trials that the hook's source suggests. Each gives the ladders in which the hook left bytes.

import { guessEnvironments, switchesIn } from "../../hook/hints/gates.js";
import { capsIn } from "../../hook/hints/numbers.js";
import { mayLeaveUnread } from "../../hook/hints/opt-outs.js";
import { inWorld, sized } from "../../model/scenario.js";
import { SIZE_LIMIT } from "../../model/size.js";
import type { Environment } from "../../model/values.js";
import { lacksHiddenFolder } from "../../run/sandbox/hidden-folder.js";
import { isInNixSandbox } from "../../run/sandbox/nix-sandbox.js";
import { realVariables } from "../../run/setup.js";
import { leftUnread, type Trial } from "../../run/trial.js";
import { assignmentsOf } from "../../support/assignments.js";
import { grouped, listed } from "../../support/numbers.js";
import type { Proof } from "../proof.js";
import { adviceOn } from "./advice.js";
import { isSlow, type Ladder } from "./ladder.js";

const GUESS_LIMIT = 32;
const MISSING = /not found|no such file|nonexistent|ENOENT/i;

/** A cap in characters lets a fifth more bytes through, and a buffered reader takes a block more. */
const beyond = (cap: number): number => Math.min(SIZE_LIMIT - 1, Math.round(cap * 1.25) + 200_000);

/** Behind a cap above the largest size, a hook looks just like `cat`. */
export async function beyondCaps(proof: Proof, largest: Trial): Promise<Ladder[]> {
  const caps = capsIn(proof.source).filter((cap) => cap * 1.25 >= largest.bytes && cap < SIZE_LIMIT - 1);
  if (proof.settings.sizesChosen) {
    const untried = caps.find((cap) => cap >= largest.bytes);
    if (untried !== undefined)
      proof.note(`the source names ${grouped(untried)}, which no chosen size exceeds`);
    return [];
  }
  for (const cap of new Set([...caps.slice(0, 1), ...caps.slice(-1)])) {
    const trial = await proof.run({ ...sized(proof.base, beyond(cap)), guessed: true });
    if (leftUnread(trial)) return [[largest, trial]];
    if (!trial.timedOut) continue;
    proof.note(`the source names ${grouped(cap)}, and a larger event than that ran out of time`);
    break;
  }
  return [];
}

/** The paths that only a variable opens. `doubts` say why one that may leave early could not be judged. */
export async function behindVariables(
  proof: Proof,
  ladder: Ladder,
): Promise<{ ladders: Ladder[]; doubts: string[] }> {
  const { guesses, switches, doubts } = await guessesFor(proof);
  const plain = sized(
    proof.base,
    (ladder.findLast((trial) => !trial.timedOut && !isSlow(trial)) ?? ladder[0]).bytes,
  );
  const ladders: Ladder[] = [];
  const settled = new Set<string>();
  for (const env of guesses) {
    const names = Object.keys(env);
    if (names.some((name) => settled.has(name))) continue;
    const sandboxed = names.some((name) => switches.includes(name));
    const trial = await proof.run({ ...inWorld(plain, { env, sandboxed }), guessed: true });
    // A guess may be nonsense to the hook. Only leaving as though all were well is its fault.
    const isMissing = MISSING.test(trial.stderr.text) && !MISSING.test(ladder[0].stderr.text);
    const isDeprived = isMissing && sandboxed && lacksHiddenFolder(trial.stderr.text);
    const leftEarly = leftUnread(trial) && (isDeprived || (trial.exitStatus === 0 && !isMissing));
    if (leftEarly || trial.timedOut) for (const name of names) settled.add(name);
    if (!leftEarly) continue;
    if (sandboxed && leftUnread(await proof.repeat(inWorld(plain, { sandboxed })))) {
      proof.note(
        `not tried: ${listed(switches)}. In the sandbox that such guesses need, the hook leaves early anyway`,
      );
      for (const name of switches) settled.add(name);
    } else if (trial.exitStatus === 0) ladders.push([trial]);
    else
      doubts.push(
        `with ${assignmentsOf(env)} it stops before it reads, for lack of a file that the sandbox hides; ${adviceOn("envCase", proof.settings)} tries that for real`,
      );
  }
  return { ladders, doubts };
}

/** `switches` are the variables that are safe to set only in a sandbox. */
async function guessesFor(
  proof: Proof,
): Promise<{ guesses: Environment[]; switches: string[]; doubts: string[] }> {
  const { source, settings } = proof;
  const fixed = Object.keys(realVariables(settings));
  const readings =
    settings.isolate || isInNixSandbox()
      ? []
      : switchesIn(source).filter(({ name }) => !fixed.includes(name));
  const switches = readings.map(({ name }) => name);
  const lack = switches.length > 0 ? await proof.lackOfSandbox() : undefined;
  if (lack !== undefined) {
    proof.note(
      `not tried: ${listed(switches)}. A guess that could switch something on needs a sandbox (${lack}); ${adviceOn("envCase", settings)} tries one for real`,
    );
  }
  const doubts = readings
    .filter(({ name }) => lack !== undefined && !settings.envCases.some((env) => Object.hasOwn(env, name)))
    .filter((reading) => mayLeaveUnread(reading, source))
    .map(
      ({ name }) =>
        `${name} seems to make it exit before it reads, and is not safe to try without a sandbox; name a value with ${adviceOn("envCase", settings)}`,
    );
  const given = settings.envCases.map(assignmentsOf);
  const all = guessEnvironments(source, lack === undefined ? fixed : [...fixed, ...switches]);
  const guesses = all.filter((env) => !given.includes(assignmentsOf(env)));
  if (guesses.length > GUESS_LIMIT)
    proof.note(
      `${guesses.length - GUESS_LIMIT} less likely values of variables in the source were not tried`,
    );
  return { guesses: guesses.slice(0, GUESS_LIMIT), switches, doubts };
}
