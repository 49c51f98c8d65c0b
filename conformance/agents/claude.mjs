import { join } from "node:path";

const usage = { input_tokens: 1, output_tokens: 1 };

export const claude = {
  events: { prompt: "UserPromptSubmit", tool: "PreToolUse" },
  args: [
    "-p",
    "--allowedTools",
    "Bash",
    "--output-format",
    "stream-json",
    "--verbose",
    "--include-hook-events",
  ],
  env: ({ url }) => ({
    ANTHROPIC_API_KEY: "dummy",
    ANTHROPIC_BASE_URL: url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  }),
  files: ({ home, hooks }) => ({ [join(home, ".claude/settings.json")]: JSON.stringify({ hooks }) }),
  isTurn: (path) => path === "/v1/messages",
  reply(id, command) {
    const [block, delta] =
      command === undefined
        ? [
            { type: "text", text: "" },
            { type: "text_delta", text: "Done." },
          ]
        : [
            { type: "tool_use", id, name: "Bash", input: {} },
            { type: "input_json_delta", partial_json: JSON.stringify({ command }) },
          ];
    return [
      {
        type: "message_start",
        message: { id, type: "message", role: "assistant", model: "mock", content: [], usage },
      },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      {
        type: "message_delta",
        delta: { stop_reason: command === undefined ? "end_turn" : "tool_use" },
        usage,
      },
      { type: "message_stop" },
    ];
  },
};
