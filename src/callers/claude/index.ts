import { dirname, join } from "node:path";
import { NOWHERE } from "../../events/event.js";
import { valueAt } from "../../support/json.js";
import type { Caller } from "../caller.js";
import { agentWith } from "../from-catalog.js";
import { claudeCatalog } from "./catalog.js";
import { deadCondition, meetsCondition } from "./condition.js";
import { claudeConduct } from "./conduct.js";
import { claudeConfigs } from "./configs.js";
import { claudeOffline } from "./offline.js";
import { claudeTranscript } from "./transcript.js";

/** Above every real process id, so that a hook that signals the agent reaches no one. */
const NO_PROCESS = "4194304";

/** Their hooks may leave `export` lines for the agent's shell. */
const WITH_ENV_FILE = ["SessionStart", "Setup", "CwdChanged", "FileChanged"];

/** The variable repeats the event's own field, where it has one. */
function effortOn(event: string | undefined): Record<string, string> {
  const fields = event === undefined ? undefined : claudeCatalog.events[event]?.fields;
  const level = valueAt(typeof fields === "function" ? fields(NOWHERE) : fields, ["effort", "level"]);
  return typeof level === "string" ? { CLAUDE_EFFORT: level } : {};
}

export const claude: Caller = {
  name: "claude",
  ...agentWith(claudeCatalog),
  configs: claudeConfigs,
  transcript: claudeTranscript,
  stdin: "socket",
  finalNewline: true,
  shell: "sh",
  variables: ({ project, plugin, sessionId, transcript }, event) => ({
    CLAUDECODE: "1",
    CLAUDE_PROJECT_DIR: project,
    CLAUDE_CODE_SESSION_ID: sessionId,
    // As at a terminal, where most hooks run.
    CLAUDE_CODE_ENTRYPOINT: "cli",
    CLAUDE_CODE_SESSION_ATTENDED: "1",
    CLAUDE_CODE_CHILD_SESSION: "1",
    CLAUDE_PID: NO_PROCESS,
    AI_AGENT: "claude-code_2-1-358_harness",
    COREPACK_ENABLE_AUTO_PIN: "0",
    NoDefaultCurrentDirectoryInExePath: "1",
    ...effortOn(event),
    // The folder exists, and the hook makes the file.
    ...(WITH_ENV_FILE.includes(event ?? "") && {
      CLAUDE_ENV_FILE: join(dirname(transcript), "session-env.sh"),
    }),
    ...(plugin && { CLAUDE_PLUGIN_ROOT: plugin.root, CLAUDE_PLUGIN_DATA: plugin.data }),
  }),
  ...claudeConduct,
  folder: "current",
  meets: meetsCondition,
  deadCondition,
  isMeasured: true,
  offline: claudeOffline,
  fillsArguments: true,
};
