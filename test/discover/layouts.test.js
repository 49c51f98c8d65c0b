import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { folderWith } from "../helpers/files.js";
import { found } from "./found.js";
import { DRAINS, grouped, json } from "./support.js";

describe("a project", () => {
  test("Claude Code: matcher, timeout, args, variables and the status line", async () => {
    const { root, hooks, problems } = await found({
      ".claude/settings.json": `{
        "env": { "LEVEL": 2, "SERVICE_TOKEN": "hush", "SERVICE": "sk-a1b2c3d4e5f6g7h8i9j0k1" },
        "statusLine": { "type": "command", "command": "line.sh" },
        "hooks": { "PreToolUse": [{ "matcher": "Edit|Write", "hooks": [
          { "type": "command", "command": "node", "args": ["a b.js"], "timeout": 7 },
          { "type": "http", "url": "http://hooks.invalid/" },
          { "type": "command", "command": "Get-Date", "shell": "powershell" }
        ] }] } }`,
      ".claude/settings.local.json": grouped("AnEventOfNextYear", "new.sh"),
    });
    expect(problems).toEqual([]);
    expect(hooks).toMatchObject([
      { event: "statusLine", command: "line.sh", origin: { file: ".claude/settings.json", line: 3 } },
      { argv: ["node", "a b.js"], matcher: "Edit|Write", timeout: 7, project: root, origin: { line: 5 } },
      { skipped: "a handler of type http has no stdin", origin: { line: 6 } },
      { skipped: "it is for PowerShell" },
      { event: "AnEventOfNextYear", origin: { file: ".claude/settings.local.json", line: 8 } },
    ]);
    expect([hooks[1].env, hooks[4].env]).toEqual([{ LEVEL: "2" }, { LEVEL: "2" }]);
  });

  test("Codex: tables and inline tables in TOML, beside hooks.json", async () => {
    const { rows, hooks, problems } = await found({
      ".codex/hooks.json": grouped("Stop", "a"),
      ".codex/config.toml": [
        'notify = ["ping", "me"]',
        "[hooks]",
        'Stop = [{ hooks = [{ type = "command", command = "b" }] }]',
        '[hooks.state."x:stop:0:0"]',
        "enabled = true",
        "[[hooks.PreToolUse]]",
        'matcher = "^Bash$"',
        "[[hooks.PreToolUse.hooks]]",
        'type = "command" # command = "no"',
        "command = '''\ncommand = c'''",
        "timeout = 3",
      ].join("\n"),
    });
    expect(problems).toEqual([]);
    expect(rows).toEqual([
      ".codex/hooks.json:8 codex Stop",
      ".codex/config.toml:1 codex notify",
      ".codex/config.toml:3 codex Stop",
      ".codex/config.toml:10 codex PreToolUse",
    ]);
    expect(hooks[1].skipped).toMatch(/no stdin/);
    expect(hooks[3]).toMatchObject({ command: "command = c", matcher: "^Bash$", timeout: 3 });
  });

  test("Gemini CLI: milliseconds, variables and hooks that are switched off", async () => {
    const hooks = [
      { type: "command", command: "a", timeout: 5000, env: { MODE: "$HOME" } },
      { type: "command", command: "b", name: "old" },
      { type: "command", command: "c", timeout: 30 },
    ];
    const result = await found({
      ".gemini/settings.json": json({ hooks: { enabled: true, disabled: ["old"], BeforeTool: [{ hooks }] } }),
    });
    expect(result.hooks[0].skipped).toBeUndefined();
    expect(result.hooks).toMatchObject([
      { timeout: 5, env: { MODE: "$HOME" } },
      { skipped: "it is switched off" },
      { timeout: 0.03 },
    ]);
    expect(result.problems).toEqual([expect.stringMatching(/^warning .*:26\b.* in milliseconds/)]);
  });

  test("Copilot: each way to give a command, and no secret in its variables", async () => {
    vi.stubEnv("SERVICE_TOKEN", "hush");
    const preToolUse = [
      { bash: "a", powershell: "x", cwd: "sub", timeoutSec: 4, env: { A: "${SERVICE_TOKEN}", B: "$PATH:x" } },
      { command: "b", matcher: "bash" },
      { exec: "c", args: ["1"] },
      { exec: "d e" },
      { powershell: "x" },
    ];
    const { root, hooks } = await found({
      ".github/hooks/any.json": json({ version: 1, hooks: { preToolUse } }),
    });
    expect(hooks).toMatchObject([
      { command: "a", cwd: join(root, "sub"), timeout: 4, env: { A: "${SERVICE_TOKEN}", B: "$PATH:x" } },
      { command: "b", matcher: "bash" },
      { argv: ["c", "1"] },
      { argv: ["d e"] },
      { skipped: "it is for PowerShell" },
    ]);
    expect(hooks[1].argv).toBeUndefined();
  });

  test("agy: named hooks, grouped or flat, run in the config's folder", async () => {
    const { root, hooks, problems } = await found({
      ".agents/hooks.json": json({
        $schema: "x",
        mine: {
          PreToolUse: [{ matcher: "run_command", hooks: [{ command: "a" }] }],
          Stop: [{ command: "b" }],
        },
        old: { enabled: false, Stop: [{ command: "c" }] },
      }),
    });
    expect(problems).toEqual([]);
    expect(hooks).toMatchObject([
      { command: "a", matcher: "run_command", project: root, cwd: join(root, ".agents") },
      { command: "b", event: "Stop" },
      { command: "c", skipped: "it is switched off" },
    ]);
  });

  test("projects further down are found, but not packages or what is excluded", async () => {
    const config = grouped("Stop", "a");
    const { root, hooks } = await found({
      "apps/web/.claude/settings.json": config,
      "node_modules/x/.claude/settings.json": config,
      "test/fixtures/.claude/settings.json": config,
      ".claude/settings.local.json": "{ broken",
      "hookproof.json": json({ version: 1, exclude: ["test/fixtures", ".claude/settings.local.json"] }),
    });
    expect(hooks.map((hook) => hook.project)).toEqual([join(root, "apps/web")]);
    expect((await found(root)).problems).toEqual([]);
    expect((await found(root, ["test/fixtures"])).hooks).toHaveLength(1);
  });
});

