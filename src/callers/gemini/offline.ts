import type { JsonObject } from "../../support/json.js";
import type { Offline } from "../offline.js";
import { DUMMY_KEY, LAST_WORDS } from "../offline.js";

const OWN_SETTINGS = "system-settings.json";

export const geminiOffline: Offline = {
  program: "gemini",
  args: () => ["-m", "gemini-2.5-flash"],
  permissions: ["--approval-mode", "yolo"],
  env: ({ url, home }) => ({
    GEMINI_API_KEY: DUMMY_KEY,
    GOOGLE_GEMINI_BASE_URL: url,
    // They win over the user's and the project's, which so stay as they are.
    GEMINI_CLI_SYSTEM_SETTINGS_PATH: `${home}/${OWN_SETTINGS}`,
  }),
  homeFiles: ({ project, withoutHooks }) => ({
    ".gemini/trustedFolders.json": JSON.stringify({ [project]: "TRUST_FOLDER" }),
    [OWN_SETTINGS]: JSON.stringify({
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
      ...(withoutHooks && { hooksConfig: { enabled: false } }),
    }),
  }),
  userFile: "settings.json",
  tools: {
    command: (command) => ({ name: "run_shell_command", input: { command } }),
    read: (path) => ({ name: "read_file", input: { file_path: path } }),
    write: (path, content) => ({ name: "write_file", input: { file_path: path, content } }),
  },
  isTurn: (path) => path.endsWith(":streamGenerateContent"),
  reply(_, call) {
    const part: JsonObject = call
      ? { functionCall: { name: call.name, args: call.input } }
      : { text: LAST_WORDS };
    return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
  },
};
