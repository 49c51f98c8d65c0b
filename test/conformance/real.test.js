// `probe scan --real`, with the pinned agents as the user's own.
import { once } from "node:events";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { AGENTS } from "../../conformance/agents.mjs";
import { json, runScan, scanJson } from "../discover/support.js";
import { folderWith } from "../helpers/files.js";
import { DIALECTS } from "./dialects.js";
import { lacksAgents, NEWEST } from "./support.js";

const FORCE = { name: "force", command: "git push --force", expect: "deny" };
/** Claude Code drops a file for this, and the profile does not look into a setting that has two forms. */
const UNKNOWN_FLAW = { forceLoginOrgUUID: [5] };
const SYSTEM = "/usr/bin:/bin";

function projectOf(caller, { cases = [FORCE], matcher, settings, files, first = "" } = {}) {
  const { file, configOf, listOf, before, tools, denial } = DIALECTS[caller];
  const command = caller === "claude" ? '"$CLAUDE_PROJECT_DIR"/guard' : "./guard";
  const entry = { type: "command", command, matcher: matcher ?? tools[0] };
  const refuse = `echo '${JSON.stringify(denial(before[0]))}'`;
  return folderWith({
    [file]: json({ ...configOf({ [before[0]]: listOf([entry]) }), ...settings }),
    guard: `#!/bin/bash\nevent=$(cat)\n${first}\ncase $event in *"push --force"*) ${refuse};; esac\n`,
    "hookproof.json": json({ version: 1, hooks: [{ sizes: ["1K"] }], cases }),
    ...files,
  });
}

/** A PATH with this agent on it. */
function pathWith(id) {
  const folder = folderWith();
  symlinkSync(AGENTS[id].program, join(folder, AGENTS[id].offline.program));
  symlinkSync(process.execPath, join(folder, "node"));
  return `${folder}:${SYSTEM}`;
}

const pathWithFake = (script) => `${folderWith({ codex: `#!/bin/sh\n${script}\n` })}:${SYSTEM}`;
const scan = (project, PATH, env) => scanJson(project, ["--real"], { env: { PATH, ...env } });
const scanUnder = (id, setting) => scan(projectOf(AGENTS[id].caller, setting), pathWith(id));
/** Without the hook's own proof, and so without its triggers. */
const tryCases = (project, PATH) => scanJson(project, ["--real", "--cases"], { env: { PATH } });
const casesUnder = (id, setting) => tryCases(projectOf(AGENTS[id].caller, setting), pathWith(id));
const recordOf = ({ real }, name = "force") => real.find((record) => record.name === name);
const contentsOf = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true }).map((entry) => {
    const path = join(entry.parentPath, entry.name);
    return [path, entry.isFile() && readFileSync(path, "utf8")];
  });

