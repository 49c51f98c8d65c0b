const usage = { input_tokens: 1, output_tokens: 1 };

export const claude = {
  events: { prompt: "UserPromptSubmit", tool: "PreToolUse" },
  args: () => ["-p", "--output-format", "stream-json", "--verbose", "--include-hook-events"],
  permissions: ["--allowedTools", "Bash,Read,Write,Edit"],
  env: ({ url }) => ({
    ANTHROPIC_API_KEY: "dummy",
    ANTHROPIC_BASE_URL: url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  }),
  hooksFile: (hooks) => ({ ".claude/settings.json": JSON.stringify({ hooks }) }),
  tools: {
    shell: (command) => ["Bash", { command }],
    read: (path) => ["Read", { file_path: path }],
    write: (path, content) => ["Write", { file_path: path, content }],
  },
  isTurn: (path) => path === "/v1/messages",
  reply(id, call) {
    const [block, delta] =
      call === undefined
        ? [
            { type: "text", text: "" },
            { type: "text_delta", text: "Done." },
          ]
        : [
            { type: "tool_use", id, name: call.name, input: {} },
            { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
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
        delta: { stop_reason: call === undefined ? "end_turn" : "tool_use" },
        usage,
      },
      { type: "message_stop" },
    ];
  },
};
