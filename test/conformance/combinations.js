// Seeded combinations of event, matcher, handler keys and reply, in projects that an agent runs once each.
import fc from "fast-check";
import {
  COMMAND_STARTS,
  CONDITIONS,
  DIALECTS,
  oddMatchersFor,
  plainMatchersFor,
  repliesFor,
} from "./dialects.js";

const SEED = 12;
const SERIES = 8;
const SERIES_SIZE = 12;
/** From its thirtieth turn on, Gemini CLI asks a model whether it is in a loop. */
const MOST_IN_A_PROJECT = 26;
const PROMPT_PROJECTS = 6;
/** In seconds. A late hook outlasts the first, and no other comes near the second. */
const [SHORT_LIMIT, LONG_LIMIT] = [3, 50];

const oneOf = (values) => fc.constantFrom(...values);
const weighted = (...choices) =>
  fc.oneof(...choices.map(([weight, values]) => ({ weight, arbitrary: oneOf(values) })));

/**
 * A hook answers only the action that bears its combination's name, so many can share a project, up to one that may halt the run.
 * A refused prompt ends the run too, and some mistyped keys take other hooks down, so those get small projects.
 */
export function projectsFor(caller) {
  const { before, strangers, after, prompt, mistyped } = DIALECTS[caller];
  let count = 0;
  const draw = (slot) => {
    const arbitrary = combinationOf(caller, `case-${String(++count).padStart(3, "0")}`, slot);
    return fc.sample(arbitrary, { seed: SEED * 1000 + count, numRuns: 1, unbiased: true })[0];
  };
  const events = weighted([8, before], [1, strangers], [1, after]);
  const guard = { events: oneOf(before), refuses: true };
  const ordinary = Array.from({ length: SERIES * SERIES_SIZE }, (_, index) =>
    draw({ events, mayHalt: (index + 1) % SERIES_SIZE === 0 }),
  );
  const pairs = mistyped.map((keys) => [{ ...guard, keys }, guard].map(draw));
  const prompts = Array.from({ length: PROMPT_PROJECTS }, () => [
    draw({ events: oneOf(prompt), mayHalt: true, isPrompt: true }),
  ]);
  const quarrels = quarrelsOf(caller).map(draw);
  const spreads = ([{ hooks }]) => SPREADS[caller](hooks[0].keys);
  const contained = pairs.filter((pair) => !spreads(pair));
  return [
    ...packed([...ordinary, ...quarrels]).map((combinations) => projectOf(caller, combinations)),
    { ...projectOf(caller, contained.flat()), sound: contained.map(([, { name }]) => name) },
    ...[...pairs.filter(spreads), ...prompts].map((combinations) => projectOf(caller, combinations)),
  ];
}

/** Whether a mistyped key may cost other hooks too. The rest share a project, whose `sound` guards must all run. */
const SPREADS = {
  claude: ({ timeout }) => timeout !== 30.5,
  codex: ({ matcher }) => matcher !== null,
  gemini: ({ matcher }) => Boolean(matcher),
  copilot: () => false,
};

function packed(combinations) {
  const projects = [[]];
  for (const combination of combinations) {
    const last = projects.at(-1);
    const mayHaveHalted = last.at(-1)?.hooks.some(({ reply }) => reply[1]?.continue === false);
    if (mayHaveHalted || last.length === MOST_IN_A_PROJECT) projects.push([combination]);
    else last.push(combination);
  }
  return projects;
}

/** A denial and an approval, in both orders, on each pair of the events that come before the tool. */
function quarrelsOf(caller) {
  const { before, denial, approval } = DIALECTS[caller];
  const events = [...new Set(before)];
  const saying = (event, answerTo) => ({ event, reply: [0, answerTo(event)] });
  return events.flatMap((first, index) =>
    events
      .slice(index)
      .flatMap((second) => [
        { given: [saying(first, denial), saying(second, approval)] },
        { given: [saying(first, approval), saying(second, denial)] },
      ]),
  );
}

/** One action, with one hook or sometimes two, whose answers then combine. */
function combinationOf(caller, name, slot) {
  const hooks = slot.given ? fc.constant(slot.given) : hooksOf(caller, name, slot);
  return fc.record({ start: oneOf(COMMAND_STARTS), hooks }).map(({ start, hooks }) => ({
    name,
    isPrompt: slot.isPrompt,
    command: `${start} ${name}`,
    hooks: hooks.map((one, index) => ({ ...one, script: `./${name}-${index}.sh` })),
  }));
}

function hooksOf(caller, name, slot) {
  const hook = slot.events.chain((event) => hookOf(caller, name, event, slot));
  const alone = hook.map((one) => [one]);
  return slot.refuses
    ? alone
    : fc.oneof({ weight: 3, arbitrary: alone }, { weight: 1, arbitrary: fc.tuple(hook, hook) });
}

function hookOf(caller, name, event, { refuses, keys, mayHalt }) {
  const { tools, limit } = DIALECTS[caller];
  const rewritten = { command: `touch ${name}.rewritten`, description: "Touch a file" };
  const { refusals, others, halt, late } = repliesFor(caller, event, rewritten);
  if (refuses) return oneOf(refusals).map((reply) => ({ event, keys, reply }));
  const sometimes = (weight, choices) => weighted([weight, [{}]], [1, choices]);
  return fc
    .tuple(
      weighted([3, tools.flatMap(plainMatchersFor)], [2, tools.flatMap(oddMatchersFor)]),
      weighted([6, refusals], [18, others], [1, [late]], [mayHalt ? 8 : 0, [halt]]),
      sometimes(5, [{ async: true }, { async: true }, { async: false }]),
      sometimes(
        4,
        CONDITIONS.map((condition) => ({ if: condition })),
      ),
      sometimes(4, [{ onFailure: "block" }]),
      sometimes(3, [limit(LONG_LIMIT), { statusMessage: "Checking" }, { note: "unknown key" }]),
    )
    .map(([matcher, reply, ...parts]) => ({
      event,
      keys: Object.assign({ matcher }, ...parts, reply === late && limit(SHORT_LIMIT)),
      reply,
    }));
}

function projectOf(caller, combinations) {
  const { file, configOf, listOf } = DIALECTS[caller];
  const entries = {};
  const files = {};
  for (const { name, hooks } of combinations) {
    for (const { event, keys, reply, script } of hooks) {
      entries[event] = [
        ...(entries[event] ?? []),
        ...listOf([{ type: "command", command: script, ...keys }]),
      ];
      files[script] = scriptOf(name, script, reply);
    }
  }
  return { combinations, files: { ...files, [file]: JSON.stringify(configOf(entries), null, 2) } };
}

function scriptOf(name, script, [status, stdout = "", stderr = ""]) {
  const text = typeof stdout === "string" ? stdout : JSON.stringify(stdout);
  const ending = { killed: "kill -9 $$", late: `exec sleep ${LONG_LIMIT}` }[status] ?? `exit ${status}`;
  return `#!/bin/sh
case $(cat) in *${name}*) ;; *) exit 0 ;; esac
touch ${script}.ran 2>/dev/null
printf %s '${text}'
printf %s '${stderr}' >&2
${ending}
`;
}
