import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { execa } from "execa";
import { beforeAll, describe, expect, test } from "vitest";
import { writeFiles } from "../../conformance/files.mjs";
import { grouped, json, lacksSandbox, runScan, scanJson } from "../discover/support.js";
import { command, runProbe } from "../helpers/cli.js";
import { folderWith } from "../helpers/files.js";
import { buildEach, lacksNix, nixPath } from "../helpers/nix.js";
import { tryEdits } from "./edits.js";
import { GUARDS } from "./guards.js";
import { TEAM } from "./team.js";

const PINS = "hookproof-pins.json";
const textOf = (...path) => readFileSync(join(...path), "utf8");
const DROPPED = ["hooks/commands.sh", /.*terraform.*\n/, ""];
const REGRESSIONS = {
  "a rule dropped": [...DROPPED, /terraform destroy.*was denied is now allowed.*commands\.sh:5/s],
  "a typo in a pattern": ["hooks/commands.sh", "--force", "--froce", /commands\.sh:3\n.*--froce/],
  "an optional group dropped": ["hooks/commands.sh", "(ba)?sh", "sh", /The pin: command bash\./],
  "the local ref for the remote one": [
    ".githooks/pre-push",
    '"$to"',
    '"$from"',
    /mybranch:refs\/heads\/main/,
  ],
  "a check no longer started": [
    "hooks/gate.sh",
    "test 2>&1",
    "tidy /dev/null",
    /No hook started tools\/test/,
  ],
  "a matcher cut": [".claude/settings.json", "Edit|Write", "Write", /edit .*\.lock.*matcher/s],
  "exit 1 in a Stop gate": ["hooks/gate.sh", "exit 2", "exit 1", /event Stop.*gate\.sh:3/s],
  "a formatter's path misspelt": [
    "hooks/format.sh",
    "tools/tidy",
    "tool/tidy",
    /start \.\/tools\/tidy.*format\.sh:3\n.*must leave/s,
  ],
  "|| true after a check": [
    ".githooks/commit-msg",
    '"$1"',
    '"$1" || true',
    /Under git, a pin no longer holds/,
  ],
  "a rule of a git hook's own script": [
    "tools/commitlint",
    "^(docs|feat|fix): ",
    ".",
    /Under git, a pin no longer holds/,
  ],
  "context lost": ["hooks/context.sh", 'repository."', 'repository." >&2', /must give the context "Use pnpm/],
  "a rule widened": ["hooks/commands.sh", "push --force", "push", /was allowed is now denied/],
};

describe.skipIf(lacksSandbox)("after probe init", () => {
  const pinned = folderWith(TEAM);
  const edited = (file, from, to) => {
    const folder = folderWith();
    cpSync(pinned, folder, { recursive: true });
    if (file)
      writeFileSync(
        join(folder, file),
        textOf(folder, file).replace(from, () => to),
      );
    return folder;
  };
  let init;
  beforeAll(async () => {
    init = await runProbe(["init"], { cwd: pinned });
  });

  test("the scan passes, and each file fits a schema that lies in the project", async () => {
    expect([init.exitCode, init.stdout]).toEqual([0, expect.not.stringMatching(/Not pinned|Did not pass/)]);
    const { exitCode, stdout } = await runScan(pinned);
    expect([exitCode, stdout]).toEqual([0, expect.not.stringContaining("no pin")]);
    for (const name of ["hookproof.json", PINS]) {
      const file = JSON.parse(textOf(pinned, name));
      expect(
        new Ajv({ allowUnionTypes: true }).validate(JSON.parse(textOf(pinned, file.$schema)), file),
      ).toBe(true);
    }
    expect(textOf(pinned, PINS)).not.toContain(pinned);
  });

  test.for(Object.keys(REGRESSIONS))("%s turns scan --cases red, and it says where", async (name) => {
    const [file, from, to, said] = REGRESSIONS[name];
    const { exitCode, stdout } = await runScan(edited(file, from, to), ["--cases"]);
    expect([exitCode, stdout]).toEqual([1, expect.stringMatching(said)]);
  });

  test("a new rule gets a note, and --update pins it, shows what is gone, and spares the user's file", async () => {
    const folder = edited("hooks/commands.sh", "terraform destroy", "helm uninstall");
    const own =
      '{ "version": 1, "hooks": [{ "sizes": ["1K"] }], "cases": [{ "command": "ls", "expect": "allow" }] } // mine\n';
    writeFileSync(join(folder, "hookproof.json"), own);
    const before = await scanJson(folder, ["--only", "commands.sh"]);
    expect(before.hooks[0].rules.map(({ pinned }) => pinned)).toEqual([true, false, true]);
    expect((await runProbe(["init"], { cwd: folder })).exitCode).toBe(2);

    const { stdout } = await runProbe(["init", "--update"], { cwd: folder });
    expect(stdout).toMatch(
      /^- command terraform destroy \(claude\): what was denied is now allowed$.*^\+ deny: command helm uninstall/ms,
    );
    const others = (text) =>
      text
        .split("\n")
        .filter((line) => !/terraform|helm/.test(line))
        .map((line) => line.replace(/,$/, ""));
    expect(others(textOf(folder, PINS))).toEqual(others(textOf(pinned, PINS)));
    expect([textOf(folder, "hookproof.json"), (await runScan(folder, ["--cases"])).exitCode]).toEqual([
      own,
      0,
    ]);
  });

  test("a rule that is only rewritten keeps its pins, and GitHub's summary counts them", async () => {
    const folder = edited("hooks/commands.sh", '== *"terraform destroy"*', "=~ (terraform\\ destroy)");
    await runProbe(["init", "--update", "--size", "1K"], { cwd: folder });
    const rulesOf = (text) =>
      JSON.parse(text).pins.flatMap(({ command, rule }) => (command === "terraform destroy" && rule) || []);
    expect(rulesOf(textOf(pinned, PINS))).toEqual(["*terraform destroy*"]);
    expect(rulesOf(textOf(folder, PINS))).toEqual([expect.stringMatching(/^\(terraform.* destroy\)$/)]);
    expect((await runScan(folder, ["--cases", "--format", "github"])).stdout).toMatch(
      /, and (\d+) of \1 cases$/m,
    );
  });

  test.for([
    ['"version": 1', '"version": 2', "version 2"],
    ['"callers"', '"caller"', "caller"],
    ['"file": "mydir/myfile.myext"', '"file": 1', "must be the path"],
    ['"pins": [', '"pins": [\n<<<<<<< HEAD', "not JSON"],
  ])("pins with %s changed to %s are refused, and not written over", async ([from, to, cause]) => {
    const folder = edited(PINS, from, to);
    const text = textOf(folder, PINS);
    const { exitCode, stdout } = await runScan(folder, ["--cases"]);
    expect([exitCode, stdout]).toEqual([2, expect.stringMatching(`${PINS}.*${cause}`)]);
    expect([(await runProbe(["init", "--update"], { cwd: folder })).exitCode, textOf(folder, PINS)]).toEqual([
      2,
      text,
    ]);
  });

  test.skipIf(lacksNix)("a Nix build is held to the pins", async () => {
    const [sound, broken] = [edited(), edited(...DROPPED)].map((folder) => {
      writeFileSync(
        join(folder, "hookproof.json"),
        json({ version: 1, hooks: [{ checks: "drain", sizes: [1000] }] }),
      );
      return nixPath(folder);
    });
    const own = JSON.parse(textOf(pinned, PINS)).pins.filter((pin) => pin.command);
    const pins = nixPath(join(folderWith({ [PINS]: json({ version: 1, pins: own }) }), PINS));
    const home = (src) => `homeWith "home" {
      programs.hookproof = { enable = true; hooks = [ quick ]; path = [ pkgs.jq ]; pins = ${pins}; };
      programs.claude-code = { enable = true; settings.hooks = onEvent "PreToolUse" [ "\${${src} + "/hooks/commands.sh"}" ]; };
    }`;
    const project = (src) => `proveProject { src = ${src}; path = [ pkgs.jq pkgs.python3 ]; }`;
    const built = await buildEach(
      `{ a = ${project(sound)}; b = ${project(broken)}; c = ${home(sound)}; d = ${home(broken)}; }`,
    );
    expect(
      Object.values(built).map((one) => one.built),
      built.a.wholeLog,
    ).toEqual([true, false, true, false]);
    for (const name of ["hooks-check", "hookproof-verdicts"])
      expect(built.a.wholeLog).toMatch(new RegExp(`^${name}> .*a pin no longer holds`, "m"));
  });
});

test.skipIf(lacksSandbox)(
  "probe init names a rule that it cannot pin, and a hook that does not pass",
  async () => {
    const cwd = folderWith({
      ".claude/settings.json": json({
        hooks: {
          PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "hooks/commands.sh" }] }],
        },
      }),
      "hooks/commands.sh": TEAM["hooks/commands.sh"]
        .replace("exit 2", "exit 1")
        .replace(/.*\(ba\)\?sh.*\n/, ""),
    });
    const { stdout } = await runProbe(["init"], { cwd });
    expect(stdout).toMatch(/^Not pinned.*commands\.sh:3/m);
    expect(textOf(cwd, PINS)).not.toContain("--force");
    expect(existsSync(join(cwd, "hookproof.json"))).toBe(true);
  },
);

