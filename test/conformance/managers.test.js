import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { modules } from "../../conformance/agents.mjs";
import { writeFiles } from "../../conformance/files.mjs";
import { FILE_TYPES, typesOf } from "../../src/callers/git/file-types.js";
import { GIT_HOOK_NAMES } from "../../src/callers/git/hooks.js";
import { whyHuskySkips } from "../../src/hook/husky.js";
import { lacksSandbox } from "../discover/support.js";
import { runProbe } from "../helpers/cli.js";
import { folderWith } from "../helpers/files.js";
import { lacks, skipUnless } from "../helpers/tools.js";
import * as lefthook from "../prove/lefthook-configs.js";
import { BROKEN, CONFIG, configOf, NEVER } from "../prove/pre-commit-configs.js";

const LEFTHOOK = join(modules, `lefthook-${process.platform}-${process.arch}/bin/lefthook`);
const HUSKY = join(modules, "husky/bin.js");
const lacksInstall = (file) => skipUnless(existsSync(file), "conformance/install --all has not been run");

/** A repository with these files in its one commit, which its remote has. */
async function repository(files, install) {
  const [cwd, HOME] = [
    folderWith(files),
    folderWith({ ".gitconfig": "[user]\nname=A\nemail=a@example.com\n" }),
  ];
  const env = { PATH: process.env.PATH, HOME, GIT_CONFIG_NOSYSTEM: "1", LEFTHOOK_BIN: LEFTHOOK };
  const options = { cwd, env, extendEnv: false, reject: false, all: true };
  const sh = (line) => execa("sh", ["-ec", line], options);
  const made = await sh(`git init -q -b main; git add .; git commit -qm start; ${install}`);
  expect(made.exitCode, made.all).toBe(0);
  const run = async (...args) =>
    JSON.parse((await runProbe(["run", "--format", "json", ...args], options)).stdout).callers[0];
  return { cwd, sh, run };
}

describe.skipIf(lacksSandbox || lacks("git", "pre-commit", "python3")).concurrent("pre-commit", () => {
  const SAY =
    '#!/bin/sh\nprintf "<%s>" said "$@" "$PRE_COMMIT" "$(cat)" $PRE_COMMIT_REMOTE_BRANCH $PRE_COMMIT_REMOTE_NAME; echo\n';
  const HOOKS = {
    all: {},
    named: { files: "(?x)^(\n  src/.*\\.py  # ours\n  | [ ]?Docker\n)", exclude: "(?i)TEST" },
    typed: { types: ["text", "python"] },
    either: { types_or: ["yaml", "dockerfile", "image"], exclude_types: ["binary"] },
    silent: { pass_filenames: false, files: "\\.py$" },
    always: { always_run: true, files: "^nothing$" },
    split: { entry: `./say 'a b' "c\\"d" e\\ f $HOME *`, args: ["g h", "&&"] },
    script: { entry: "say script", language: "script" },
    windows: { entry: "./crlf" },
    pushed: { stages: ["push"] },
    message: { stages: ["commit-msg"] },
    manual: { stages: ["manual"] },
    ...Object.fromEntries(NEVER.map(([, hook], index) => [`never${index}`, hook])),
  };
  const verbose = Object.entries(HOOKS).map(([id, hook]) => [
    id,
    { ...hook, verbose: true, require_serial: true },
  ]);
  const types = ["pre-commit", "commit-msg", "pre-push", "post-commit"];
  const top = { exclude: "^vendor/", default_stages: ["commit"], default_install_hook_types: types };
  const files = {
    [CONFIG]: configOf(Object.fromEntries(verbose), top),
    say: SAY,
    crlf: '#!/usr/bin/env python3\r\nprint("<said><crlf>")\r\n',
  };
  // A trial keeps the message's file elsewhere.
  const saidIn = (text) =>
    (text.match(/<said>.*/g) ?? []).map((line) => line.replace(/<[^<]*COMMIT_EDITMSG>/, "<message>"));
  const saidBy = (...outcomes) =>
    outcomes.flatMap(({ hooks }) => hooks.flatMap(({ stdout = "" }) => saidIn(stdout)));

  test.for([
    [
      [
        "src/a b.py",
        "src/test_a.py",
        "Dockerfile.dev",
        "ci.yml",
        "logo.png",
        "docs/a.md",
        "src/a.js",
        "vendor/a.py",
      ],
    ],
    [["vendor/a.py"]],
  ])("and a trial start the same hooks with the same arguments, for %j", async ([paths]) => {
    const { cwd, sh, run } = await repository(files, "pre-commit install");
    const ours = saidBy(
      await run(...paths.flatMap((path) => ["--staged", `${path}=x`])),
      await run("--commit-message", "wip"),
    );
    writeFiles(cwd, Object.fromEntries(paths.map((path) => [path, "x"])));
    expect(ours).toEqual(saidIn((await sh("git add .; git commit -m wip")).all));
    expect(ours.length).toBeGreaterThan(1);
  });

  test("and a trial tell a hook the same of a push", async () => {
    const remote =
      'git clone -q --bare . "$HOME/remote.git"; git remote add origin "$HOME/remote.git"; git fetch -q';
    const change = "mkdir src; echo x >src/notes.txt; git add .; git commit -qm notes";
    const { sh, run } = await repository(files, `${remote}; ${change}; pre-commit install`);
    const real = saidIn((await sh("git push origin main")).all);
    expect([saidBy(await run("--push", "main")), real.length]).toEqual([real, 1]);
  });

  test("and a trial refuse for the same hooks", async () => {
    const grep = (entry, ...args) => ({ language: "pygrep", entry, args });
    const hooks = {
      ...{ fails: { language: "fail" }, builtin: { entry: "cd ." }, passes: { entry: "true" } },
      ...{ found: grep("^two$"), missed: grep("TWO"), anyCase: grep("TWO", "-i") },
      ...{ lines: grep("one.two", "--multiline"), negated: grep("two", "--negate") },
      ...{ makes: { entry: "touch new" }, changes: { entry: "sed -i s/one/1/" } },
    };
    const { cwd, sh, run } = await repository({ [CONFIG]: configOf(hooks) }, "pre-commit install");
    const ours = (await run("--staged", "a.txt=one\ntwo\n")).hooks.map(({ decision }) => decision);
    writeFiles(cwd, { "a.txt": "one\ntwo\n" });
    const real = (await sh("git add .; git commit -m wip")).all.match(/(?<=\.\.\.)(?:Passed|Failed)$/gm);
    expect(ours).toEqual(real.map((status) => (status === "Passed" ? "allow" : "deny")));
  });

  test.for(BROKEN)("fails where a scan says %s", async ([, text]) => {
    const { sh } = await repository({ [CONFIG]: text, say: SAY }, "true");
    expect((await sh("pre-commit run --all-files")).exitCode).toBeGreaterThan(0);
  });

  test("gives files the types that a trial does", async () => {
    const [, python] = /^#!(.*)/.exec(
      readFileSync((await execa("sh", ["-c", "command -v pre-commit"])).stdout, "utf8"),
    );
    const code = `import json; from identify import extensions as e, identify as i
names = [*e.NAMES, *("a." + end for end in e.EXTENSIONS), "Dockerfile.dev", "A.PY"]
print(json.dumps({name: list(i.tags_from_filename(name)) for name in names}))`;
    const real = Object.entries(JSON.parse((await execa("sh", ["-c", `${python} -c "$0"`, code])).stdout));
    const isOwn = (type) => FILE_TYPES.slice(2).includes(type);
    const unlike = real.filter(
      ([name, tags]) => String(typesOf(name).filter(isOwn).sort()) !== String(tags.filter(isOwn).sort()),
    );
    // These two have gained a type since the version that Debian 12 has.
    expect(unlike.filter(([name]) => !["a.ipynb", "PKGBUILD"].includes(name))).toEqual([]);
  });
});

