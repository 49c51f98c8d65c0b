const SETTINGS = ".gemini/settings.json";
const OWN_SETTINGS = JSON.stringify({
  security: { auth: { selectedType: "gemini-api-key" } },
  privacy: { usageStatisticsEnabled: false },
}).slice(1, -1);

export const gemini = {
  events: { prompt: "BeforeAgent", tool: "BeforeTool" },
  args: () => ["-m", "gemini-2.5-flash"],
  permissions: ["--approval-mode", "yolo"],
  env: ({ url }) => ({ GEMINI_API_KEY: "dummy", GOOGLE_GEMINI_BASE_URL: url }),
  homeFiles: ({ project }, given) => ({
    ".gemini/trustedFolders.json": JSON.stringify({ [project]: "TRUST_FOLDER" }),
    ...given,
    [SETTINGS]: withOwnSettings(given[SETTINGS] ?? "{}"),
  }),
  hooksFile: (hooks) => ({ [SETTINGS]: JSON.stringify({ hooks }) }),
  tools: {
    shell: (command) => ["run_shell_command", { command }],
    read: (path) => ["read_file", { file_path: path }],
    write: (path, content) => ["write_file", { file_path: path, content }],
  },
  isTurn: (path) => path.endsWith(":streamGenerateContent"),
  reply(_, call) {
    const part =
      call === undefined ? { text: "Done." } : { functionCall: { name: call.name, args: call.input } };
    return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
  },
};

/** Spliced in as text, since the given file may hold comments or be broken on purpose. */
function withOwnSettings(text) {
  return text.replace(/\{(?=(\s*\})?)/, (_, closes) => `{${OWN_SETTINGS}${closes ? "" : ","}`);
}
