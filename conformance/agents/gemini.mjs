import { join } from "node:path";

export const gemini = {
  events: { prompt: "BeforeAgent", tool: "BeforeTool" },
  args: ["-m", "gemini-2.5-flash", "--approval-mode", "yolo"],
  env: ({ url }) => ({ GEMINI_API_KEY: "dummy", GOOGLE_GEMINI_BASE_URL: url }),
  files: ({ home, project, hooks }) => ({
    [join(home, ".gemini/trustedFolders.json")]: JSON.stringify({ [project]: "TRUST_FOLDER" }),
    [join(home, ".gemini/settings.json")]: JSON.stringify({
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
      hooks,
    }),
  }),
  isTurn: (path) => path.endsWith(":streamGenerateContent"),
  reply(_, command) {
    const part =
      command === undefined
        ? { text: "Done." }
        : { functionCall: { name: "run_shell_command", args: { command } } };
    return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
  },
};
