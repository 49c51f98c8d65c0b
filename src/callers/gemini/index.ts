import { shellQuote } from "../../support/shell-quote.js";
import type { Caller } from "../caller.js";
import { eventsOf } from "../from-catalog.js";
import { readGeminiAnswer } from "./answer.js";
import { geminiCatalog } from "./catalog.js";

const REPLACED_VARIABLE =
  /\$(GEMINI_PROJECT_DIR|GEMINI_CWD|GEMINI_PLANS_DIR|GEMINI_SESSION_ID|CLAUDE_PROJECT_DIR)/g;

export const gemini: Caller = {
  name: "gemini",
  ...eventsOf(geminiCatalog),
  defaultEvent: "BeforeTool",
  stdin: "socket",
  finalNewline: false,
  shell: "bash",
  variables: ({ project, home, sessionId, plugin }) => ({
    ...(plugin && { extensionPath: plugin.root }),
    GEMINI_PROJECT_DIR: project,
    GEMINI_CWD: project,
    GEMINI_PLANS_DIR: `${home}/.gemini/tmp/plans`,
    GEMINI_SESSION_ID: sessionId,
    CLAUDE_PROJECT_DIR: project,
  }),
  rewrite: (line, variables) =>
    fillInExtension(line, variables).replace(REPLACED_VARIABLE, (written, name: string) => {
      const value = variables[name];
      // The quotes go in wherever the name stands, inside double quotes too.
      return value === undefined ? written : shellQuote(value);
    }),
  readAnswer: readGeminiAnswer,
  warnings: ["blocked-writer"],
  effects: {
    "unread-stdin":
      "Gemini CLI bears with the broken write, but the hook acts without the rest of its event.",
    "cannot-start":
      "Gemini CLI takes the shell's error for a denial, so it blocks whatever this event can block.",
    hang: "Gemini CLI waits for the hook's timeout, 60 seconds by default, and then carries on without its answer.",
    "held-output": "Gemini CLI waits until the child closes the output, although the hook has exited.",
    "socket-stdin": "Gemini CLI's stdin is a socket, so this happens on every event.",
    "late-input":
      "Gemini CLI writes after it has started the hook, so on a busy machine the hook can miss its event.",
    "size-sensitive": "Gemini CLI sends prompts and written files whole, so a large one takes this path.",
    "blocked-writer":
      "Gemini CLI reads while it writes, so it is not held up. A caller that writes first would hang.",
    "bad-output": "Gemini CLI carries on without the decision.",
    "wrong-decision": "Gemini CLI acts on the decision that the hook gave, not the expected one.",
    "unquoted-path":
      "In a folder whose path holds a space, the hook does not run. Gemini CLI quotes a bare $GEMINI_PROJECT_DIR itself, even inside quotes.",
  },
};

/** Filled in unquoted as an extension is loaded. A path that a shell would read as code stays a variable. */
function fillInExtension(
  line: string,
  { extensionPath, GEMINI_CWD }: Readonly<Record<string, string>>,
): string {
  if (extensionPath === undefined) return line;
  const asText = (path: string | undefined, name: string): string =>
    path !== undefined && /^[\w@%+:,./ -]+$/.test(path) ? path : `\${${name}}`;
  return line
    .replace(/\$\{(?:\/|pathSeparator)\}/g, "/")
    .replaceAll("${workspacePath}", () => asText(GEMINI_CWD, "GEMINI_CWD"))
    .replaceAll("${extensionPath}", () => asText(extensionPath, "extensionPath"));
}
