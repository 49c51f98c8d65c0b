import { guessEnvironments, switchesIn } from "../../hook/hints/gates.js";
import { mayLeaveUnread } from "../../hook/hints/opt-outs.js";
import { assignmentsOf } from "../../report/coverage.js";
import { pausedPlan, plainPlan } from "../../run/pacing.js";
import { leftUnread } from "../../run/runner.js";
import { lacksHiddenFolder } from "../../run/sandbox/hidden-folder.js";
import { realVariables } from "../../run/stage.js";
import { listed } from "../../support/numbers.js";
import { couldNotStart } from "../cannot-start.js";
import { type Check, type Evidence, type Fault, stderrOf } from "../check.js";
import { describeHang } from "../hang.js";
import { isSlow } from "../../prove/narrow.js";
import { describeUnread } from "../unread-stdin.js";

const GUESS_LIMIT = 32;
const MISSING = /not found|no such file|nonexistent|ENOENT/i;

/** `unread-stdin` on the paths that only a variable opens. */
export const earlyPaths: Check = {
  code: "unread-stdin",
  drain: true,
  async run(evidence) {
    // A hook that leaves bytes anyway leaves them in every environment.
    if (evidence.ladder.some(leftUnread)) {
      const faults = evidence.fails("unread-stdin") ? [] : await tryGivenCases(evidence);
      return faults.filter(({ code }) => code !== "unread-stdin");
    }
    return [...(await tryGivenCases(evidence)), ...(await tryGuesses(evidence))];
  },
};

async function tryGivenCases({ lab, ladder }: Evidence): Promise<Fault[]> {
  const faults: Fault[] = [];
  const largest = ladder.findLast((run) => !run.timedOut) ?? ladder[0];
  for (const env of lab.settings.envCases) {
    const small = await lab.run({ ...plainPlan(ladder[0].bytes), env });
    const runs = small.timedOut
      ? [small]
      : [small, await lab.run({ ...pausedPlan(largest.bytes, small), env })];
    if (runs.some((run) => run.timedOut)) faults.push(describeHang(lab, runs));
    else if (couldNotStart(lab, small)) {
      const message = `With ${assignmentsOf(env)}, the hook ended with status ${small.exitStatus} before it had read its event.`;
      faults.push({ code: "cannot-start", message, env: { ...env }, stderr: stderrOf(small) });
    } else if (runs.some(leftUnread)) faults.push(await describeUnread(lab, runs));
  }
  return faults;
}

async function tryGuesses({ lab, ladder, source, sandboxForGuesses }: Evidence): Promise<Fault[]> {
  const given = lab.settings.envCases.map(assignmentsOf);
  const fixed = realVariables(lab.target, lab.settings);
  const readings = switchesIn(source).filter(({ name }) => !Object.hasOwn(fixed, name));
  const switches = readings.map(({ name }) => name);
  const sandbox = switches.length === 0 ? null : await sandboxForGuesses();
  const leftOut = typeof sandbox === "string" ? switches : [];
  if (leftOut.length > 0) {
    lab.notes.add(
      `not tried: ${listed(leftOut)}. A guess that could switch something on needs a sandbox (${sandbox}); --env-case NAME=VALUE tries one for real`,
    );
  }
  const guesses = guessEnvironments(source, {
    ...fixed,
    ...Object.fromEntries(leftOut.map((name) => [name, ""])),
  }).filter((env) => !given.includes(assignmentsOf(env)));
  if (guesses.length > GUESS_LIMIT) {
    lab.notes.add(
      `${guesses.length - GUESS_LIMIT} less likely values of variables in the source were not tried`,
    );
  }
  const { bytes } = ladder.findLast((run) => !run.timedOut && !isSlow(run)) ?? ladder[0];
  const faults: Fault[] = [];
  const settled = new Set<string>();
  const doubt = (unproven: string): void =>
    void faults.push({
      code: "unread-stdin",
      severity: "warning",
      message: `It is not known whether the hook drains: ${unproven}.`,
      unproven,
    });
  for (const reading of leftOut.length > 0 ? readings : []) {
    const isGiven = lab.settings.envCases.some((env) => Object.hasOwn(env, reading.name));
    if (!isGiven && mayLeaveUnread(reading, source))
      doubt(
        `${reading.name} seems to make it exit before it reads, and is not safe to try without a sandbox; name a value with --env-case`,
      );
  }
  for (const env of guesses.slice(0, GUESS_LIMIT)) {
    if (Object.keys(env).some((name) => settled.has(name))) continue;
    const isSwitch = Object.keys(env).some((name) => switches.includes(name));
    const plan = {
      ...plainPlan(bytes),
      sandbox: isSwitch && typeof sandbox === "object" ? (sandbox ?? undefined) : undefined,
    };
    const run = await lab.repeat({ ...plan, env, guessed: true });
    if (plan.sandbox !== undefined && leftUnread(run) && leftUnread(await lab.repeat(plan))) {
      lab.notes.add(
        `not tried: ${listed(switches)}. In the sandbox that such guesses need, the hook leaves early anyway`,
      );
      for (const name of switches) settled.add(name);
      continue;
    }
    lab.runs.push(run);
    // A guess may be nonsense to the hook. Only leaving as though all were well is its fault.
    const isMissing = MISSING.test(run.stderr.text) && !MISSING.test(ladder[0].stderr.text);
    const misled = isMissing && !(plan.sandbox !== undefined && lacksHiddenFolder(run.stderr.text));
    if (isMissing && !misled && run.exitStatus !== 0 && leftUnread(run)) {
      doubt(
        `with ${assignmentsOf(env)} it stops before it reads, for lack of a file that the sandbox hides; --env-case tries that for real`,
      );
      for (const name of Object.keys(env)) settled.add(name);
    }
    const leftEarly = run.exitStatus === 0 && leftUnread(run) && !misled;
    if (leftEarly) faults.push(await describeUnread(lab, [run]));
    if (leftEarly || run.timedOut) for (const name of Object.keys(env)) settled.add(name);
  }
  return faults;
}
