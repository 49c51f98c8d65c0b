export const copilot = {
  events: { prompt: "userPromptSubmitted", tool: "preToolUse" },
  args: () => ["--no-auto-update"],
  permissions: ["--allow-all"],
  env: ({ url, cache }) => ({
    COPILOT_OFFLINE: "true",
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_PROVIDER_API_KEY: "dummy",
    COPILOT_MODEL: "mock",
    // Trusts the folder, without which a repository's hooks are not loaded.
    COPILOT_ALLOW_ALL: "true",
    // The program unpacks itself there at its first start, which is slow.
    COPILOT_CACHE_HOME: cache,
  }),
  hooksFile(hooks) {
    const flat = Object.entries(hooks).map(([event, groups]) => [
      event,
      groups.flatMap((group) => group.hooks),
    ]);
    return { ".copilot/hooks/hooks.json": JSON.stringify({ version: 1, hooks: Object.fromEntries(flat) }) };
  },
  tools: {
    shell: (command) => ["bash", { command, description: "Run a command" }],
    read: (path) => ["view", { path }],
    write: (path, content) => ["create", { path, file_text: content }],
  },
  isTurn: (path, body) => path.endsWith("/chat/completions") && body.tools?.length > 0,
  reply(id, call) {
    const chunk = (delta, finish_reason) => ({
      id,
      object: "chat.completion.chunk",
      model: "mock",
      choices: [{ index: 0, delta, finish_reason }],
    });
    if (call === undefined)
      return [chunk({ role: "assistant", content: "Done." }, null), chunk({}, "stop"), "[DONE]"];
    const called = { name: call.name, arguments: JSON.stringify(call.input) };
    const tool_calls = [{ index: 0, id, type: "function", function: called }];
    return [chunk({ role: "assistant", tool_calls }, null), chunk({}, "tool_calls"), "[DONE]"];
  },
};
