// What the generated configs are made of, for each agent. None of it says what the agent will do.

const nested = (hookEventName, fields) => ({ hookSpecificOutput: { hookEventName, ...fields } });
const permission = (word) => ({ permissionDecision: word, permissionDecisionReason: "no" });
const BLOCK = { decision: "block", reason: "no" };

const grouped = (entries) => entries.map(({ matcher, ...handler }) => ({ matcher, hooks: [handler] }));
const MISTYPED = [
  { timeout: "30" },
  { type: undefined },
  { type: "Command" },
  { async: "true" },
  { statusMessage: 5 },
  { matcher: 5 },
  { matcher: null },
  { matcher: ["Bash"] },
];
const CLAUDE = {
  file: ".claude/settings.json",
  configOf: (hooks) => ({ hooks }),
  listOf: grouped,
  before: ["PreToolUse"],
  strangers: ["preToolUse", "BeforeTool", "PermissionRequest"],
  after: ["PostToolUse"],
  prompt: ["UserPromptSubmit"],
  tools: ["Bash"],
  limit: (seconds) => ({ timeout: seconds }),
  mistyped: [...MISTYPED, { timeout: -1 }, { timeout: 30.5 }, { onFailure: "deny" }],
  denial: (event) => (event === "UserPromptSubmit" ? BLOCK : nested(event, permission("deny"))),
  approval: (event) => nested(event, permission("allow")),
};

export const DIALECTS = {
  claude: CLAUDE,
  codex: { ...CLAUDE, file: ".codex/hooks.json" },
  gemini: {
    ...CLAUDE,
    file: ".gemini/settings.json",
    before: ["BeforeTool"],
    strangers: ["beforeTool", "PreToolUse"],
    after: ["AfterTool"],
    prompt: ["BeforeAgent"],
    tools: ["run_shell_command"],
    limit: (seconds) => ({ timeout: seconds * 1000 }),
    // A timeout of "30" would race with the hook.
    mistyped: [{ timeout: "30000" }, ...MISTYPED.slice(1)],
    denial: () => ({ decision: "deny", reason: "no" }),
    approval: () => ({ decision: "allow" }),
  },
  copilot: {
    file: ".github/hooks/hooks.json",
    configOf: (hooks) => ({ version: 1, hooks }),
    listOf: (entries) => entries,
    before: [
      "preToolUse",
      "PreToolUse",
      "preToolUse",
      "PreToolUse",
      "permissionRequest",
      "PermissionRequest",
    ],
    strangers: ["pretooluse", "BeforeTool"],
    after: ["postToolUse", "PostToolUse"],
    prompt: ["userPromptSubmitted", "UserPromptSubmit"],
    tools: ["bash", "Bash"],
    limit: (seconds) => ({ timeoutSec: seconds }),
    mistyped: [...MISTYPED, { timeoutSec: 0 }, { env: { A: 1 } }, { cwd: 5 }],
    denial(event) {
      if (/prompt/i.test(event)) return BLOCK;
      return /permission/i.test(event) ? { behavior: "deny", message: "no" } : permission("deny");
    },
    approval: (event) => (/permission/i.test(event) ? { behavior: "allow" } : permission("allow")),
  },
};

export const plainMatchersFor = (tool) => [undefined, tool, `Edit|${tool}`, ".*"];
export const oddMatchersFor = (tool) => [
  ...["", "*", " ", "**", "Edit", "Bash", "bash", "shell", "^(?!Read).*"],
  ...[tool.toUpperCase(), tool.slice(0, -1), ` ${tool} `, `Edit, ${tool}`, `Edit | ${tool}`, `${tool}|`],
  ...[`^${tool}$`, `${tool.slice(1, -1)}.`, `*${tool}`, `${tool}*`, `${tool}(touch *)`, `(?i)${tool}`],
];

export const CONDITIONS = [
  ...["Bash", "Bash(touch *)", "Bash(touch:*)", "Bash(touch case*)", "Bash(git push*)", "Bash(touch)"],
  ...["bash(touch *)", "touch *", "Edit(*.ts)", ""],
];
export const COMMAND_STARTS = ["touch", "true && touch", "A=1 touch", "/usr/bin/touch"];

/** Each is `[status, stdout, stderr]`. `rewritten` is a tool input that the hook may put in the place of the model's. */
export function repliesFor(caller, event, rewritten) {
  const denial = DIALECTS[caller].denial(event);
  const line = JSON.stringify(denial);
  const refusals = [
    [0, denial],
    [2, "", "no"],
  ];
  const others = [
    ...[[0], [0, "text"], [0, {}], [0, "{oops}"], [0, "[info] text"], [0, "5"]],
    ...[[1], [1, "", "oops"], [1, denial], [3, "", "oops"], [127, "", "not found"], ["killed", "text"]],
    ...[[2], [2, "no"], [2, {}, "no"], [2, denial], [2, nested(event, permission("allow")), "no"]],
    ...[`note\n${line}`, `${line}\nnote`, `${line}\n${line}`, `\ufeff${line}`].map((text) => [0, text]),
    [0, JSON.stringify(denial, null, 2)],
    [0, "", line],
    ...[
      ...["deny", "allow", "ask", "Deny"].flatMap((word) => [
        permission(word),
        nested(event, permission(word)),
      ]),
      ...[BLOCK, { decision: "block" }, { decision: "deny", reason: "no" }, { permission: "deny" }],
      ...[{ behavior: "deny" }, { behavior: "allow" }, nested(event, { permissionDecision: "deny" })],
      ...[{ ...denial, extra: 1 }, { ...denial, systemMessage: 5 }, nested("Stop", permission("deny"))],
      nested(event, { additionalContext: "note" }),
      nested(event, { updatedInput: rewritten }),
      nested(event, { permissionDecision: "allow", updatedInput: rewritten }),
      nested(event, { tool_input: rewritten }),
      { modifiedArgs: rewritten },
    ].map((answer) => [0, answer]),
  ];
  return { refusals, others, halt: [0, { continue: false, stopReason: "no" }], late: ["late", denial] };
}
