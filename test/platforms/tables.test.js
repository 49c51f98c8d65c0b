import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { tooNewForBash } from "../../src/platforms/old-bash.js";
import { tooNewForPython } from "../../src/platforms/old-python.js";
import { lackOf, OPTIONS } from "../../src/platforms/programs.js";
import { parseScript } from "../../src/source/script.js";
import { simpleCommands } from "../../src/source/shell-words.js";
import { folderWith } from "../helpers/files.js";
import { lacks } from "../helpers/tools.js";

test.for([
  ["grep -qP x", "macos"],
  ["grep --perl-regexp x", "macos"],
  ["grep x -E -e -P", ""],
  ["sed -i s/a/b/ f", "macos"],
  ["sed -Ei s/a/b/ f", "macos"],
  ["sed -i '' s/a/b/ f", "linux"],
  ["sed -i.bak s/a/b/ f", ""],
  ["sed s/a/b/ -i.bak f", "macos"],
  ["sed 's/a\\+/b/'", "macos"],
  ["sed -E 's/a\\+/b/'", ""],
  ["date -d yesterday +%F", "macos"],
  ["date -v-1d +%F", "linux"],
  ["date -u +%s%3N", "macos"],
  ["date -u -Iseconds", ""],
  ["stat -c %Y f", "macos"],
  ["stat -f%m f", "linux"],
  ["readlink -f f", ""],
  ["readlink -e f", "macos"],
  ["realpath --relative-to=a b", "macos"],
  ["head -n -1", "macos"],
  ["head -5 f", ""],
  ["tail -r", "linux"],
  ["tail -n +2 -", ""],
  ["xargs -0 -r ls -d", ""],
  ["xargs -d , ls", "macos"],
  ["find . -printf %p", "macos"],
  ["find . -name x -mmin -5", ""],
  ["rm -f -- -x", ""],
  ["mktemp -t hook", "linux"],
  ["mktemp -t hook.XXXXXX", ""],
  ["flock 9", "macos"],
  ["osascript -e beep", "linux"],
])("%s fails on: %s", ([line, platforms]) => {
  const words = simpleCommands(line)[0].map(({ text }) => text);
  expect(["linux", "macos"].filter((platform) => lackOf(words, platform)).join()).toBe(platforms);
});

test.for(Object.entries(OPTIONS))(
  "this machine's %s has the options that the table says",
  ([program, options]) => {
    const own = options[process.platform === "darwin" ? "macos" : "linux"].split(" ")[0];
    const letters = [...new Set(Object.values(options).flatMap((all) => all.split(" ")[0].match(/[a-z]/gi)))];
    const cwd = folderWith();
    const isKnown = (letter) =>
      !/(?:invalid|illegal) option/.test(
        spawnSync(program, [`-${letter}`, "--help"], {
          cwd,
          input: "",
          env: { ...process.env, LC_ALL: "C" },
          timeout: 5000,
        }).stderr,
      );
    // Some have an option that their manual leaves out.
    expect(letters.filter((letter) => own.includes(letter) && !isKnown(letter))).toEqual([]);
    expect(letters.filter((letter) => !own.includes(letter) && isKnown(letter)).length).toBeLessThan(2);
  },
);

const BASH = {
  new: [
    "readarray a",
    "declare -A a",
    "local -n a=b",
    "shopt -s globstar",
    "echo ${a^^}",
    "echo ${a@Q}",
    "echo ${a[-1]}",
    "echo ${a:0:-1}",
    "a |& b",
    "a &>>f",
    "exec {fd}>f",
    "case a in a) ;;& esac",
    "[[ -v a ]]",
    "read -r -t 0.5 a",
    "echo $EPOCHSECONDS",
    "printf '%(%F)T'",
  ],
  old: [
    "declare -a a",
    "echo ${a: -1} ${a:-b} ${a//,/^}",
    "a &>f",
    "read -r -t 1 a",
    "echo 'mapfile ${a,,}' # |&",
    "shopt -s globstar 2>/dev/null || true",
    "((BASH_VERSINFO[0] < 4)) || mapfile a",
  ],
};

test("bash 4's syntax is told from what only looks like it", () => {
  const isNew = (text) => tooNewForBash(parseScript("hook.sh", text), []).length > 0;
  expect([...BASH.new, ...BASH.old].filter(isNew)).toEqual(BASH.new);
});

describe.skipIf(lacks("python3.9"))("the source is too new just where a real Python 3.9 fails", () => {
  test.for([
    "def f(a: int | None): pass",
    "def f() -> list[int | None]: pass",
    "class A:\n  a: int | None = None",
    "def f():\n  a: int | None = 1\nf()",
    "def f(a: int = 1 | 2): pass",
    "from __future__ import annotations\ndef f(a: int | None): pass",
    "isinstance(1, int | str)",
    "isinstance(1 | 2, int)",
    "match 1:\n  case 1: pass",
    "match = 1",
    "from datetime import UTC",
    "import datetime\ndatetime.UTC",
    "try:\n  import tomllib\nexcept ImportError: pass",
    "zip([], strict=True)",
    "from dataclasses import dataclass\n@dataclass(slots=True)\nclass A: pass",
    "from typing import Literal\ndef f(a: Literal[1 | 2]): pass",
  ])("%j", (text) => {
    const fails = spawnSync("python3.9", ["-c", text]).status !== 0;
    expect(tooNewForPython(parseScript("hook.py", `${text}\n`)).length > 0).toBe(fails);
  });
});
