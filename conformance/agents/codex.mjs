const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
const shell = (command) => ["exec_command", { cmd: command, login: false }];
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

export const codex = {
  events: { prompt: "UserPromptSubmit", tool: "PreToolUse" },
  // Settings go on the command line, which leaves config.toml to the test.
  args: ({ url, project }) => [
    ...["exec", "--skip-git-repo-check", "--dangerously-bypass-hook-trust"],
    ...[
      // Only a model that Codex knows is given the tool apply_patch.
      'model="gpt-5.5"',
      'model_provider="mock"',
      "analytics.enabled=false",
      "features.plugins=false",
      `model_providers.mock={name="mock",base_url="${url}/v1",env_key="MOCK_KEY",wire_api="responses"}`,
      `projects={${JSON.stringify(project)}={trust_level="trusted"}}`,
    ].flatMap((setting) => ["-c", setting]),
    "-",
  ],
  permissions: ["--sandbox", "danger-full-access"],
  env: () => ({ MOCK_KEY: "dummy" }),
  hooksFile: (hooks) => ({ ".codex/hooks.json": JSON.stringify({ hooks }) }),
  tools: {
    shell,
    // Codex has no tool for reading.
    read: (path) => shell(`cat ${quoted(path)}`),
    write: (path, content) => [
      "apply_patch",
      `*** Begin Patch\n*** Add File: ${path}\n${content.replace(/.*\n|.+/g, "+$&").replace(/\n?$/, "\n")}*** End Patch`,
    ],
  },
  isTurn: (path) => path.endsWith("/responses"),
  reply: (id, call) => [
    { type: "response.output_item.done", item: itemOf(id, call) },
    { type: "response.completed", response: { id, usage } },
  ],
};

function itemOf(id, call) {
  if (call === undefined)
    return { type: "message", id, role: "assistant", content: [{ type: "output_text", text: "Done." }] };
  const { name, input } = call;
  return typeof input === "string"
    ? { type: "custom_tool_call", call_id: id, name, input }
    : { type: "function_call", call_id: id, name, arguments: JSON.stringify(input) };
}
