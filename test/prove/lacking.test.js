import { expect, test } from "vitest";
import { runProbe } from "../helpers/cli.js";
import { folderWith } from "../helpers/files.js";
import { examine, findingsOf } from "../helpers/probe.js";

const configOf = (commands) =>
  JSON.stringify({ hooks: { Stop: [{ hooks: commands.map((command) => ({ type: "command", command })) }] } });

const FILES = {
  "hook.py": "import sys\nsys.stdin.read()\n",
  "by-env": "#!/usr/bin/env -S absent-runner run\n",
  "inside.sh": "#!/usr/bin/env bash\nabsent-filter .prompt\nexit 0\n",
  "drains.sh": "#!/bin/sh\ncat >/dev/null\nabsent-filter .prompt\n",
  "spawns.py": "#!/usr/bin/env python3\nimport subprocess\nsubprocess.run(['absent-filter'])\n",
  "spawns.cjs": "#!/usr/bin/env node\nrequire('child_process').execFileSync('absent-filter')\n",
  "bashism.sh": "#!/bin/sh\nsource ./lib.sh\n",
  "misspelt.sh": "#!/bin/sh\nreport() { :; }\ncat >/dev/null\nreprot\n",
  "unsourced.sh": "#!/usr/bin/env bash\n. ./gone.sh\nannounce\n",
  "bin/guard": "#!/bin/sh\ncat >/dev/null\n",
};
const LACKING = {
  'absent-runner run "$CLAUDE_PROJECT_DIR"/hook.py': "absent-runner",
  "absent-runner run hook.py 2>/dev/null || true": "absent-runner",
  "timeout 5 absent-runner": "absent-runner",
  '"$CLAUDE_PROJECT_DIR"/by-env': "absent-runner",
  '"$CLAUDE_PROJECT_DIR"/inside.sh': "absent-filter",
  '"$CLAUDE_PROJECT_DIR"/drains.sh': "absent-filter",
  '"$CLAUDE_PROJECT_DIR"/spawns.py': "absent-filter",
  '"$CLAUDE_PROJECT_DIR"/spawns.cjs': "absent-filter",
};
const AT_FAULT = [
  "./gone.sh",
  "gone.sh",
  "guard",
  "absent-runner run gone.py",
  "python3 gone.py",
  "./bashism.sh",
  "sh -c 'absent-filter; [[ -n x ]]'",
  "./misspelt.sh",
  "./unsourced.sh",
  "log_event done",
  "ehco done",
  "count = 1",
  "PATH=/nowhere cat",
  "command -v absent-runner >/dev/null || exit 0",
];

async function scan(commands, ...flags) {
  const project = folderWith({ ...FILES, ".claude/settings.json": configOf(commands) });
  return runProbe(["scan", "--size", "1K", ...flags], { cwd: project, env: { HOME: folderWith() } });
}

test("in a project's scan, a program that is not installed leaves its hooks not proven", async () => {
  const { stdout, exitCode } = await scan(Object.keys(LACKING), "--trust", "--format", "json");
  expect(exitCode).toBe(2);
  expect(JSON.parse(stdout).hooks).toMatchObject(
    Object.entries(LACKING).map(([command, program]) => ({
      ...{ command, ok: false, status: "not-proven" },
      ...{ findings: [], missingPrograms: [program] },
    })),
  );
});

test("what no installation would cure is still the hook's fault", async () => {
  const { hooks } = JSON.parse((await scan(AT_FAULT, "--trust", "--format", "json")).stdout);
  expect(hooks).toMatchObject(AT_FAULT.map((command) => ({ command, status: "failed" })));
  for (const { findings } of hooks.slice(3, 5))
    expect(findings[0].message).toContain("gone.py does not exist");
});

test("the text report names a program once for all its hooks", async () => {
  const { stdout } = await scan(
    [..."abcdefgh"].map((word) => `absent-runner ${word}`),
    "--trust",
  );
  expect(stdout.match(/absent-runner/g)).toHaveLength(1);
  expect(stdout).toMatch(/^NOT PROVEN {2}8 hooks need absent-runner/);
  expect(stdout.split("\n").length).toBeLessThan(10);
});

test("a drain proof that passes with a warning still does", async () => {
  expect((await scan(["./drains.sh"], "--trust", "--checks", "drain")).exitCode).toBe(0);
});

test("it is an error for the user's own hooks, and for a single hook", async () => {
  const home = folderWith({ ".claude/settings.json": configOf(["absent-runner"]) });
  for (const named of ["--user", home, `${home}/.claude/settings.json`]) {
    const result = await runProbe(["scan", "--trust", named], { cwd: folderWith(), env: { HOME: home } });
    expect([result.exitCode, result.stdout]).toEqual([1, expect.stringContaining("error[cannot-start]")]);
  }
  expect(findingsOf(await examine({ shell: "absent-runner" }))).toEqual(["error cannot-start"]);
});
