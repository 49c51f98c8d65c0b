import { tryParseJson, valueAt } from "../support/json.js";
import { printable, shortened } from "../support/printable.js";
import { type Check, nativeRuns, stderrOf } from "./check.js";
import { answerOf } from "./shared/difference.js";

export const badOutput: Check = {
  code: "bad-output",
  async run(evidence) {
    const { lab, fails } = evidence;
    const [run] = await nativeRuns(evidence);
    if (run === undefined || run.timedOut || run.stdout.clipped || fails("cannot-start")) return [];
    const { rejection, tolerated } = await answerOf(lab, run);
    if (rejection === undefined) return [];
    const { caller, event, eventAssumed } = lab.settings;
    const meantFor = valueAt(tryParseJson(run.stdout.text), ["hookSpecificOutput", "hookEventName"]);
    const forAnother = eventAssumed && meantFor !== event && caller.events.includes(String(meantFor));
    const printed = run.stdout.text.trim();
    const quotation = printed === "" ? "" : ` It printed: ${printable(shortened(printed, 160))}`;
    const reader = caller.name === "generic" ? "An agent" : caller.title;
    return [
      {
        code: "bad-output",
        severity: tolerated || forAnother ? "warning" : undefined,
        fix: forAnother ? `It answers ${meantFor}, so prove it with --event ${meantFor}.` : undefined,
        message: `${reader} cannot use this answer to ${event}: ${rejection}.${quotation}`,
        stderr: stderrOf(run),
      },
    ];
  },
};
