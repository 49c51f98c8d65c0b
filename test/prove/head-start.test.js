import { setTimeout } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { scan } from "../../src/library.js";
import { HeadStart } from "../../src/prove/head-start.js";
import { DRAINS, grouped, lacksSandbox, scanJson } from "../discover/support.js";
import { folderWith } from "../helpers/files.js";
import { findingsOf } from "../helpers/probe.js";

describe("a head start", () => {
  function begunWith(...names) {
    const ended = [];
    const headStart = new HeadStart(async ({ name }) => {
      await setTimeout(1);
      ended.push(name);
      if (name === "failing") throw new Error("no trial");
      return { name, run: ended.length };
    });
    headStart.begin(names.map((name) => ({ name })));
    return { headStart, ended };
  }

  test("hands its trial out once, so that a repeat is a new run", async () => {
    const { headStart } = begunWith("a");
    expect(await headStart.trialOf({ name: "a" })).toEqual({ name: "a", run: 1 });
    expect(await headStart.trialOf({ name: "a" })).toEqual({ name: "a", run: 2 });
  });

  test("does not run again what was asked for before its turn", async () => {
    const { headStart, ended } = begunWith("a", "b");
    await headStart.trialOf({ name: "b" });
    await headStart.end();
    expect(ended).toEqual(["a", "b"]);
  });

  test("leaves nothing running at its end, and starts nothing more", async () => {
    const { headStart, ended } = begunWith("a", "b");
    await headStart.end();
    expect(ended).toEqual(["a"]);
  });

  test("tells of a failure only when that trial is asked for", async () => {
    const { headStart } = begunWith("failing");
    await headStart.end();
    await expect(headStart.trialOf({ name: "failing" })).rejects.toThrow("no trial");
  });
});

test.skipIf(lacksSandbox)("each trial that starts early is one that its check then asks for", async () => {
  const [begin, trialOf] = ["begin", "trialOf"].map((name) => vi.spyOn(HeadStart.prototype, name));
  const project = folderWith({
    ".claude/settings.json": grouped("PreToolUse", "$CLAUDE_PROJECT_DIR/guard.sh; sh ./guard.sh"),
    "guard.sh": DRAINS,
    "src/notes.md": "",
  });
  await scan([project], { jobs: 3 });
  const [[early]] = begin.mock.calls;
  expect(early).toHaveLength(3);
  expect(trialOf.mock.calls.flat()).toEqual(expect.arrayContaining(early));
});

describe
  .skipIf(lacksSandbox)
  .concurrent("trials that run side by side give the report of one at a time", () => {
    const GUARD = "case $(cat) in *'push --force'*) echo No. >&2; exit 2;; esac";
    const QUOTED = '"$CLAUDE_PROJECT_DIR"/guard.sh';
    test.for([
      ["a sound guard", QUOTED, GUARD, []],
      ["a bare variable", "$CLAUDE_PROJECT_DIR/guard.sh", GUARD, ["error unquoted-path"]],
      ["a relative path", "./guard.sh", GUARD, ["error folder-sensitive"]],
      ["a hook that does not wait", QUOTED, "read -t 0 || exit 1; cat >/dev/null", ["error late-input"]],
    ])("%s", async ([, command, code, expected], { expect }) => {
      const project = folderWith({
        ".claude/settings.json": grouped("PreToolUse", command),
        "guard.sh": `#!/usr/bin/env bash\n${code}\n`,
        "src/notes.md": "",
      });
      const outlineWith = async (jobs) => {
        const [hook] = (await scanJson(project, ["--size", "1K", "--jobs", jobs])).hooks;
        const trials = hook.trials.map(({ bytes, stdin, pacing }) => `${bytes} ${stdin} ${pacing}`);
        return { findings: findingsOf(hook), trials };
      };
      const [alone, together] = await Promise.all(["1", "3"].map(outlineWith));
      expect(together.findings).toEqual(expected);
      expect(together).toEqual(alone);
    });
  });
