// Pins what a scan has seen the hooks do, as far as each caller's whole config does the same.

import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { callerNamed } from "../callers/index.js";
import { MARKED } from "../explore/inputs.js";
import { ruleKey } from "../explore/moves.js";
import { isInProject, isOfGit, kindOf } from "../model/action.js";
import { CALLER_NAMES } from "../model/names.generated.js";
import type { Pin, Pinnable } from "../model/pins.js";
import { caseOfPin } from "../model/pins.js";
import type { HookReport, Origin, RuleRecord } from "../model/report.js";
import { holdsBack } from "../model/values.js";
import { secretsOf } from "../secrets/secrets.js";
import type { Json, JsonPath } from "../support/json.js";
import { textsIn, withValueAt } from "../support/json.js";
import { groupBy } from "../support/maps.js";
import { firstOfEach } from "../support/order.js";
import { inParallel } from "../support/tasks.js";
import { changeOf } from "./case-finding.js";
import { dispatchCase, isOfTheTeam, shortfallOf, widthOf } from "./cases.js";
import type { Dispatch } from "./dispatch.js";
import { hookReportOf, judge } from "./judge.js";
import type { Results } from "./registered.js";
import type { Proving, Registration } from "./settings.js";
export interface Pinning {
  pins: Pin[];
  /** The earlier pins that no longer hold, each with what has changed. */
  lost: { pin: Pin; change: string }[];
  added: Pin[];
  unpinned: RuleRecord[];
  /** Where the hooks are registered that only this user has. */
  unshared: Origin[];
  /** The hooks that have no pass, whatever the pins. */
  failing: HookReport[];
}

type Sketch = Pinnable["pin"];
/** Gives the pin, if the whole config holds the action back or lets it go just as the hook did. */
type Asker = (pinnable: Pinnable) => Promise<Pin | undefined>;

/** An earlier pin stays for as long as it is not seen to fail, so that a rule which is only rewritten changes nothing. */
export async function pinResults(
  { hooks, cases }: Results,
  all: readonly Registration[],
  earlier: readonly { pin: Pin; origin: Origin }[],
  proving: Proving,
): Promise<Pinning> {
  const lost: Pinning["lost"] = [];
  const kept = earlier.flatMap(({ pin, origin }) =>
    pin.callers.flatMap((caller): Pin | [] => {
      const tried = cases.find(
        (one) => one.pin && one.caller === caller && isDeepStrictEqual(one.origin, origin),
      );
      const own = { ...pin, callers: [caller] };
      if (tried === undefined || !(tried.dispatch.outcome.skipped || judge(tried.result).status === "failed"))
        return own;
      lost.push({
        pin: own,
        change: changeOf(
          tried.expect,
          tried.dispatch.outcome,
          shortfallOf(tried.expect, tried.dispatch) ?? "cannot be tried any more",
        ),
      });
      return [];
    }),
  );
  const shared = new Map([...hooks].filter(([one]) => isOfTheTeam(one, proving)));
  const tasks = [...shared].flatMap(([hook, result]) => {
    const pinnables = firstOfEach(withPassingChecks(hook, shared), (one) => JSON.stringify(one));
    // What a broken guard lets through may be the very thing that it is meant to refuse.
    const isGuard = Boolean(result.rules?.length) || pinnables.some(({ holds }) => holds);
    const hasPassed = judge(result).status === "passed";
    return pinnables.map((pinnable) => ({
      pinnable,
      ask: askerFor(hook, all, isGuard && (hasPassed || pinnable.isOrdinary === true), proving),
    }));
  });
  const found = await inParallel(tasks, widthOf(proving), ({ pinnable, ask }) => pinsAround(pinnable, ask));
  // A pin whose rule has been rewritten goes by the new text.
  const rules = new Set(
    [...shared.values()].flatMap(({ rules = [] }) => rules.map(({ pattern }) => pattern)),
  );
  for (const pin of kept.filter(({ rule }) => rule !== undefined && !rules.has(rule)))
    pin.rule =
      found.flat().find((one) => one.rule && keyOf({ ...one, rule: pin.rule }) === keyOf(pin))?.rule ??
      pin.rule;
  const known = new Set(kept.map(keyOf));
  const added = firstOfEach(found.flat(), keyOf).filter(
    (pin) => !known.has(keyOf(pin)) && isFitToCommit(pin, all, proving),
  );
  const pins = mergedPins([...kept, ...added]);
  const unpinned = [...shared].flatMap(([{ hook }, { rules = [] }]) =>
    rules.filter(
      ({ pattern }) => !pins.some(({ rule, callers }) => rule === pattern && callers.includes(hook.caller)),
    ),
  );
  const unshared = [...hooks.keys()].filter((one) => !shared.has(one)).map(({ hook }) => hook.origin);
  const failing = [...hooks.values()].map((result) => hookReportOf(result)).filter(({ ok }) => !ok);
  return {
    pins,
    lost,
    added: mergedPins(added),
    unpinned: firstOfEach(unpinned, ruleKey),
    failing,
    unshared,
  };
}