// scripts/try-pins.mjs tries ten edits of every guard.
test.skipIf(lacksSandbox).for([1, 6, 9].map((index) => GUARDS[index]))(
  "edits that open a rule of $file turn the scan red, and others do not",
  async (guard) => {
    const { opening, harmless } = await tryEdits(command, folderWith(), guard, {
      seed: 1,
      count: 2,
      flags: ["--cases"],
      sizes: ["1K"],
    });
    expect([opening.map(({ status }) => status), harmless]).toEqual([
      [1, 1],
      [0, 0],
    ]);
  },
);

test.skipIf(lacksSandbox)(
  "pins do not depend on the tests' state, the time, a private hook or a hook in .git",
  async () => {
    const gate = (check) =>
      `#!/bin/bash\n[[ $(jq -r .stop_hook_active) == true ]] && exit 0\n"$CLAUDE_PROJECT_DIR"/${check} || { echo No. >&2; exit 2; }\n`;
    const path = (name) => `"$CLAUDE_PROJECT_DIR"/${name}`;
    const stamping = `jq -c --arg now "$(date +%s)" '{hookSpecificOutput: {hookEventName: "PreToolUse", permissionDecision: "allow", updatedInput: {command: ("log " + $now)}}}'`;
    const hooks = {
      ...JSON.parse(grouped("Stop", path("a"), path("b"))).hooks,
      ...JSON.parse(grouped("PreToolUse", stamping)).hooks,
    };
    const cwd = folderWith({
      ".claude/settings.json": json({ hooks }),
      ".claude/settings.local.json": grouped(
        "PreToolUse",
        "case $(cat) in *merger*) echo No. >&2; exit 2;; esac",
      ),
      ...{
        a: gate("tools/lint"),
        b: gate("tools/test"),
        "tools/lint": "#!/bin/sh\n",
        "tools/test": "#!/bin/sh\nexit 1\n",
      },
    });
    await execa("git", ["init", "--quiet", "--template="], { cwd });
    writeFiles(cwd, { ".git/hooks/pre-push": '#!/bin/sh\nif grep " refs/heads/main "; then exit 1; fi\n' });
    expect((await runProbe(["init"], { cwd })).stdout).toContain("its config is private");
    expect(textOf(cwd, PINS)).toMatch(/"local": true/);
    expect(textOf(cwd, PINS)).not.toContain("merger");
    writeFiles(cwd, { "tools/lint": "#!/bin/sh\nexit 1\n", "tools/test": "#!/bin/sh\n" });
    for (const gone of [".git/hooks", ".claude/settings.local.json"])
      rmSync(join(cwd, gone), { recursive: true });
    const { exitCode, stdout } = await runScan(cwd, ["--cases"]);
    expect(exitCode, stdout).toBe(0);
  },
);

test.skipIf(lacksSandbox)("pins of version 1 open whole", async () => {
  const report = await scanJson(
    folderWith({ ...TEAM, [PINS]: textOf("test/release/fixtures/pins-v1.json") }),
    ["--cases"],
  );
  expect(new Set(report.cases.map(({ status }) => status))).toEqual(new Set(["passed"]));
});