describe("plugins", () => {
  test("a marketplace: default file, declared file, inline hooks, and no manifest", async () => {
    const inline = { Stop: [{ hooks: [{ type: "command", command: "inline" }] }] };
    const { root, hooks, problems } = await found({
      ".claude-plugin/marketplace.json": json({
        plugins: [
          { source: "./plugins/one" },
          { source: "./plugins/bare", hooks: inline },
          { source: { source: "github", repo: "a/b" } },
          { source: "./plugins/gone" },
        ],
      }),
      "plugins/one/.claude-plugin/plugin.json": json({ hooks: ["./more.json", "./hooks/hooks.json"] }),
      "plugins/one/more.json": grouped("Stop", "declared"),
      "plugins/one/hooks/hooks.json": grouped("Stop", "default"),
      "plugins/bare/hooks/hooks.json": grouped("Stop", "bare"),
      "plugins/unlisted/.claude-plugin/plugin.json": json({ hooks: { hooks: inline } }),
      "not-a-plugin/hooks/hooks.json": grouped("Stop", "stray"),
    });
    expect(
      hooks.map((hook) => `${hook.command} ${hook.pluginRoot.slice(root.length)} ${hook.project}`),
    ).toEqual([
      "declared /plugins/one undefined",
      "default /plugins/one undefined",
      "bare /plugins/bare undefined",
      "inline /plugins/bare undefined",
      "inline /plugins/unlisted undefined",
    ]);
    expect(problems).toEqual([expect.stringMatching(/^warning .*there is no plugin at .\/plugins\/gone/)]);
  });

  test("one folder for four agents gives each only its own hooks", async () => {
    const group = (command) => [{ hooks: [{ type: "command", command }] }];
    const { root, hooks, problems } = await found({
      ".claude-plugin/plugin.json": "{}",
      ".codex-plugin/plugin.json": json({ hooks: {} }),
      ".cursor-plugin/plugin.json": json({ hooks: "./hooks/cursor.json" }),
      "gemini-extension.json": "{}",
      "hooks/cursor.json": json({ version: 1, hooks: { stop: [{ command: "./c" }] } }),
      "hooks/hooks.json": json({
        hooks: { SessionStart: group("${CLAUDE_PLUGIN_ROOT}/a"), BeforeTool: group("${extensionPath}/b") },
      }),
    });
    expect(hooks.map((hook) => `${hook.caller} ${hook.event}`)).toEqual([
      "cursor stop",
      "claude SessionStart",
      "gemini BeforeTool",
    ]);
    expect((await found(root, [], { caller: "claude" })).hooks).toEqual([hooks[1]]);
    expect(problems).toEqual([]);
  });

  test("a manifest that points at nothing is broken", async () => {
    const { problems } = await found({ ".claude-plugin/plugin.json": json({ hooks: "./gone.json" }) });
    expect(problems).toEqual(["error .claude-plugin/plugin.json:2 ./gone.json does not exist"]);
  });
});

