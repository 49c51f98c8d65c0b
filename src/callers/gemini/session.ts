import { resolve } from "node:path";
import { type Place, WORDS } from "../../events/catalog.js";
import type { JsonObject } from "../../support/json.js";
import { textIn } from "../../support/json.js";
import type { History } from "../session.js";
import {
  DUMMY_KEY,
  jsonLines,
  LAST_WORDS,
  type Offline,
  objectsIn,
  promptIn,
  sampleTime,
  sampleUuid,
} from "../session.js";
import { replacing } from "./catalog.js";

const SETTINGS = ".gemini/settings.json";

export const geminiOffline: Offline = {
  program: "gemini",
  args: () => ["-m", "gemini-2.5-flash"],
  permissions: ["--approval-mode", "yolo"],
  env: ({ url }) => ({ GEMINI_API_KEY: DUMMY_KEY, GOOGLE_GEMINI_BASE_URL: url }),
  // A file of system settings would leave the user's alone, but it counts only where root owns it.
  homeSettings: ({ project }) => ({
    ".gemini/trustedFolders.json": { [project]: "TRUST_FOLDER" },
    [SETTINGS]: {
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
    },
  }),
  // The project's setting wins over the user's.
  projectSettings: ({ withoutHooks }): Record<string, JsonObject> =>
    withoutHooks ? { [SETTINGS]: { hooksConfig: { enabled: false } } } : {},
  userFile: "settings.json",
  tools: {
    command: (command) => ({ name: "run_shell_command", input: { command } }),
    read: (path) => ({ name: "read_file", input: { file_path: path } }),
    write: (path, content) => ({ name: "write_file", input: { file_path: path, content } }),
    edit: (path, old, text) => ({ name: "replace", input: replacing(path, text, old) }),
  },
  isTurn: (path) => path.endsWith(":streamGenerateContent"),
  reply(_, call) {
    const part: JsonObject = call
      ? { functionCall: { name: call.name, args: call.input } }
      : { text: LAST_WORDS };
    return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
  },
};

const fromModel = (content: string): JsonObject => ({
  type: "gemini",
  content,
  thoughts: [],
  tokens: { input: 1200, output: 40, cached: 0, thoughts: 0, tool: 0, total: 1240 },
  model: "gemini-2.5-flash",
});

/** A header, and then each message with the `$set` record that follows it. */
export function geminiTranscript({ project, file, sessionId }: Place): string {
  const path = resolve(project, file);
  const call = { id: "replace_01", name: "replace" };
  const result = [{ functionResponse: { ...call, response: { output: `Edited ${path}.` } } }];
  const args = replacing(path, WORDS.edited);
  const toolCall = { ...call, args, status: "success", timestamp: sampleTime(1), result };
  const messages: JsonObject[] = [
    { type: "user", content: [{ text: WORDS.prompt }] },
    { ...fromModel(""), toolCalls: [toolCall] },
    { type: "user", content: result },
    fromModel(WORDS.reply),
  ];
  const records = [
    { sessionId, startTime: sampleTime(0), lastUpdated: sampleTime(0), kind: "main" },
    ...messages.flatMap((message, index): JsonObject[] => [
      { id: sampleUuid(100 + index), timestamp: sampleTime(index), ...message },
      // A message that is written again with its tool's result has none.
      ...("toolCalls" in message ? [] : [{ $set: { lastUpdated: sampleTime(index) } }]),
    ]),
  ];
  return jsonLines(records);
}

export const geminiHistory: History = {
  folders: ["tmp"],
  read(entry) {
    const { type, content, toolCalls, projectHash } = entry;
    if (type === "user" && content !== undefined) return { prompt: promptIn(content) };
    if (type === "gemini")
      return {
        calls: objectsIn(toolCalls).map(({ id, name, args = {} }) => ({
          id: textIn(id),
          name: String(name),
          input: args,
        })),
      };
    if (typeof projectHash === "string") return { cwdHash: projectHash };
    return "$set" in entry || "$rewindTo" in entry || /^(?:info|warning|error)$/.test(String(type))
      ? {}
      : undefined;
  },
};