describe.skipIf(lacks("git") || lacksInstall(LEFTHOOK)).concurrent("lefthook", () => {
  async function decisionIn(files) {
    const { sh } = await repository(files, 'echo x >new; git add new; "$LEFTHOOK_BIN" install');
    return (await sh("git commit -m wip")).exitCode === 0 ? "allow" : "deny";
  }
  test.for(lefthook.CONFIGS)("with %s gives %s", async ([, decision, files]) => {
    expect(await decisionIn(files)).toBe(decision);
  });
  test.for(lefthook.BROKEN)("refuses where a scan says %s", async ([, files]) => {
    expect(await decisionIn(files)).toBe("deny");
  });
});

describe.skipIf(lacksSandbox || lacks("git") || lacksInstall(HUSKY))("husky", () => {
  test("makes the stubs that a scan expects, and starts a file as a trial does", async () => {
    const hook = '#!/bin/bash\necho "<$BASH_VERSION><${PATH%%:*}><$#>"\nfalse\necho "<past a failure>"\n';
    const { cwd, sh, run } = await repository({ ".husky/commit-msg": hook }, `node ${HUSKY}`);
    const stubs = readdirSync(join(cwd, ".husky/_"));
    const isRun = (name) => whyHuskySkips(join(folderWith(), ".husky", name)) === undefined;
    expect(GIT_HOOK_NAMES.filter(isRun)).toEqual(GIT_HOOK_NAMES.filter((name) => stubs.includes(name)));

    chmodSync(join(cwd, ".husky/commit-msg"), 0o644);
    const { decision, hooks } = await run("--commit-message", "wip");
    const real = await sh("git commit --allow-empty -m wip");
    expect([decision, hooks[0].stdout.match(/<.*>/g)]).toEqual(["deny", real.all.match(/<.*>/g)]);
    expect(real.exitCode).toBe(1);
  });
});

test.skipIf(lacksSandbox || lacksInstall(LEFTHOOK))(
  "lefthook hides what is not staged, so its job may read the working copy",
  async () => {
    const files = {
      "lefthook.yml": "pre-commit:\n  commands:\n    check:\n      run: ./check\n",
      check: `#!/bin/bash\ngit diff --cached --name-only -z --diff-filter=d | while IFS= read -rd '' f; do\n  if grep -q NOCOMMIT "$f"; then exit 1; fi\ndone\n`,
    };
    const { cwd, sh } = await repository(files, `${LEFTHOOK} install`);
    const { hooks } = JSON.parse((await runProbe(["scan", "--format", "json"], { cwd })).stdout);
    const commit = await sh("echo NOCOMMIT >note; git add note; echo fine >note; git commit -m note");

    expect([commit.exitCode, hooks.map(({ status, findings }) => [status, findings])]).toEqual([
      1,
      [["passed", []]],
    ]);
  },
);