describe("the home", () => {
  const homeWith = (files) => {
    const home = folderWith(files);
    vi.stubEnv("HOME", home);
    return home;
  };
  const flat = (command) => json({ version: 1, hooks: { sessionStart: [{ command }] } });

  test("--user adds each agent's configs and installed plugins, with no project", async () => {
    const installed = folderWith({ "hooks/hooks.json": grouped("Stop", "claude-plugin") });
    const dotfiles = folderWith({ "hooks.json": grouped("Stop", "codex"), "git/pre-push": DRAINS });
    const home = homeWith({
      ".claude/settings.json": grouped("Stop", "claude"),
      ".claude/plugins/installed_plugins.json": json({ plugins: { "a@b": [{ installPath: installed }] } }),
      ".claude/plugins/cache/b/a/old/hooks/hooks.json": grouped("Stop", "stale"),
      ".codex/plugins/cache/m/p/1.0/hooks/hooks.json": grouped("Stop", "codex-plugin"),
      ".gemini/settings.json": grouped("AfterAgent", "gemini"),
      ".gemini/extensions/e/hooks/hooks.json": grouped("AfterAgent", "extension"),
      ".gemini/config/hooks.json": json({ mine: { Stop: [{ command: "agy" }] } }),
      ".cursor/hooks.json": flat("cursor"),
      ".copilot/hooks/mine.json": flat("copilot"),
      ".gitconfig": `[core]\nhooksPath = ${dotfiles}/git\n`,
    });
    symlinkSync(join(dotfiles, "hooks.json"), join(home, ".codex/hooks.json"));
    const { hooks, problems } = await found({}, [], { user: true });
    expect(problems).toEqual([]);
    expect(hooks.map((hook) => hook.command)).toEqual([
      ...[
        "claude",
        "claude-plugin",
        "codex",
        "codex-plugin",
        "agy",
        "gemini",
        "extension",
        "cursor",
        "copilot",
      ],
      `${dotfiles}/git/pre-push`,
    ]);
    expect(hooks.filter((hook) => hook.project !== undefined)).toEqual([]);
    expect(hooks[7].cwd).toBe(join(home, ".cursor"));
    expect((await found({})).problems).toEqual([
      expect.stringMatching(/^error - no hook was found in this folder/),
    ]);
  });

  test.each([["."], [".claude"], [".claude/settings.json"]])("%s in the home is no project", async (path) => {
    const home = homeWith({ ".claude/settings.json": grouped("Stop", "a") });
    const { hooks } = await found(home, [path], { user: true });
    expect(hooks.map((hook) => hook.project)).toEqual([undefined]);
  });
});

test("a folder that holds the home is scanned without it", async () => {
  const root = folderWith({
    ".codex/hooks.json": grouped("Stop", "a"),
    "home/.claude/settings.json": grouped("Stop", "b"),
  });
  vi.stubEnv("HOME", join(root, "home"));
  symlinkSync("home/.claude", join(root, ".claude"));
  expect(await found(root)).toMatchObject({
    rows: [".codex/hooks.json:8 codex Stop"],
    problems: [expect.stringMatching(/^error .claude\/settings.json it leads out/)],
  });
});

describe("a named path", () => {
  const files = {
    ".claude/settings.json": grouped("Stop", "a"),
    ".github/hooks/x.json": json({ version: 1, hooks: { agentStop: [{ bash: "b" }] } }),
    "plugin/.codex-plugin/plugin.json": "{}",
    "plugin/hooks/hooks.json": grouped("Stop", "c"),
    "loose.json": grouped("BeforeTool", "d"),
    "shared/pre-push": DRAINS,
  };

  test.each([
    [".claude/settings.json", ".claude/settings.json:8 claude Stop"],
    [".claude", ".claude/settings.json:8 claude Stop"],
    [".github/hooks", ".github/hooks/x.json:6 copilot agentStop"],
    ["plugin/hooks/hooks.json", "plugin/hooks/hooks.json:8 codex Stop"],
    ["plugin/.codex-plugin/plugin.json", "plugin/hooks/hooks.json:8 codex Stop"],
    ["shared", "shared/pre-push:1 git pre-push"],
    ["shared/pre-push", "shared/pre-push:1 git pre-push"],
  ])("%s gives its own hooks alone", async (path, row) => {
    const { root, rows, hooks, problems } = await found(files, [path, path]);
    expect({ rows, problems }).toEqual({ rows: [row], problems: [] });
    expect(hooks[0].pluginRoot ?? hooks[0].project).toBe(
      path.startsWith("plugin") ? join(root, "plugin") : root,
    );
  });

  test("a file in no layout is read as --caller says, or by its shape with a warning", async () => {
    expect(await found(files, ["loose.json"], { caller: "codex" })).toMatchObject({
      rows: ["loose.json:8 codex BeforeTool"],
      problems: [],
    });
    expect(await found(files, ["loose.json"])).toMatchObject({
      rows: ["loose.json:8 gemini BeforeTool"],
      problems: [expect.stringMatching(/^warning loose.json it is read as a config of Gemini CLI/)],
    });
  });

  test("the folder of a file from elsewhere is no project", async () => {
    const downloads = folderWith(files);
    const { hooks } = await found({}, [join(downloads, "loose.json")], { caller: "gemini" });
    expect(hooks.map(({ project, base }) => ({ project, base }))).toEqual([{ base: downloads }]);
  });

  test("--caller narrows a folder, and another caller's broken file does not count", async () => {
    const { rows, problems } = await found({ ...files, ".cursor/hooks.json": "{" }, [], {
      caller: "copilot",
    });
    expect({ rows, problems }).toEqual({
      rows: [".claude/settings.json:8 copilot Stop", ".github/hooks/x.json:6 copilot agentStop"],
      problems: [],
    });
  });

  test("one that is missing is an error, and the others are still read", async () => {
    const { rows, problems } = await found(files, ["gone", ".claude"]);
    expect(rows).toHaveLength(1);
    expect(problems).toEqual(["error gone it does not exist"]);
  });
});
