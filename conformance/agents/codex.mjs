import { join } from "node:path";

const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };

export const codex = {
  events: { prompt: "UserPromptSubmit", tool: "PreToolUse" },
  args: [
    ...["exec", "--skip-git-repo-check", "--dangerously-bypass-hook-trust"],
    ...["--sandbox", "danger-full-access", "-"],
  ],
  env: () => ({ MOCK_KEY: "dummy" }),
  files: ({ home, url, hooks }) => ({
    [join(home, ".codex/hooks.json")]: JSON.stringify({ hooks }),
    [join(home, ".codex/config.toml")]: [
      'model = "mock"',
      'model_provider = "mock"',
      "[analytics]",
      "enabled = false",
      "[features]",
      "plugins = false",
      "[model_providers.mock]",
      'name = "mock"',
      `base_url = "${url}/v1"`,
      'env_key = "MOCK_KEY"',
      'wire_api = "responses"',
    ].join("\n"),
  }),
  isTurn: (path) => path.endsWith("/responses"),
  reply(id, command) {
    const item =
      command === undefined
        ? { type: "message", id, role: "assistant", content: [{ type: "output_text", text: "Done." }] }
        : {
            type: "function_call",
            call_id: id,
            name: "exec_command",
            arguments: JSON.stringify({ cmd: command, login: false }),
          };
    return [
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id, usage } },
    ];
  },
};
