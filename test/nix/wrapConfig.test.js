import { describe, expect, test } from "vitest";
import { folderWith } from "../helpers/files.js";
import {
  buildEach,
  evaluate,
  evaluationError,
  lacksNix,
  nixPath,
  nixString,
  readStore,
  unwrapped,
} from "../helpers/nix.js";

const wrapped = (caller, settings) => `wrapConfig { caller = "${caller}"; settings = ${settings}; }`;
const commandOf = (caller, line) =>
  `(builtins.head (builtins.head (${wrapped(caller, `onEvent "SessionStart" [ ${nixString(line)} ]`)}).SessionStart).hooks).command`;

describe.skipIf(lacksNix)("wrapConfig", () => {
  test("spares the writer, and leaves the command its text, its event and its status", async () => {
    const line = `x='it'\\''s "$HOME" \\n'; printf '%s ' "$x" # to the end\nhead -c 5; exit 3`;
    const { output } =
      await buildEach(`{ output = runWith "output" { command = ${commandOf("claude", line)}; } ''
      set +e; PATH=$PATH:\${pkgs.bash}/bin
      yes event | head -c 300000 | sh -c "$command" >$out; echo " ''\${PIPESTATUS[@]:1}" >>$out''; }`);
    expect(readStore(output.path)).toBe(`it's "$HOME" \\n event 0 3\n`);
  });

  test("changes the commands of hooks, once, and nothing else", async () => {
    const settings = {
      model: "x",
      mcpServers: { db: { command: "db" } },
      statusLine: { type: "command", command: "line" },
      hooks: {
        Stop: [
          {
            hooks: [
              { type: "prompt", prompt: "Done?" },
              { type: "command", command: "wc", args: ["-c"], timeout: 5 },
            ],
          },
        ],
      },
    };
    const file = nixPath(`${folderWith({ "settings.json": JSON.stringify(settings) })}/settings.json`);
    const [once, twice] = await evaluate(
      `let once = ${wrapped("claude", file)}; in [ once (${wrapped("claude", "once")}) ]`,
    );
    const [prompt, program] = settings.hooks.Stop[0].hooks;
    expect(once).toEqual({
      ...settings,
      statusLine: { type: "command", command: expect.stringMatching(/\/hookproof-prologue sh -c 'line'$/) },
      hooks: {
        Stop: [
          {
            hooks: [
              prompt,
              { ...program, command: expect.stringMatching(/\/hookproof-prologue$/), args: ["wc", "-c"] },
            ],
          },
        ],
      },
    });
    expect(twice).toEqual(once);
    expect(await evaluationError(wrapped("claude", "pkgs.jq"))).toContain(
      "`settings` must be an attribute set",
    );
  });

  test("makes each caller's undrained hooks pass, and hides no other fault", async () => {
    const guard = (rule) =>
      nixString(`case $(jq -r .tool_input.command | tr A-Z a-z) in *'${rule}'*) echo No >&2; exit 2;; esac`);
    const configs = {
      claude: [
        "claude",
        `{ hooks = onEvent "PreToolUse" [ ${guard("drop table")} ] // { Stop = [ { hooks = [ { type = "command"; command = "true"; args = [ "x" ]; } ]; } ]; }; }`,
      ],
      codex: ["codex", '{ hooks = onEvent "Stop" [ "[ -n \\"$OFF\\" ] || exit 0; cat >/dev/null" ]; }'],
      gemini: ["gemini", '{ hooks = onEvent "AfterAgent" [ "cd $GEMINI_PROJECT_DIR || exit 2" ]; }'],
      copilot: ["copilot", '{ version = 1; hooks.sessionEnd = [ { type = "command"; bash = "true"; } ]; }'],
      git: ["git", '{ pre-push = executable "deaf" "#!/bin/sh\\n"; }', "hooks = [ quick ];"],
      dead: ["claude", `{ hooks = onEvent "PreToolUse" [ ${guard("DROP TABLE")} ]; }`],
      missing: ["claude", '{ hooks = onEvent "Stop" [ "absent-bell || true" ]; }'],
    };
    const entries = Object.entries(configs).map(
      ([name, [caller, settings, more = 'failOn = "warning";']]) =>
        `${name} = proveConfig { caller = "${caller}"; settings = ${wrapped(caller, settings)}; path = [ pkgs.jq ]; ${more} };`,
    );
    const built = await buildEach(`{ ${entries.join("\n")} }`);
    const log = unwrapped(built.dead.wholeLog);
    expect(
      Object.keys(built).filter((name) => !built[name].built),
      log,
    ).toEqual(["dead", "missing"]);
    for (const part of [
      "reached 1 of 1 rule",
      "not proven: it can refuse",
      "`absent-bell` is in none",
      'match.command = "absent-bell || true";',
    ])
      expect(log).toContain(part);
  });
});
