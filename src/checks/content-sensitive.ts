import { basename, dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { OUTCOMES, ofLoss } from "../describe/consequences.js";
import { jqFilterFor } from "../describe/jq-filter.js";
import { phraseOf } from "../describe/phrases.js";
import { WORDS } from "../events/catalog.js";
import { isSteady } from "../explore/confirm.js";
import { type Input, inputsBehind, isMarked, ruleInputOf } from "../explore/inputs.js";
import { linesIn } from "../explore/moves.js";
import { fires, type Proof, scenarioOf, tryEvent } from "../explore/proof.js";
import { otherChanges } from "../explore/session/changes.js";
import { mishapIn } from "../explore/session/situation.js";
import { baselineOf, seriesOf } from "../explore/sizes.js";
import { lostToStagedName } from "../explore/staged-names.js";
import { languageOf } from "../hook/sources.js";
import { type Comparison, stepsOf } from "../model/trace.js";
import { obstacleIn } from "../observe/meaning.js";
import { answerLineOf, originOf } from "../observe/places.js";
import { verbOf } from "../observe/reactions.js";
import { withoutLaunchers } from "../observe/tools.js";
import { answerIn, realVariables, type Trial } from "../run/trial.js";
import { fitsAnywhere } from "../source/patterns.js";
import { isSameLine } from "../source/script.js";
import { preferring } from "../support/order.js";
import { bothOf, inParallel } from "../support/tasks.js";
import { counted } from "../support/text.js";
import type { Check } from "./check.js";

interface Change {
  /** What it adds, as a noun. */
  what: string;
  /** Both have the trigger in the same place, so that a guard's own scope is never blamed. */
  control(text: string): string;
  varied(text: string): string;
  isWarning?: true;
}

interface Lost {
  control: Trial;
  what: string;
  /** Its answer was spoilt, and not its reading. */
  isRejected?: boolean;
}

/** Where a change puts its addition. */
const before = (text: string, added: string): string => added + text;
const after = (text: string, added: string): string => text + added;
/** A hook may quote the line that it refuses. */
const onEachLine = (text: string, added: string): string => text.replace(/(?<=.)$/gm, added);
/** Innermost, where no pattern for a folder is likely to see it. */
const inFolder = (path: string, name: string): string => join(dirname(path), name, basename(path));

function adding(what: string, put: typeof before, plain: string, odd: string): Change {
  return { what, control: (text) => put(text, plain), varied: (text) => put(text, odd) };
}

const warning = (change: Change): Change => ({ ...change, isWarning: true });

const CHANGES: Readonly<Partial<Record<Input["kind"], readonly Change[]>>> = {
  command: [
    adding("a quoted word", before, "cd src && ", 'cd "src" && '),
    adding("a line before it", before, "cd src && ", "cd src\n"),
    adding("quotes, a backslash and non-ASCII text", after, " && cd src", ' && cd "naïve\\ 日本語"'),
    warning(adding("a line after it", after, " && cd src", "\ncd src")),
    warning(adding("an indented line", before, "cd src\n", "cd src\n  ")),
    warning(adding("a backslash before it", before, "cd src && ", "cd src\\c && ")),
    warning(
      adding(
        "an apostrophe in a here-document",
        after,
        " && cat <<EOF\nit is\nEOF",
        " && cat <<EOF\nit's\nEOF",
      ),
    ),
  ],
  prompt: [
    adding("a quoted word", before, "Note: ", '"Note": '),
    adding("a line before it", before, "Note: ", "Note:\n"),
    adding("quotes, a backslash and non-ASCII text", after, " Thanks", ' "naïve\\ 日本語"'),
  ],
  content: [
    adding("a line before it", before, "x = 1; ", "x = 1;\n"),
    adding("quotes, a backslash and non-ASCII text", after, "x = 1", 'x = "naïve\\ 日本語"'),
    adding("a quoted word", onEachLine, " x", ' "x"'),
  ],
  path: [
    adding("a space in the path", inFolder, "mydir", "my dir"),
    adding("a dollar sign in the path", inFolder, "mydir", "users.$id"),
    adding("non-ASCII text in the path", inFolder, "mydir", "naïve"),
  ],
};

/** What a rule's own pattern says that it takes too. */
function promisesOf({ pattern = "", ignoresCase, isAtStart }: Partial<Comparison> = {}): Change[] {
  const anywhere = warning(adding("a command before it", before, "", "cd src && "));
  const anyCase = warning({
    what: "capitals",
    control: (text) => text,
    varied: (text) => text.toUpperCase(),
  });
  return [
    ...(isAtStart && /^(?:\\b|\((?:\?:)?\^\|)/.test(pattern) ? [anywhere] : []),
    ...(ignoresCase ? [anyCase] : []),
  ];
}

const EVERY_LINE =
  "Let the pattern see every line: search the whole text, let ^ match at each line's start, and allow blanks after it.";

/** After the action, a refusal is only a linter's remark, and depends on what the file holds. */
const LOSABLE: readonly unknown[] = ["denied", "asked about", "changed the file after"];

export const contentSensitive: Check<Lost> = {
  after: ["cannot-block", "crashes"],

  async find(proof) {
    const { settings, base } = proof;
    if (proof.isOrdinary && settings.caller.worksOnStage?.(settings.event)) return lostToStagedName(proof);
    const { guessed, decided } = base.event;
    const input = ruleInputOf(base.event);
    if (input === undefined || settings.caller.sendsLines || !(guessed || (decided && settings.mayGuess)))
      return [];
    const { text, with: eventOf } = input;
    const kind =
      input.kind === "word" && !/^https?:/.test(text) && input.name.includes(".") ? "prompt" : input.kind;
    const done = await verbOf((await seriesOf(proof))[0], settings);
    if (!LOSABLE.includes(done) || (kind === "path" && /^[~/]/.test(text))) return [];
    const keeps = async (one: Trial): Promise<boolean> => (await verbOf(one, settings)) === done;
    const { rule } = base.event;
    // Another test may have to be met too, so only a text that is all the rule's own is held to its promises.
    const isAlone =
      rule !== undefined && kind !== "path" && (rule.subject === undefined || isMarked(rule.subject));
    const isSent = ({ control, varied }: Change): boolean =>
      [control, varied].every((make) => fires(settings, eventOf(make(text))));
    const usual = (CHANGES[kind] ?? []).filter(isSent);
    const isCovered = kind !== "path" && (await keepsToAll(proof, input, usual, keeps));
    const changes = [...(isCovered ? [] : usual), ...(isAlone ? promisesOf(rule) : []).filter(isSent)];
    const trials = await inParallel(changes, settings.width, (change) =>
      tryEvent(proof, eventOf(change.varied(text))),
    );
    const controls = new Map<string, Trial>();
    let kept = isCovered ? usual.length : 0;
    for (const [index, varied] of trials.entries()) {
      const { what, isWarning, control: plainly } = changes[index] as Change;
      if (await keeps(varied)) kept++;
      // A stricter answer loses nothing.
      if ((await keeps(varied)) || (await verbOf(varied, settings)) === "denied") continue;
      const control = controls.get(plainly(text)) ?? (await tryEvent(proof, eventOf(plainly(text))));
      controls.set(plainly(text), control);
      const isRight = async (one: Trial, isVaried: boolean): Promise<boolean> =>
        (await keeps(one)) !== isVaried;
      if (!(await keeps(control))) continue;
      // The control's own addition may be what is refused.
      if (kind === "command" && (await keeps(await tryEvent(proof, eventOf(plainly(WORDS.command))))))
        continue;
      const isSure = varied.timedOut
        ? (await proof.repeat(varied.scenario)).timedOut
        : await isSteady(proof, control.scenario, varied.scenario, isRight);
      if (!isSure) continue;
      const isRejected = (await answerIn(varied, settings)).rejection !== undefined;
      const isBroken = isRejected || obstacleIn(varied, settings) !== undefined;
      return [{ trial: varied, control, what, isRejected, isWarning: isWarning && !isBroken }];
    }
    const chained = controls.get(`cd src && ${text}`);
    if (chained && !(await keeps(chained)) && (await seesOnlyFirst(proof, input)))
      return [
        { trial: chained, control: await baselineOf(proof), what: "a command before it", isWarning: true },
      ];
    const without = done === "changed the file after" || settings.isOneRun ? [] : await opensWithout(proof);
    proof.saw(
      `${done} ${phraseOf(base.event)}${kept > 0 ? ` (also in ${counted(kept, "variation")}, such as with ${usual[0]?.what ?? "capitals"})` : ""}`,
    );
    for (const program of without)
      proof.advise(
        `Where ${program} is not installed, it lets through what it should refuse. To refuse there instead, start with: command -v ${program} >/dev/null || exit 2`,
      );
    return [];
  },
  inSession: async (proof) => mishapIn(proof, await otherChanges(proof)),
  locate(trace, scripts, { isRejected, trial, control }) {
    const { event } = control.scenario;
    if (isRejected) return answerLineOf(trace, scripts, /\$|%s/);
    const [failure] = stepsOf(trace, "failed");
    if (failure !== undefined || event.rule === undefined) return failure?.at;
    const { at } = event.rule;
    const end = ruleInputOf(trial.scenario.event)?.text.trim().slice(-4) ?? "";
    const own = stepsOf(trace, "compared").filter((step) => isSameLine(step.at, at));
    // Where the test does not get the text to its end, the fault lies before it.
    return own.length > 0 && !own.some(({ subject = end }) => subject.includes(end))
      ? originOf(at, scripts)
      : undefined;
  },

  message: ({ trial, control, what }, { caller }) =>
    caller.sendsLines
      ? `With ${what}, the hook misses that file and exits ${trial.exitStatus}.`
      : `The hook ${control.changedFile ? "does its work for" : "holds back"} ${phraseOf(control.scenario.event)}, but ${trial.timedOut ? "it does not end" : "not"} with ${what}: ${phraseOf(trial.scenario.event)}.`,

  consequence(fault, settings) {
    if (settings.caller.sendsLines) return fault.trial.exitStatus ? "blocks-work" : ofLoss(fault, settings);
    return fault.control.changedFile ? "no-effect" : "guard-open";
  },
  effect: ({ consequence }, { caller }) =>
    `${caller.sendsLines ? "People commit such files" : "Agents send such text"} in ordinary work, and then ${OUTCOMES[consequence]}.`,
  fix({ trial, what, isRejected }, { caller }) {
    if (caller.sendsLines)
      return 'Have git end each name with a NUL, split only there, and quote "$@":\n  git diff --cached --name-only -z | xargs -0 -r PROGRAM';
    if (isRejected) {
      // A long command would not fit in one of jq's arguments.
      const filter = jqFilterFor(trial.stdout.text, ".[:500]");
      return {
        shell:
          filter === undefined
            ? "Leave the event's text out of the answer, or have jq -Rs read and escape it."
            : `Write the answer with jq, which escapes the text:\n  printf %s "$text" | jq -Rs '${filter}'`,
        other: "Write the answer with a JSON library, which escapes the text.",
      };
    }
    if (what.endsWith("in the path"))
      return {
        shell:
          'Read the path with jq, and quote it wherever it is used:\n  file=$(jq -r .tool_input.file_path)\n  PROGRAM "$file"',
        other:
          "Read the path with a JSON library, and pass it as an argument of its own, not through a shell.",
      };
    if (what === "capitals")
      return "Put the text in lower case before the test. Not every awk has IGNORECASE.";
    if (what === "a command before it")
      return "Test every part of a chain, and the whole of each: re.match looks only at the start.";
    if (/\bline\b/.test(what))
      return {
        shell: `${EVERY_LINE} \`read\` takes only one line, and the echo of sh spoils an event that has several: use printf %s.`,
        other: EVERY_LINE,
      };
    return trial.exitStatus !== 0 && what.includes("apostrophe")
      ? "Catch the error of the word splitter, and then match the plain text."
      : {
          shell:
            "Read the event with jq, quote every variable, and print with printf %s:\n  command=$(jq -r .tool_input.command)",
          other:
            "Read the event with a JSON library, and match the whole text even where it cannot be split into words.",
        };
  },
};

/** One event with every addition answers for them all, where the patterns that were met fit anywhere and the same lines run. */
async function keepsToAll(
  proof: Proof,
  input: Input,
  changes: readonly Change[],
  keeps: (trial: Trial) => Promise<boolean>,
): Promise<boolean> {
  if (proof.base.event.rule === undefined) return false;
  const plain = (await proof.trace(proof.base)).trace;
  const met = stepsOf(plain, "compared").filter(
    ({ result, subject }) =>
      result !== false && (subject === undefined || inputsBehind(subject, [input]).length > 0),
  );
  if (met.length === 0 || !met.every((one) => !one.isAtStart && fitsAnywhere(one))) return false;
  // Line breaks stand next to the text, so that no `&&` makes up for them.
  const ordered = preferring(changes.toReversed(), ({ varied }) => /^\n|\n *$/.test(varied("")));
  const text = ordered.reduce((all, { varied }) => varied(all), input.text);
  const scenario = scenarioOf(proof.settings, input.with(text));
  const [{ trace }, trial] = await bothOf(
    proof.settings.width,
    () => proof.trace(scenario),
    () => proof.repeat(scenario),
  );
  return isDeepStrictEqual(linesIn(trace), linesIn(plain)) && keeps(trial);
}

/** It cuts a chain of commands into its parts, and then tests only the first. */
async function seesOnlyFirst(proof: Proof, input: Input): Promise<boolean> {
  const first = "ls -a -l -h src";
  const event = input.with(`${first} && ${input.text}`);
  const { trace } = await proof.trace(scenarioOf(proof.settings, event));
  const own = stepsOf(trace, "compared").filter(({ pattern }) => pattern === event.rule?.pattern);
  return own.length > 0 && own.every(({ subject }) => subject?.trim() === first);
}

/** The programs that a script leans on to read its event, and whose lack takes the refusal with it. */
async function opensWithout(proof: Proof): Promise<string[]> {
  const { settings, base } = proof;
  const { trace } = await proof.trace(base);
  const started = stepsOf(trace, "started").map(({ words }) => withoutLaunchers(words)[0] ?? "");
  const words = new Set(["sh", "bash", "env", ...started]);
  if (languageOf(settings.target, realVariables(settings)) !== "shell") return [];
  const programs = [...words].filter((name) => /^(?:jq|yq|python3?|node|perl|rg)$/.test(name));
  const opens = await inParallel(programs, settings.width, async (program) => {
    const others = [...words].filter((word) => word !== program);
    const trial = await tryEvent(proof, base.event, { without: { program, others } });
    return !trial.timedOut && (await answerIn(trial, settings)).decision === "allow";
  });
  return programs.filter((_, index) => opens[index]);
}
