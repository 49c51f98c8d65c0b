import { expect, test } from "vitest";
import { grouped, json, scanJson } from "../discover/support.js";
import { folderWith } from "../helpers/files.js";

const running = (...commands) => commands.map((command) => ({ tool_input: { command } }));
const deny = running("rm x", "git push -f");
const QUOTED = 'bash "$CLAUDE_PROJECT_DIR/h.sh"';

/** The hook refuses `rm`, and does `otherwise` with any other event. */
async function proven(otherwise, rule, { command = QUOTED, waivers, first = "e=$(cat)" } = {}) {
  const project = folderWith({
    ".claude/settings.json": grouped("PreToolUse", command),
    "h.sh": `${first}\ncase $e in *'"command":"rm'*) exit 2;; ${otherwise};; esac\nexit 0\n`,
    "lib.sh": "refuse() { exit 2; }\n",
    "hookproof.json": json({ version: 1, hooks: [{ sizes: ["1k"], ...rule }], waivers }),
  });
  const [hook] = (await scanJson(project, ["--trust"])).hooks;
  return {
    ...hook,
    errors: hook.findings.flatMap(({ code, severity }) => (severity === "error" ? code : [])),
  };
}
const ON_GIT = `*'"command":"git'*)`;

test("further events of a sound guard go on the caller's socket alone", async () => {
  const { status, trials } = await proven(`${ON_GIT} exit 2`, { deny });
  const alone = await proven(`${ON_GIT} exit 2`, {});
  const pipes = (all) => all.filter(({ stdin }) => stdin === "pipe").length;
  expect([status, pipes(trials)]).toEqual(["passed", pipes(alone.trials)]);
  expect(trials.length).toBeGreaterThan(alone.trials.length);
});

test.each([
  [
    "at a small size",
    `${ON_GIT} [ \${#e} -gt 900 ] && [ \${#e} -lt 4000 ] || exit 2`,
    { deny, sizes: ["1k", "8k"] },
    "wrong-decision",
  ],
  ["in a path with a space", `${ON_GIT} . $CLAUDE_PROJECT_DIR/lib.sh; refuse`, { deny }, "unquoted-path"],
  ["on a socket", `${ON_GIT} echo no >/dev/stderr && exit 2`, { deny }, "socket-stdin"],
  [
    "beside a warning of the same code",
    `*'"command":"ls'*) echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"yes"}}';; *) echo note; echo '{"decision":"approve"}'`,
    { allow: running("ls -l") },
    "bad-output",
  ],
])("a fault that only a later event shows is found: %s", async (_, otherwise, rule, code) => {
  expect((await proven(otherwise, rule)).errors).toContain(code);
});

test("an expected decision gets all checks, though the rule asks for the drain checks", async () => {
  const rule = { checks: "drain", allow: running("ls") };
  const { errors } = await proven("*) :", rule, { command: "bash $CLAUDE_PROJECT_DIR/h.sh" });
  expect(errors).toEqual(["unquoted-path"]);
});

test("an event that cannot be sent does not hide a fault on the others", async () => {
  const rule = { deny: [{ hook_event_name: "Stop" }], sizes: ["300k"] };
  const waivers = [{ code: "not-proven", reason: "for now" }];
  expect((await proven("*) :", rule, { waivers, first: "" })).errors).toEqual(["unread-stdin"]);
  expect(await proven("*) :", rule)).toMatchObject({
    status: "not-proven",
    reason: expect.stringContaining("is a Stop event"),
  });
});
