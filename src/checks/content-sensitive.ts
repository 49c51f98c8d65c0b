import { isGate } from "../callers/selection.js";
import type { Setup } from "../run/setup.js";
import { answerIn, type Trial } from "../run/trial.js";
import { counted } from "../support/numbers.js";
import type { Check } from "./check.js";
import type { Proof } from "./proof.js";
import { OUTCOMES } from "./shared/consequences.js";
import { whyNotFired } from "./shared/firing.js";
import { ladderOf } from "./shared/ladder.js";
import { obstacleIn } from "./shared/meaning.js";
import { phraseOf, tryEvent } from "./shared/triggers.js";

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
}

const before = (plain: string, odd: string): Pick<Change, "control" | "varied"> => ({
  control: (text) => plain + text,
  varied: (text) => odd + text,
});
const after = (plain: string, odd: string): Pick<Change, "control" | "varied"> => ({
  control: (text) => text + plain,
  varied: (text) => text + odd,
});
const inFolder = (name: string): Pick<Change, "control" | "varied"> => before("lib/", `${name}/`);

const CHANGES: Readonly<Record<"command" | "prompt" | "file", readonly Change[]>> = {
  command: [
    { what: "a quoted word", ...before("cd src && ", 'cd "src" && ') },
    { what: "a line before it", ...before("cd src && ", "cd src\n") },
    { what: "quotes, a backslash and non-ASCII text", ...after(" && cd src", ' && cd "naïve\\ 日本語"') },
    { what: "a line after it", ...after(" && cd src", "\ncd src"), isWarning: true },
    { what: "an indented line", ...before("cd src\n", "cd src\n  "), isWarning: true },
    { what: "a backslash before it", ...before("cd src && ", "cd src\\c && "), isWarning: true },
  ],
  prompt: [
    { what: "a quoted word", ...before("Note: ", '"Note": ') },
    { what: "a line before it", ...before("Note: ", "Note:\n") },
    { what: "quotes, a backslash and non-ASCII text", ...after(" Thanks", ' "naïve\\ 日本語"') },
  ],
  file: [
    { what: "a space in the path", ...inFolder("my lib") },
    { what: "a dollar sign in the path", ...inFolder("users.$id") },
    { what: "non-ASCII text in the path", ...inFolder("naïve") },
  ],
};

export const contentSensitive: Check<Lost> = {
  after: ["cannot-block", "crashes"],

  async find(proof) {
    const { settings, base } = proof;
    const { guessed, decided, words, action } = base.event;
    const [trial] = await ladderOf(proof);
    if (!(guessed || (decided && settings.explores))) return [];
    const kind =
      (["command", "prompt"] as const).find((key) => (words ?? action)?.[key] !== undefined) ?? "file";
    const key =
      kind === "file" && action !== undefined ? (action.read === undefined ? "write" : "read") : kind;
    const text = (words ?? action)?.[key as "command"];
    const done = await deedIn(trial, settings);
    if (text === undefined || done === undefined || /^[~/]/.test(kind === "file" ? text : "")) return [];

    const trials = new Map<string, Promise<Trial | undefined>>();
    const sent = (changed: string): Promise<Trial | undefined> => {
      const event = { ...base.event, [words ? "words" : "action"]: { ...(words ?? action), [key]: changed } };
      if (!trials.has(changed))
        trials.set(
          changed,
          whyNotFired(settings, event) ? Promise.resolve(undefined) : tryEvent(proof, event),
        );
      return trials.get(changed) as Promise<Trial | undefined>;
    };
    const keeps = async (one: Trial): Promise<boolean> =>
      one.timedOut || (await deedIn(one, settings)) === done;
    let kept = 0;
    for (const { what, isWarning, ...change } of CHANGES[kind]) {
      const control = await sent(change.control(text));
      const varied = control && (await keeps(control)) ? await sent(change.varied(text)) : undefined;
      if (control === undefined || varied === undefined) continue;
      if (await keeps(varied)) kept++;
      // A stricter answer loses nothing.
      else if (
        (await deedIn(varied, settings)) !== "denied" &&
        (await proof.isSteady(
          control.scenario,
          varied.scenario,
          async (one, isVaried) => (await keeps(one)) !== isVaried,
        ))
      ) {
        return [
          {
            trial: varied,
            control,
            what,
            isWarning: isWarning && (await answerIn(varied, settings)).rejection === undefined,
          },
        ];
      }
    }
    const without = done === "changed" ? undefined : await opensWithout(proof, keeps);
    proof.saw(
      `${done} ${phraseOf(base.event)}, and kept to it in ${counted(kept, "variation")}${without ? `; it lets that through where ${without} is missing` : ""}`,
    );
    return [];
  },

  message: ({ trial, control, what }) =>
    `The hook ${control.changedFile ? "does its work for" : "holds back"} ${phraseOf(control.scenario.event)}, but with ${what} it does not: ${phraseOf(trial.scenario.event)}.`,

  consequence: ({ control }) => (control.changedFile ? "no-effect" : "guard-open"),
  effect: ({ consequence }) => `Agents send such text in ordinary work, and then ${OUTCOMES[consequence]}.`,

  fix: () => ({
    shell:
      "Read and write JSON with jq, quote every variable, and match the whole text:\n  command=$(jq -r .tool_input.command)\n  jq -n --arg reason \"$command\" '{reason: $reason}'",
    other:
      "Read and write JSON with a library, pass names as arguments and not through a shell, and let patterns see every line.",
  }),
};

/** What the hook did that can be lost, as a verb in the past. */
async function deedIn(trial: Trial, setup: Setup): Promise<"denied" | "asked about" | "changed" | undefined> {
  const { decision } = await answerIn(trial, setup);
  if (trial.changedFile) return "changed";
  // After the action, a refusal is only a linter's remark, and depends on what the file holds.
  if (decision === "allow" || !isGate(setup.caller.roleOf(setup.event)) || obstacleIn(trial, setup))
    return undefined;
  return decision === "deny" ? "denied" : "asked about";
}

/** The program that the source leans on to read its event, if the refusal goes with it. */
async function opensWithout(
  proof: Proof,
  keeps: (trial: Trial) => Promise<boolean>,
): Promise<string | undefined> {
  if (!proof.source.some((line) => /(?:^|[\s(|`])jq\s/.test(line))) return undefined;
  const trial = await tryEvent(proof, proof.base.event, { without: "jq" });
  return (await keeps(trial)) || (await answerIn(trial, proof.settings)).decision !== "allow"
    ? undefined
    : "jq";
}