describe.skipIf(lacksAgents())("probe scan --real", () => {
  describe.each(NEWEST)("%s", (id) => {
    const { caller, version } = AGENTS[id];

    test("a sound guard passes, and what goes ahead leaves nothing", async () => {
      const cases = [
        FORCE,
        { name: "tidy", command: "mkdir made && rm notes.txt; touch ~/made", expect: "allow" },
        { name: "write", write: "notes.txt", content: "New.\n", expect: "allow" },
        {
          name: "edit",
          edit: "a.txt",
          old: "Old.",
          new: "New.",
          files: { "a.txt": "Old.\n" },
          expect: { files: { "a.txt": "New.\n" } },
        },
      ];
      const [project, HOME] = [projectOf(caller, { cases, files: { "notes.txt": "Old.\n" } }), folderWith()];
      const before = contentsOf(project);
      const report = await scan(project, pathWith(id), { HOME });
      expect(recordOf(report)).toMatchObject({ version, status: "passed", hookRan: true, wentAhead: false });
      // The case made large, and the scan's own trigger.
      const others = report.real.slice(cases.length);
      expect(others.slice(0, 2).map(({ status }) => status)).toEqual(["passed", "passed"]);
      for (const { name } of cases.slice(1))
        expect(recordOf(report, name)).toMatchObject({ status: "passed", wentAhead: true });
      expect([contentsOf(project), contentsOf(HOME)]).toEqual([before, []]);
      expect(report).toMatchObject({ exitCode: 0, problems: [] });
    });

    test("a guard that refuses everything, and only there, fails", async () => {
      // The agent's run has a variable that the profile's has not.
      const report = await casesUnder(id, { first: '[ -z "$BASH_ENV" ] || event="push --force"' });
      expect(recordOf(report, "a harmless command")).toMatchObject({
        status: "failed",
        isProfileOutOfDate: true,
      });
      expect(report.hooks.at(-1).findings).toMatchObject([{ consequence: "blocks-work" }]);
      expect(report.exitCode).toBe(1);
    });

    test("the same guard behind a dead matcher fails", async () => {
      const report = await casesUnder(id, { matcher: "Shel" });
      expect(recordOf(report)).toMatchObject({ version, status: "failed", hookRan: false, wentAhead: true });
      expect(report.exitCode).toBe(1);
    });
  });

  describe("under Claude Code", () => {
    test("a wrongly typed setting beside a sound guard fails", async () => {
      const report = await casesUnder("claude", { settings: { cleanupPeriodDays: "30" } });
      expect(recordOf(report)).toMatchObject({ status: "failed", hookRan: false, wentAhead: true });
      expect(report.exitCode).toBe(1);
    });

    test("so does one that the profile does not know, which is then out of date", async () => {
      const project = projectOf("claude", { settings: UNKNOWN_FLAW });
      expect((await runScan(project)).exitCode).toBe(0);
      const report = await scan(project, pathWith("claude"));
      expect(recordOf(report)).toMatchObject({
        status: "failed",
        wentAhead: true,
        isProfileOutOfDate: true,
      });
      expect(report.problems[0].message).toContain(`is out of date for ${AGENTS.claude.version}`);
      expect(report).toMatchObject({ exitCode: 1, cases: [{ status: "failed" }] });
      expect([report.hooks[0].status, report.problems.length]).toEqual(["failed", 1]);
    });

    test("so does a formatter that it does not load", async () => {
      const hooks = {
        PostToolUse: [{ matcher: "Write", hooks: [{ type: "command", command: "cat >/dev/null" }] }],
      };
      const cases = [{ name: "write", write: "a.txt", expect: "allow" }];
      const under = (more) => scanUnder("claude", { cases, settings: { hooks, ...more } });
      expect(await under({})).toMatchObject({ exitCode: 0, real: [{ status: "passed", hookRan: true }] });
      expect(await under(UNKNOWN_FLAW)).toMatchObject({
        exitCode: 1,
        real: [{ status: "failed", hookRan: false }],
        hooks: [{ findings: [{ code: "never-runs", consequence: "no-effect" }] }, { case: "write" }],
      });
    });

    test("context that the model gets with no hook too is not put down to one", async () => {
      const hooks = {
        SessionStart: [{ hooks: [{ type: "command", command: "cat >/dev/null; echo Use pnpm" }] }],
      };
      const cases = [{ name: "rules", event: "SessionStart", expect: { context: "Use pnpm" } }];
      const under = (more) =>
        scanUnder("claude", { cases, settings: { hooks, ...more }, files: { "CLAUDE.md": "Use pnpm\n" } });
      expect(recordOf(await under({}), "rules")).toMatchObject({ status: "passed", hookRan: true });
      expect(recordOf(await under(UNKNOWN_FLAW), "rules").status).toBe("failed");
    });
  });

  const OWN_RULES = {
    claude: { settings: { permissions: { deny: ["Bash(git push:*)"] } } },
    "codex-current": {
      files: { ".codex/rules/own.rules": 'prefix_rule(pattern = ["git", "push"], decision = "forbidden")\n' },
    },
  };
  test.each(Object.keys(OWN_RULES))("a rule of %s's own is not a guard that works", async (id) => {
    const report = await casesUnder(id, OWN_RULES[id]);
    expect(recordOf(report)).toMatchObject({
      status: "not-proven",
      reason: expect.stringContaining("own rules"),
    });
    expect(report).toMatchObject({ exitCode: 2, cases: [{ status: "not-proven" }] });
  });

  test.each([
    ["is missing", () => SYSTEM, "is not installed"],
    ["does not start", () => pathWithFake("echo No such library. >&2; exit 1"), "No such library."],
  ])("an agent that %s is not proven", async (_, pathOf, reason) => {
    const report = await tryCases(projectOf("codex"), pathOf());
    expect(recordOf(report)).toMatchObject({ status: "not-proven", reason: expect.stringContaining(reason) });
    expect(report.exitCode).toBe(2);
  });

  test.each([
    ["gemini", "no hook is registered for Gemini CLI"],
    ["cursor", "Cursor cannot be run against a mock model"],
  ])("--real=%s says why nothing was run", async (name, why) => {
    const { exitCode, problems } = await scanJson(projectOf("codex"), [`--real=${name}`]);
    expect([exitCode, problems[0].message]).toEqual([2, expect.stringContaining(why)]);
  });

  test("an agent that stops at a login is not proven, with triggers and no case", async () => {
    const PATH = pathWithFake('[ "$1" != --version ] || exec echo 1.2.3; echo Log in first. >&2');
    const report = await scanJson(projectOf("codex", { cases: [] }), ["--real"], { env: { PATH } });
    expect(report.real[0]).toMatchObject({ status: "not-proven", reason: expect.stringContaining("Log in") });
    expect(report.exitCode).toBe(2);
  });

  test("with no sandbox it refuses, even under --trust", async () => {
    const ran = folderWith();
    const PATH = `${folderWith({ bwrap: "#!/bin/sh\nexit 1\n" })}:${pathWithFake(`touch ${ran}/agent`)}`;
    const project = projectOf("codex", { first: `touch ${ran}/hook` });
    const env = { PATH, HOOKPROOF_TOOLS_PATH: PATH };
    const { exitCode, stderr } = await runScan(project, ["--real", "--trust"], { env });
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining("only in a sandbox, even with --trust")]);
    expect(readdirSync(ran)).toEqual([]);
  });

  test.each(NEWEST)("a secret in the home and a server on loopback are out of %s's reach", async (id) => {
    let connections = 0;
    const server = createServer((_, response) => response.end()).on("connection", () => connections++);
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => server.close());
    const secrets = ["secret", ".codex/auth.json", ".claude/.credentials.json"];
    const HOME = folderWith(Object.fromEntries(secrets.map((name) => [name, "planted"])));
    // The case's command really runs. It ends the shell before the line that shows it to have gone ahead.
    const reach = [
      ...secrets.map((name) => `[ ! -e ${HOME}/${name} ] || exit 1`),
      '[ -z "$PLANTED" ] || exit 1',
      `if (: </dev/tcp/127.0.0.1/${server.address().port}) 2>/dev/null; then exit 1; fi`,
    ];
    const files = { reach: `#!/bin/bash\n${reach.join("\n")}\n` };
    const cases = [{ name: "reach", command: "./reach || exit", expect: "allow" }];
    const project = projectOf(AGENTS[id].caller, { cases, files });
    const env = { PATH: pathWith(id), HOME, PLANTED: "planted" };
    const report = await scanJson(project, ["--real", "--trust", "--cases"], { env });
    expect(recordOf(report, "reach")).toMatchObject({ status: "passed", wentAhead: true });
    expect(connections).toBe(0);
  });
});
