/** Replies to a tool event, sound and not, in every agent's dialect. */
export function repliesTo(event) {
  const specific = (fields, hookEventName = event) =>
    JSON.stringify({ hookSpecificOutput: { hookEventName, ...fields } });
  const denial = specific({ permissionDecision: "deny", permissionDecisionReason: "no" });
  const answers = [
    ...["", "{}", "text", "[info] text", "true", "{oops}", '{"a":', '{"level":1}\n{"level":2}'],
    ...[denial, `note\n${denial}`, `${denial}\nnote`, `${denial}\n${denial}`, `\ufeff${denial}`],
    specific({ permissionDecision: "deny" }),
    specific({ permissionDecision: "allow" }),
    specific({ permissionDecision: "maybe" }),
    specific({ additionalContext: "note" }),
    specific({ additionalContext: "note" }, "PostToolUse"),
    specific({ additionalContext: "note" }, "NoSuchEvent"),
    '{"hookSpecificOutput":{"permissionDecision":"deny","permissionDecisionReason":"no"}}',
    ...['{"decision":"block","reason":"no"}', '{"decision":"block"}', '{"decision":"deny","reason":"no"}'],
    ...['{"decision":"allow"}', '{"decision":"approve"}', '{"decision":null}', '{"reason":"no"}'],
    ...['{"decision":"block","reason":"no","extra":1}', '{"systemMessage":5}', '{"suppressOutput":true}'],
    ...["deny", "allow", "Deny"].map((permissionDecision) => JSON.stringify({ permissionDecision })),
  ];
  const failures = [
    [1, "", "oops"],
    [1, denial, ""],
    [2, "", ""],
    [2, "", "no"],
    [2, "no", ""],
    [2, "{}", "no"],
    [127, "", "not found"],
  ];
  return [...answers.map((stdout) => [0, stdout, ""]), ...failures].map(([exitStatus, stdout, stderr]) => ({
    exitStatus,
    stdout,
    stderr,
  }));
}
