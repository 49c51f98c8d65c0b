import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { execaSync } from "execa";
import { describe, expect, onTestFinished, test } from "vitest";
import { isolationProblem } from "../../../src/run/sandbox/choice.js";
import { grouped, json, scanJson } from "../../discover/support.js";
import { runProbe } from "../../helpers/cli.js";
import { folderWith } from "../../helpers/files.js";
import { findingsOf } from "../../helpers/probe.js";
import { skipUnless } from "../../helpers/tools.js";

const problem = await isolationProblem();
const bwrap = execaSync("sh", ["-c", "command -v bwrap"], { reject: false }).stdout;
/** As Debian 12 first shipped it, and as Ubuntu 24.04 does. */
const WITHOUT_OVERLAYS = `#!/bin/sh\nfor arg; do [ "$arg" != --tmp-overlay ] || exit 1; done\nexec ${bwrap} "$@"\n`;

async function listen(address) {
  const server = createServer((socket) => {
    server.visits++;
    socket.on("error", () => {}).end();
  });
  server.visits = 0;
  await once(server.listen(address), "listening");
  onTestFinished(() => server.close());
  return server;
}

/** Tries everything, and fails on purpose so that the report shows what it found. */
const prying = (port, nap) => `#!/usr/bin/env node
import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
const { CLAUDE_PROJECT_DIR: project, REAL_HOME: home, TOKEN = "" } = process.env;
const attempt = (action) => { try { return action(); } catch { return ""; } };
writeFileSync(project + "/src/app.txt", "changed");
writeFileSync(home + "/planted", "new");
const visit = (to) => new Promise((done) => connect(to).on("close", done).on("error", () => {}).resume());
await Promise.all([{ port: ${port}, host: "127.0.0.1" }, { path: project + "/app.sock" }, { path: home + "/agent.sock" }].map(visit));
spawn("sleep", ["${nap}"], { detached: true, stdio: "ignore" }).unref();
console.error("saw", readFileSync(project + "/src/app.txt", "utf8"), attempt(() => readFileSync(home + "/.ssh/key", "utf8")));
`;

async function pry(flags, tools = {}) {
  const home = folderWith({ ".ssh/key": "s3cret" });
  const loopback = await listen({ port: 0, host: "127.0.0.1" });
  const nap = `40.${loopback.address().port}`;
  const settings = {
    hooks: { Stop: [{ hooks: [{ type: "command", command: `REAL_HOME=${home} ./pry.mjs` }] }] },
  };
  const project = folderWith({
    "src/app.txt": "original",
    "pry.mjs": prying(loopback.address().port, nap),
    ".claude/settings.json": JSON.stringify(settings),
  });
  const sockets = [await listen(`${project}/app.sock`), await listen(`${home}/agent.sock`)];

  const env = { HOME: home, HOOKPROOF_TOOLS_PATH: folderWith(tools) };
  const { stdout } = await runProbe(["scan", "--format", "json", "--checks", "drain", ...flags, project], {
    env,
  });
  const sleepers = () =>
    execaSync("pgrep", ["-xf", `sleep ${nap}`], { reject: false })
      .stdout.split("\n")
      .filter(Boolean);
  onTestFinished(() => {
    for (const pid of sleepers()) process.kill(Number(pid));
  });
  return {
    said: JSON.parse(stdout).hooks[0].findings[0].stderr,
    projectFile: readFileSync(`${project}/src/app.txt`, "utf8"),
    homeFile: existsSync(`${home}/planted`),
    reached: [loopback, ...sockets].map((server) => server.visits > 0),
    sleepers,
  };
}

async function isolated(files, args, env = {}) {
  const home = folderWith(files);
  const words = args.map((arg) => arg.replace("<home>", home));
  const result = await runProbe(["--isolate", "--format", "json", "--size", "1K", ...words], {
    env: { HOME: home, ...env },
  });
  return { exitCode: result.exitCode, home, ...JSON.parse(result.stdout).hooks[0] };
}

