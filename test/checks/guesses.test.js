import { existsSync } from "node:fs";
import { describe, test } from "vitest";
import { lacksSandbox } from "../discover/support.js";
import { runProbe, runProbeJson } from "../helpers/cli.js";
import { bashHook, folderWith, nodeHook, pythonHook } from "../helpers/files.js";

const NO_SANDBOX = { HOOKPROOF_TOOLS_PATH: folderWith({ bwrap: "#!/bin/sh\nexit 1\n" }) };
const node = (body) =>
  nodeHook(`import fs from "node:fs";\nconst work = () => fs.mkdirSync(process.argv[2]);\n${body}`);
const python = (body) => pythonHook(`import os, sys\ndef work(): os.mkdir(sys.argv[1])\n${body}`);

async function proven(hook, env) {
  const mark = `${folderWith()}/provisioned`;
  const { report } = await runProbeJson(["--checks", "drain", "--size", "1K", hook, mark], { env });
  return { ...report.hooks[0], provisioned: existsSync(mark) };
}

const SWITCHES = [
  bashHook('cat >/dev/null\n[ "$ON_BUILD_BOX" = true ] || exit 0\nmkdir "$1"'),
  bashHook('if [[ ${SKIP_CONFIRM:-} == 1 ]]; then mkdir "$1"; fi\ncat >/dev/null'),
  bashHook('cat >/dev/null\nif [ -z "$DEPLOY" ]; then\n  exit 0\nfi\nmkdir "$1"'),
  bashHook('cat >/dev/null\n[ "${DRY_RUN:-1}" = 1 ] && exit 0\nmkdir "$1"'),
  bashHook('cat >/dev/null\ncase $MODE in\n  live) ;;\n  *) exit 0 ;;\nesac\nmkdir "$1"'),
  bashHook('cat >/dev/null\n[ "$GO" = 1 ] && mkdir "$1" && exit 0\nexit 0'),
  bashHook('cat >/dev/null\nlive() {\n  [ "$GO" = 1 ] && return 0\n  return 1\n}\n! live || mkdir "$1"'),
  node(
    'process.stdin.resume().on("end", () => {\n  if (process.env.LIVE !== "yes") process.exit(0);\n  work();\n});',
  ),
  node("process.stdin.resume();\nconst live = process.env.LIVE;\nif (live) work();"),
  python('sys.stdin.read()\nif not os.environ.get("LIVE"):\n    sys.exit(0)\nwork()'),
  python('sys.stdin.read()\nif os.getenv("LIVE") == "1":\n    work()\n    sys.exit(0)'),
];

describe.concurrent("a guess that could switch something on", () => {
  test.for(SWITCHES)(
    "is left out where there is no sandbox, and the report says so: %#",
    async (hook, { expect }) => {
      const { provisioned, ok, notes } = await proven(hook, NO_SANDBOX);
      expect([provisioned, ok]).toEqual([false, true]);
      expect(notes.join()).toContain("needs a sandbox");
    },
  );

  test.skipIf(lacksSandbox)("is tried in a sandbox, where it changes nothing", async ({ expect }) => {
    const { provisioned, trials } = await proven(SWITCHES[0]);
    expect(provisioned).toBe(false);
    expect(trials.map(({ env }) => env)).toContainEqual({ ON_BUILD_BOX: "true" });
  });

  test.skipIf(lacksSandbox)("is not blamed for what the sandbox hides", async ({ expect }) => {
    const hook = bashHook('[ -d "${1%/*}" ] || exit 0\ncat >/dev/null\n[ -z "$LOUD" ] || echo hello');
    expect((await proven(hook)).findings).toEqual([]);
  });
});

describe.concurrent("an opt-out is found with no sandbox", () => {
  test.for([
    [bashHook('[ -n "${OFF:-}" ] && exit 0\ncat >/dev/null'), { OFF: "1" }],
    [bashHook('[ "${ON:-1}" = 1 ] || exit 0\ncat >/dev/null'), { ON: "0" }],
    [bashHook('if [[ $A == y || $CI ]]; then\n  echo "{}"\n  exit\nfi\ncat >/dev/null'), { A: "y" }],
    [
      bashHook('level=${LEVEL:-all}\ntest "$level" != none || { echo skipped >&2; exit 0; }\ncat'),
      { LEVEL: "none" },
    ],
    [bashHook('case "${SOUND:-on}" in\n  off | mute)\n    exit 0\n    ;;\nesac\ncat'), { SOUND: "off" }],
    [
      node('const { OFF } = process.env;\nif (OFF === "1") process.exit(0);\nprocess.stdin.resume();'),
      { OFF: "1" },
    ],
    [
      node(
        'const off = (process.env.X ?? "").toLowerCase() === "no";\nif (off) {\n  process.exit();\n}\nprocess.stdin.resume();',
      ),
      { X: "no" },
    ],
    [
      python(
        'def main():\n    if os.getenv("X", "1") in ("0", "no"):\n        return\n    sys.stdin.read()\nmain()',
      ),
      { X: "0" },
    ],
  ])("%#", async ([hook, env], { expect }) => {
    const { findings } = await proven(hook, NO_SANDBOX);
    expect(findings.map((finding) => finding.env)).toContainEqual(env);
  });
});

test("the prologue's own variables are no guesses", async ({ expect }) => {
  const wrapper = `${folderWith()}/wrapped`;
  await runProbe(["wrap", bashHook("exit 0"), "-o", wrapper]);
  const { trials, notes } = await proven(wrapper);
  expect([trials.filter(({ guessed }) => guessed), notes]).toEqual([[], []]);
});

describe.concurrent("an opt-out that does more than exit", () => {
  const logging = (options) =>
    bashHook(`${options}\nif [ -n "$SKIP" ]; then\n  date >>"$1"\n  exit 0\nfi\ncat >/dev/null`);

  test.skipIf(lacksSandbox)("fails in the sandbox, which hides its log", async ({ expect }) => {
    expect(await proven(logging(""))).toMatchObject({ status: "failed", provisioned: false });
  });

  test.skipIf(lacksSandbox)("is not proven if it stops there for lack of its log", async ({ expect }) => {
    expect(await proven(logging("set -e"))).toMatchObject({ status: "not-proven", provisioned: false });
  });

  test("is not proven where there is no sandbox", async ({ expect }) => {
    expect(await proven(logging(""), NO_SANDBOX)).toMatchObject({ status: "not-proven", provisioned: false });
  });
});
