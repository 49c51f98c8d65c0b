import { valueAt } from "../../support/json.js";
import { ALLOW, DENY, decisionOf, NOT_JSON, objectIn, objectLinesOf, rejected } from "../answers.js";
import type { Answer, Conduct, Reply } from "../conduct.js";

/** Where `continue: false` refuses nothing: the tool still runs, or the agent was stopping anyway. */
const UNHALTED_EVENTS = ["PreToolUse", "Stop", "SubagentStop"];
const DECISION_PATHS = [
  ["hookSpecificOutput", "permissionDecision"],
  ["hookSpecificOutput", "decision", "behavior"],
  ["permissionDecision"],
  ["permission"],
  ["decision"],
  ["behavior"],
];
const ANSWER_KEYS = ["continue", "systemMessage", ...DECISION_PATHS.map(([key]) => key ?? "")];

export const genericConduct: Conduct = {
  readAnswer: async (event, reply) => answerOf(event, reply),
  combine: (_, answers) => answers.find(({ decision }) => decision !== "allow") ?? ALLOW,
  limitOf: (_, registered) => registered ?? undefined,
  spellingsOf: () => ({}),
};

function answerOf(event: string, { exitStatus, stdout }: Reply): Answer {
  if (exitStatus === 2) return DENY;
  const text = stdout.trim();
  if (!text.startsWith("{") || event === "statusLine") return ALLOW;
  const whole = objectIn(text);
  const lines = whole ? [whole] : objectLinesOf(text);
  // Claude Code takes lines of JSON for a log, and Copilot CLI for progress, if at most one is an answer.
  const answers = lines?.filter((line) => ANSWER_KEYS.some((key) => Object.hasOwn(line, key)));
  if (answers === undefined || answers.length > 1) return rejected(NOT_JSON);
  const decisions = DECISION_PATHS.map((path) => decisionOf(valueAt(answers[0], path)));
  const halts = answers[0]?.continue === false && !UNHALTED_EVENTS.includes(event);
  if (decisions.includes("deny") || halts) return DENY;
  return decisions.includes("ask") ? { decision: "ask" } : ALLOW;
}