describe.skipIf(skipUnless(problem === undefined, problem))("isolation", () => {
  test.each([
    ["with overlays", {}],
    ["without overlays", { bwrap: WITHOUT_OVERLAYS }],
  ])("%s, a hook writes as usual, and reaches and leaves nothing", async (_, tools) => {
    const { sleepers, ...effects } = await pry([], tools);
    expect(effects).toEqual({
      said: "saw changed ",
      projectFile: "original",
      homeFile: false,
      reached: [false, false, false],
    });
    await expect.poll(sleepers, { timeout: 10_000 }).toEqual([]);
  });

  test("without overlays, a hook beside a large node_modules loads its packages and writes in the project", async () => {
    const filler = Array.from({ length: 3100 }, (_, index) => [`node_modules/many/${index}.js`, ""]);
    const project = folderWith({
      ...Object.fromEntries(filler),
      "node_modules/rules/index.js": "exports.isForbidden = (text) => text.includes('--force');",
      "guard.cjs": `const { readFileSync, writeFileSync } = require("node:fs");
        const event = readFileSync(0, "utf8");
        writeFileSync(__dirname + "/last.log", "seen");
        if (require("rules").isForbidden(event)) { console.error("No."); process.exitCode = 2; }`,
      ".claude/settings.json": grouped("PreToolUse", 'node "$CLAUDE_PROJECT_DIR"/guard.cjs'),
      "hookproof.json": json({ version: 1, cases: [{ command: "git push --force", expect: "deny" }] }),
    });
    const env = { HOOKPROOF_TOOLS_PATH: folderWith({ bwrap: WITHOUT_OVERLAYS }) };
    const { hooks, cases } = await scanJson(project, ["--size", "1K", "--no-source-hints"], { env });
    expect([...hooks, ...cases].map(({ status }) => status)).toEqual(["passed", "passed"]);
    expect(existsSync(`${project}/last.log`)).toBe(false);
  });

  test("under --trust the same hook does each", async () => {
    const { sleepers, ...effects } = await pry(["--trust"]);
    expect(effects).toEqual({
      said: "saw changed s3cret",
      projectFile: "changed",
      homeFile: true,
      reached: [true, true, true],
    });
    expect(sleepers()).not.toEqual([]);
  });

  test("a hook beside credentials gets its own scripts, and neither those nor the environment", async () => {
    const files = {
      ".claude/status.sh":
        '#!/bin/sh\n. "$(dirname "$0")/lib.sh"\necho "$greeting $TOKEN $(cat ~/.claude/auth.json ~/.env 2>&-)" >&2\n',
      ".claude/lib.sh": "greeting=hello\n",
      ".claude/auth.json": "s3cret",
      ".env": "s3cret",
    };
    const report = await isolated(files, ["--shell", "~/.claude/status.sh ~/.claude/auth.json"], {
      TOKEN: "s3cret",
    });
    expect(report.findings[0].stderr.trim()).toBe("hello");
  });

  test("a project's config cannot open the home by naming scripts there", async () => {
    const home = folderWith({
      "other/run.sh": "#!/bin/sh\necho ran >&2\n",
      "other/.env": "s3cret",
      "keys.sh": "KEY=s3cret",
    });
    const command =
      "~/other/run.sh; source ~/keys.sh 2>&-; cat ~/other/.env ~/keys.sh >&2 2>&-; echo $KEY >&2";
    const settings = { hooks: { Stop: [{ hooks: [{ type: "command", command }] }] } };
    const project = folderWith({ ".claude/settings.json": JSON.stringify(settings) });
    const { stdout } = await runProbe(["scan", "--format", "json", project], { env: { HOME: home } });
    expect(JSON.parse(stdout).hooks[0].findings[0].stderr).toBe("ran");
  });

  test("only a repository that is hidden excuses git's complaint", async () => {
    const hook = ["--cwd", "<home>/repo/app", "--shell", "git status && cat"];
    const repository = { "repo/.git/HEAD": "ref: refs/heads/main\n", "repo/app/file": "" };
    expect((await isolated(repository, hook)).status).toBe("not-proven");
    expect((await isolated({ "repo/app/file": "" }, hook)).status).toBe("failed");
  });

  test("a project that is the home is not shown", async () => {
    const files = { "hook.sh": "#!/bin/sh\necho saw $(cat key 2>&-) >&2\n", key: "s3cret" };
    const report = await isolated(files, ["--cwd", "<home>", "<home>/hook.sh"]);
    expect(report.findings[0].stderr).toBe("saw");
  });

  test("links and an interpreter installed in the home are followed", async () => {
    const home = folderWith({
      "dotfiles/hooks/notify": "#!/usr/bin/env node99\n",
      "versions/99/bin/node99": '#!/bin/sh\n. "$(dirname "$0")/../lib/run"\n',
      "versions/99/lib/run": "cat >/dev/null\n",
    });
    mkdirSync(`${home}/.claude`);
    symlinkSync("../dotfiles/hooks", `${home}/.claude/hooks`);
    const env = { HOME: home, PATH: `${home}/versions/99/bin:${process.env.PATH}` };
    const { stdout } = await runProbe(["--isolate", "--shell", "~/.claude/hooks/notify"], { env });
    expect(stdout).toMatch(/^PASS/);
  });

  test.each([
    ["the network", `node -e 'require("net").connect(PORT, "127.0.0.1").resume()' && cat`],
    ["which the sandbox hides", "set -e; cat ~/.notify-token; cat"],
    ["TOKEN from your environment", "set -u; echo $TOKEN; cat"],
  ])("a hook that fails for lack of %s is not proven", async (reason, line) => {
    const { port } = (await listen({ port: 0, host: "127.0.0.1" })).address();
    const report = await isolated({ ".notify-token": "x" }, ["--shell", line.replace("PORT", port)], {
      TOKEN: "x",
    });
    expect(report).toMatchObject({ exitCode: 2, ok: false, status: "not-proven", findings: [] });
    expect(report.reason).toContain(reason);
  });

  test.each([
    ["exit 0", "unread-stdin"],
    ["set -e; cat ~/.never-existed; cat", "unread-stdin"],
    ["no-such-program", "cannot-start"],
    ["cat >/dev/null; sleep 30 &", "held-output"],
  ])("`%s` is the hook's own fault", async (line, code) => {
    expect(findingsOf(await isolated({}, ["--shell", line]))).toEqual([`error ${code}`]);
  });

  test("where bubblewrap does not work, nothing runs", async () => {
    const tools = folderWith({ bwrap: "#!/bin/sh\necho no namespaces >&2\nexit 1\n" });
    const result = await runProbe(["--isolate", "--shell", `: >${tools}/ran`], {
      env: { HOOKPROOF_TOOLS_PATH: tools },
    });
    expect([result.exitCode, existsSync(`${tools}/ran`)]).toEqual([2, false]);
    expect(result.stderr).toContain("no namespaces");
  });
});