/** Whether the project's tests pass today is no part of what its hooks do, so each check of that event is played. */
function withPassingChecks(own: Registration, hooks: Results["hooks"]): Pinnable[] {
  const { caller, event, origin } = own.hook;
  const pinnables = hooks.get(own)?.pinnables ?? [];
  if (caller !== "git" && callerNamed(caller).roleOf(event) !== "stop") return pinnables;
  const beside = [...hooks].flatMap(
    ([{ hook }, result]) => (hook.caller === caller && hook.event === event && result.pinnables) || [],
  );
  const passing = beside
    .flatMap(({ pin }) => pin.standIns ?? [])
    .map(({ program, argument }) => ({ program, argument }));
  // A refusal that another commit or turn does not get is the hook's own, and may lie in a script that would be played.
  const passesOne = caller === "git" && pinnables.some(({ holds, pin }) => !holds && !pin.standIns);
  const played = ({ pin, ...rest }: Pinnable): Pinnable => {
    const isOwn = rest.holds && !pin.standIns && (passesOne || !rest.isOrdinary);
    const standIns = firstOfEach(
      [...(pin.standIns ?? []), ...(isOwn ? [] : passing)],
      ({ program }) => program,
    );
    return {
      ...rest,
      pin: {
        ...pin,
        standIns: standIns.length > 0 ? standIns : undefined,
        local: isOfGit(origin.file) || undefined,
      },
    };
  };
  const atRest = pinnables
    .slice(0, 1)
    .map((first) => ({ ...first, holds: false, pin: { ...first.pin, rule: undefined } }));
  return [...atRest, ...pinnables].map(played);
}

const keyOf = (pin: Pin): string =>
  JSON.stringify(
    Object.entries(pin)
      .filter(([, value]) => value !== undefined)
      .sort(),
  );

/** One pin for all the callers that do the same. */
export function mergedPins(pins: readonly Pin[]): Pin[] {
  return [...groupBy(pins, (pin) => keyOf({ ...pin, callers: [] })).values()].map((same) => ({
    ...same[0],
    callers: CALLER_NAMES.filter((name) => same.some(({ callers }) => callers.includes(name))),
  }));
}

/** It holds no secret, and no path of this machine. */
function isFitToCommit(pin: Pin, all: readonly Registration[], { host }: Proving): boolean {
  const text = JSON.stringify(pin);
  const folders = [host.home, ...all.flatMap(({ hook }) => hook.project ?? []), join(tmpdir(), "hookproof")];
  return (
    JSON.stringify(secretsOf(host).masked(pin)) === text && !folders.some((folder) => text.includes(folder))
  );
}

function askerFor(
  own: Registration,
  all: readonly Registration[],
  isGuard: boolean,
  proving: Proving,
): Asker {
  const { caller, origin } = own.hook;
  return async ({ pin, holds, wanted }) => {
    const trying = caseOfPin({ ...pin, callers: [caller], expect: wanted }, origin);
    const dispatch = await dispatchCase(trying, caller, all, proving);
    const { decision = "allow", explicit, input, files, unproven } = dispatch.outcome;
    const isSound = !unproven && dispatch.invocations.every(({ obstacle }) => obstacle === undefined);
    const hasRun = dispatch.invocations.some(({ registration, trial }) => registration === own && trial);
    if (!isSound || !hasRun || holdsBack(decision) !== holds) return undefined;
    const isChanged = wanted.files && !isDeepStrictEqual(files, wanted.files);
    // A time or a random name in it would break the pin by itself.
    const varies =
      (input ?? isChanged)
        ? await variesOverTime(dispatch, () => dispatchCase(trying, caller, all, proving))
        : false;
    const more = {
      ...wanted,
      files: isChanged && !varies ? files : undefined,
      explicit: explicit || undefined,
      input: varies ? undefined : input,
    };
    const saysMore = Object.values(more).some((value) => value !== undefined);
    if (!saysMore && !holds && (!isGuard || pin.after)) return undefined;
    const expect = { decision, ...more };
    return shortfallOf(expect, dispatch)
      ? undefined
      : { ...pin, expect: saysMore ? expect : decision, callers: [caller] };
  };
}

