import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { folderWith } from "../helpers/files.js";
import { lacks } from "../helpers/tools.js";
import { profile, sample, sent } from "./support.js";

const ID = "[0-9a-f]{40}";
const REF = "refs/heads/[\\w-]+";

test.each([
  ["pre-push", `${REF} ${ID} ${REF} ${ID}`, 2],
  ["pre-receive", `${ID} ${ID} ${REF}`, 0],
  ["post-receive", `${ID} ${ID} ${REF}`, 0],
  ["reference-transaction", `${ID} ${ID} ${REF}`, 1],
  ["post-rewrite", `${ID} ${ID} *`, 1],
])("%s gets whole, different lines at an exact size", (name, line, argumentCount) => {
  const event = sample("git", name);
  const text = sent(event, 300_000);
  const lines = text.split("\n").slice(0, -1);
  expect(text).toHaveLength(300_000);
  expect(lines.filter((each) => !new RegExp(`^${line}$`).test(each))).toEqual([]);
  expect(new Set(lines).size).toBe(lines.length);
  expect(event.args).toHaveLength(argumentCount);
});

test("the user's lines come first, each with a plain newline", () => {
  expect(sent(sample("git", "pre-receive", { given: "a b c\r\nd e f" }), 1000)).toMatch(
    /^a b c\nd e f\n0{40} /,
  );
});

test("a hook without stdin gets only its arguments, which name a file that exists", () => {
  const event = sample("git", "commit-msg");
  expect(event).toMatchObject({ kind: "none", notes: [] });
  expect(Object.keys(profile("git").projectFiles)).toContain(event.args[0]);
  expect(sample("git", "pre-nothing").notes).toHaveLength(1);
});

test.skipIf(lacks("git"))("git takes the project's files for a repository", async () => {
  const entries = Object.entries(profile("git").projectFiles);
  const cwd = folderWith(Object.fromEntries(entries.filter(([path]) => !path.endsWith("/"))));
  for (const [path] of entries.filter(([path]) => path.endsWith("/")))
    mkdirSync(join(cwd, path), { recursive: true });
  expect((await execa("git", ["rev-parse", "--show-toplevel"], { cwd })).stdout).toBe(cwd);
});
