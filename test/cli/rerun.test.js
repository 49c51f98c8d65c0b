import { cpSync } from "node:fs";
import { execa } from "execa";
import { describe, test } from "vitest";
import { json, lacksSandbox, runScan, scanJson } from "../discover/support.js";
import { command } from "../helpers/cli.js";
import { folderWith } from "../helpers/files.js";
import { lacks } from "../helpers/tools.js";

describe
  .skipIf(lacksSandbox || lacks("jq", "python3", "git"))
  .concurrent("a finding's command shows it again", () => {
    test.for([
      ["quote-in-command/broken", /^GOES AHEAD.*guard\.sh:2/s],
      ["crash-on-every-event/broken", /^GOES AHEAD.*KeyError/s],
      ["matcher-as-rule/broken", /^error\[never-runs\]/],
      ["staged-name-with-space/broken", /^error\[content-sensitive\]/],
    ])("from outside the project %s", async ([project, shown], { expect }) => {
      const cwd = folderWith();
      cpSync(`test/projects/${project}`, `${cwd}/my project`, { recursive: true });
      const [{ rerun }] = (await scanJson(cwd, ["my project", "--size", "1K"])).hooks.flatMap(
        ({ findings }) => findings,
      );
      const line = rerun.replace(/^probe/, '"$0" "$1"');
      const { stdout } = await execa("sh", ["-c", line, process.execPath, command], { cwd, reject: false });
      expect([stdout, rerun.length < 120]).toEqual([expect.stringMatching(shown), true]);
    });
  });

test.for([
  [".claude/settings.json", '{ "hooks": { "Stop": [ } }'],
  [".claude/settings.json", json({ hooks: { Stop: "./hook.sh" } })],
  ["hookproof.json", json({ version: 1, failOn: "often" })],
])("a broken %s gets an effect and a fix", async ([file, text], { expect }) => {
  const { stdout } = await runScan(folderWith({ [file]: text }), ["--trust"]);
  expect(stdout).toMatch(/^error: .*:\d+: .*\n {2}effect: .*\n {2}fix: /m);
});

test.skipIf(lacksSandbox || lacks("git"))(
  "a hook that this clone has not set up gets a note",
  async ({ expect }) => {
    const cwd = folderWith({ ".githooks/pre-commit": "#!/bin/sh\n" });
    await execa("git", ["init", "--quiet"], { cwd });
    const before = await runScan(cwd);
    await execa("git", ["config", "core.hooksPath", ".githooks"], { cwd });
    const notes = [before, await runScan(cwd)].map(({ stdout }) =>
      /^NOTE .*core\.hooksPath \.githooks$/m.test(stdout),
    );
    expect(notes).toEqual([true, false]);
  },
);