async function variesOverTime(first: Dispatch, again: () => Promise<Dispatch>): Promise<boolean> {
  const textOf = ({ outcome: { input, files } }: Dispatch): string => JSON.stringify([input, files]);
  await setTimeout(1000);
  return textOf(first) !== textOf(await again()) || textOf(first).includes(String(new Date().getFullYear()));
}

const shouted = (text: string): string => (/[a-z]/.test(text) ? text.toUpperCase() : text.toLowerCase());
/** What a rule may be blind to after an edit, though it still takes its plain example. */
const DISGUISES: Readonly<Record<string, ((text: string) => string)[]>> = {
  command: [
    shouted,
    (text) => text.replace(/ +/g, "  "),
    (text) => `cd app && ${text}`,
    (text) => `${text} myarg`,
  ],
  path: [shouted, (text) => (isInProject(text) ? `app/${text}` : text)],
  text: [
    shouted,
    (text) => text.replace(/ +/g, "  "),
    (text) => `Some ${text.trimEnd()} and more`,
    (text) => `Some text\n${text}`,
  ],
};

/** The pin itself and, for a refusal, the same under the other tools, in disguise, and with a word too few. */
async function pinsAround(pinnable: Pinnable, ask: Asker): Promise<Pin[]> {
  const first = await ask(pinnable);
  const { pin, holds } = pinnable;
  if (first === undefined || !holds) return first ? [first] : [];
  const held = (other: Sketch): Promise<Pin | undefined> => ask({ pin: other, holds, wanted: {} });
  const pins: (Pin | undefined)[] = [first];
  const { read, write, edit, content = pin.new ?? MARKED.content, new: _, ...rest } = pin;
  const path = read ?? write ?? edit;
  for (const other of path === undefined
    ? []
    : [{ write: path, content }, { edit: path, new: content }, { read: path }])
    if (kindOf(other) !== kindOf(pin)) pins.push(await held({ ...other, ...rest }));

  if (pin.push !== undefined)
    for (const push of [`${MARKED.branch}:${pin.push}`, `${pin.push}:${MARKED.branch}`])
      pins.push(await held({ ...pin, push }));

  const { path: place = [], value = "" } =
    textsIn(pin as Json)
      .filter(isVaried)
      .at(-1) ?? {};
  const kind =
    place[0] === "command" ? "command" : value === path || place.at(-1) === "file" ? "path" : "text";
  let [text, disguised] = [value, undefined as Pin | undefined];
  for (const disguise of value === "" ? [] : (DISGUISES[kind] ?? [])) {
    const next =
      disguise(text) === text
        ? undefined
        : await held(withValueAt(pin as Json, place, disguise(text)) as Sketch);
    if (next !== undefined) [text, disguised] = [disguise(text), next];
  }
  const shorter = pin.command?.replace(/\s+\S+\s*$/, "");
  const isShorter = shorter?.trim() && shorter !== pin.command;
  const nearMiss = isShorter
    ? await ask({ pin: { ...pin, command: shorter, rule: undefined }, holds: false, wanted: {} })
    : undefined;
  return [...pins, disguised, nearMiss].flatMap((one) => one ?? []);
}

/** A text that the hook's rule has asked for, and no marker of ours. */
const isVaried = ({ path, value }: { path: JsonPath; value: string }): boolean =>
  !/^(?:tool|event|push|payload|rule|standIns|files)$/.test(String(path[0])) &&
  path.at(-1) !== "branch" &&
  !Object.values<string>(MARKED).includes(value);
