// Made-up secrets are planted where people keep real ones, and looked for in all that hookproof prints or writes.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { formatReport } from "../../src/index.js";
import { grouped, json, lacksSandbox, runScan, scanJson } from "../discover/support.js";
import { runProbe } from "../helpers/cli.js";
import { folderWith } from "../helpers/files.js";
import { lacks } from "../helpers/tools.js";

const KEY = "sk_live_Zq81vXk20PmT7wRb55Yc";
const SETTINGS = ".claude/settings.json";
const HOOK = '"$CLAUDE_PROJECT_DIR"/hook.sh';
const QUICK = ["--size", "1K"];
const FORMATS = [["--verbose"], ...["json", "junit", "github"].map((format) => ["--format", format])];

const guarding = (handler) =>
  json({ hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", ...handler }] }] } });
const projectWith = (body, files) =>
  folderWith({ [SETTINGS]: guarding({ command: HOOK }), "hook.sh": `#!/bin/bash\n${body}\n`, ...files });
/** With a scan for each format. */
const everyPrint = async (project) =>
  (await Promise.all(FORMATS.map((format) => runScan(project, [...QUICK, ...format]))))
    .map(({ stdout, stderr }) => stdout + stderr)
    .join("\n");
/** The same from one scan, as each format is a pure function of the report. */
async function everyFormat(project, args = []) {
  const { stdout, stderr } = await runScan(project, [...QUICK, ...args, "--format", "json"]);
  const others = ["text", "junit", "github"].map((format) => formatReport(JSON.parse(stdout), format));
  return [stdout, stderr, ...others].join("\n");
}
/** Any eight characters of a secret in a row would give too much away. */
const partsShown = (text, secret) =>
  [...secret.replace(/^sk_live_/, "")]
    .map((_, at, all) => all.slice(at, at + 8).join(""))
    .filter((part) => part.length === Math.min(8, secret.length) && text.includes(part));

describe.skipIf(lacksSandbox || lacks("jq")).concurrent("a secret", () => {
  const REFUSES_KEY = `source "$CLAUDE_PROJECT_DIR/.env"
command=$(jq -r .tool_input.command)
if [[ $command == *"$STRIPE_KEY"* ]]; then echo "That is a key." >&2; exit 2; fi
if [[ $command == *"git push --force"* ]]; then echo "No." >&2; exit 2; fi`;

  test.for([[[]], [["--trust", "--explore"]]])(
    "that a guard refuses is not shown or pinned, with %j",
    async ([args]) => {
      const project = projectWith(REFUSES_KEY, { ".env": `STRIPE_KEY="${KEY}"\n`, ".gitignore": ".env\n" });
      const printed = await everyFormat(project, args);
      const init = await runProbe(["init", ...args], { cwd: project });
      const written = readFileSync(join(project, "hookproof-pins.json"), "utf8");
      expect([printed, written]).toEqual([
        expect.stringContaining("denied"),
        expect.stringContaining("git push"),
      ]);
      expect(partsShown(printed + init.stdout + written, KEY)).toEqual([]);
      expect(written).not.toContain("***");
    },
  );

  test.for([[[]], [["--trust", "--explore"]]])(
    "that a guard takes for a pattern is in no example, with %j",
    async ([args]) => {
      const lists = 'grep -qif "$CLAUDE_PROJECT_DIR/.env" -f "$CLAUDE_PROJECT_DIR/mine.txt"';
      const project = projectWith(`c=$(jq -r .tool_input.command)\n${lists} <<<"$c" && exit 2\nexit 0`, {
        ".env": "DB_PASSWORD=Purple.Horse+Staple\n",
        "mine.txt": "Project Nightingale\n",
        ".gitignore": ".env\nmine.txt\n",
      });
      const printed = await everyFormat(project, args);
      const traced = await runProbe(["run", "--command", "ls", "--trace"], { cwd: project });
      expect(printed).toContain("reached 2 of 2 rules");
      expect(printed + traced.stdout).not.toMatch(/horse|staple|nightingale/i);
    },
  );

  test("of 100K in one word is no obstacle", async () => {
    const project = projectWith("cat >/dev/null", { ".env": "aB3".repeat(33_000) });
    expect(await runScan(project, QUICK)).toMatchObject({ exitCode: 0, stderr: "" });
  });

  test("in a case that an earlier release pinned is still refused", async () => {
    const project = projectWith(REFUSES_KEY, {
      ".env": `STRIPE_KEY="${KEY}"\n`,
      "hookproof.json": json({ version: 1, cases: [{ command: `echo ${KEY}`, expect: "deny" }] }),
    });
    const report = await scanJson(project, QUICK);
    expect([report.exitCode, report.cases[0].status, partsShown(json(report), KEY)]).toEqual([
      0,
      "passed",
      [],
    ]);
  });

  test.for([
    [".env", `TOKEN=${KEY}\n`, KEY],
    [".env", `\ufeffexport DB_PWD='sword fish+42'\r\n`, "sword fish+42"],
    ["api/.env.production", "THING=correct-horse-battery\n", "correct-horse-battery"],
    [".private/slack", `${KEY}\n`, KEY],
    ["mine.ini", "url = postgres://me:Tr0ub4dor@db/app\n", "Tr0ub4dor"],
    [".git/config", '[remote "origin"]\n\turl = https://me:Tr0ub4dor@example.invalid/r\n', "Tr0ub4dor"],
  ])("that a hook prints from %s is in no format", async ([file, text, secret]) => {
    const body = `set -x\nx=$(cat "$CLAUDE_PROJECT_DIR/${file}")\necho "got it: $x" >&2`;
    const project = projectWith(body, { [file]: text, ".gitignore": ".private/\n*.ini\n" });
    const run = await runProbe(["run", "--command", "ls"], { cwd: project });
    const printed = (await everyFormat(project)) + (await everyFormat(project, ["--trust"])) + run.stdout;
    expect([printed.includes("got it"), partsShown(printed, secret)]).toEqual([true, []]);
  });

  test("is not in the sandbox, which has one of the same form and the settings as they are", async () => {
    const body = `cat >/dev/null; source .env; echo "$MODE \${#TOKEN} \${TOKEN:0:8} $(rev <<<"$TOKEN $FROM_CONFIG")"`;
    const project = projectWith(body, {
      [SETTINGS]: guarding({ command: HOOK }),
      ".env": `MODE=strict\nTOKEN=${KEY}\n`,
    });
    const run = async (...args) =>
      (await runProbe(["run", "--command", "ls", ...args], { cwd: project })).stdout;
    const reversed = [...KEY].reverse().join("");
    expect(await run()).toContain(`strict ${KEY.length} sk_live_`);
    expect([
      partsShown(await run(), reversed.slice(0, 20)),
      readFileSync(join(project, ".env"), "utf8"),
    ]).toEqual([[], `MODE=strict\nTOKEN=${KEY}\n`]);
  });

  test("leaves the rules of a guard that git ignores as they are", async () => {
    const project = projectWith(
      `if jq -r .tool_input.command | grep -qE -e 'api_key=[A-Za-z0-9]{20}' -e 'token=literal-word'; then exit 2; fi`,
      {
        ".gitignore": "hook.sh\n.claude/\n",
        "hookproof.json": json({ version: 1, cases: [{ command: "x token=literal-word", expect: "deny" }] }),
      },
    );
    expect((await scanJson(project, QUICK)).cases).toMatchObject([{ status: "passed" }]);
  });

  test("in a config's env is in no list and no reproduce line", async () => {
    const env = {
      DATABASE: "postgres://u:Tr0ub4dor@db/app",
      MYSQL_PWD: "swordfish",
      TEAM: "our-private-team",
    };
    const project = folderWith({
      [SETTINGS]: json({ env: { ...env, LEVEL: "3" }, ...JSON.parse(grouped("PostToolUse", "exit 0")) }),
      ".github/hooks/hooks.json": json({
        version: 1,
        hooks: { postToolUse: [{ type: "command", bash: "exit 0", env: { ...env, API_TOKEN: KEY } }] },
      }),
    });
    const lists = await Promise.all(
      ["text", "json"].map((format) => runScan(project, ["--list", "--format", format])),
    );
    const printed = lists.map(({ stdout }) => stdout).join("") + (await everyPrint(project));
    expect(printed).toMatch(/LEVEL=3.*API_TOKEN=\*\*\*.*reproduce/s);
    expect([KEY, "Tr0ub4dor", "swordfish", env.TEAM].flatMap((one) => partsShown(printed, one))).toEqual([]);
  });

  test("in a command is in no report, and a private config's command is in no baseline", async () => {
    const project = folderWith({
      [SETTINGS]: grouped("Stop", `./gone.sh --token ${KEY}`),
      ".claude/settings.local.json": grouped("Stop", "SLACK_TOKEN=xoxb-12-abc ./notify.sh our-private-team"),
    });
    const printed = (await everyPrint(project)) + (await runScan(project, ["--list"])).stdout;
    await runScan(project, [...QUICK, "--write-baseline"]);
    const written = readFileSync(join(project, "hookproof-baseline.json"), "utf8");
    expect([KEY, "xoxb-12-abc"].flatMap((one) => partsShown(printed + written, one))).toEqual([]);
    expect([written.includes("./gone.sh"), /notify|private-team/.test(written)]).toEqual([true, false]);
    expect((await runScan(project, QUICK)).exitCode).toBe(0);
  });

  test("of a single hook's folder or of --env is not shown", async () => {
    const folder = folderWith({
      "hooks/hook.sh": '#!/bin/bash\necho "$(cat "${0%/*}/../.env") $API_KEY" >&2',
      ".env": `A=${KEY}\n`,
      ".git/HEAD": "",
    });
    const { stdout } = await runProbe([
      ...QUICK,
      "--env",
      "API_KEY=Tr0ub4dor",
      join(folder, "hooks/hook.sh"),
    ]);
    expect([
      stdout.includes("A=sk_live_*** ***"),
      ...[KEY, "Tr0ub4dor"].flatMap((one) => partsShown(stdout, one)),
    ]).toEqual([true]);
  });
});
