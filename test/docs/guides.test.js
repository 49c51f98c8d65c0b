import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { PICTURE, pictureOf } from "../../scripts/picture.mjs";
import "../../src/vitest.js";
import { command as probe } from "../helpers/cli.js";
import { folderWith } from "../helpers/files.js";
import { lacks } from "../helpers/tools.js";
import { blocksOf, filesIn, missingFrom, PAGES, read, stepsIn } from "./pages.js";

const FIRST = "docs/guides/one-hook.md";
/** The pages of one walk share a project. Each walk starts from the first guide's, with its guard mended. */
const WALKS = [
  [FIRST],
  ["docs/guides/ci.md", "docs/guides/review.md"],
  ["docs/guides/rule.md"],
  ["docs/config.md", "docs/command.md"],
];
const mended = Object.fromEntries(
  Object.entries(filesIn(blocksOf(FIRST))).map(([path, text]) => [path, text.replace("exit 1", "exit 2")]),
);

function homeWithSessionIn(cwd) {
  const content = [{ type: "tool_use", id: "1", name: "Bash", input: { command: "git push --force" } }];
  return folderWith({
    ".claude/projects/p/1.jsonl": `${JSON.stringify({ type: "assistant", cwd, message: { content } })}\n`,
    ".gitconfig": "[user]\nname = Reader\nemail = reader@example.invalid\n",
  });
}

describe.skipIf(lacks("jq", "bwrap", "git", "perl")).concurrent("the pages show what really happens", () => {
  test.for(WALKS)("%s", async (pages, { expect }) => {
    const cwd = folderWith({ ...mended, ...filesIn(pages.flatMap(blocksOf)) });
    const env = {
      HOME: homeWithSessionIn(cwd),
      CLAUDE_CONFIG_DIR: undefined,
      NODE_EXTRA_CA_CERTS: undefined,
    };
    await execa("git", ["init", "-qb", "main"], { cwd, env });
    for (const { command, shown } of pages.flatMap(stepsIn)) {
      const line = command.replace(/^(?:probe|npx hookproof)/, '"$0" "$1"');
      const options = { cwd, env, all: true, reject: false, stdin: "ignore" };
      const { all, exitCode } = await execa("sh", ["-c", line, process.execPath, probe], options);
      const status = Number(/# exits (\d)/.exec(command)?.[1] ?? 0);
      expect([missingFrom(all, shown), exitCode], `${command}\n${all}`).toEqual([[], status]);
    }
  });

  test("the picture; `node scripts/picture.mjs` redraws it", async ({ expect }) => {
    expect(await pictureOf(probe)).toBe(read(PICTURE));
  });

  test("docs/library.md", async ({ expect }) => {
    const [{ text }] = blocksOf("docs/library.md");
    const body = text.replace(/^import .*/gm, "").replace('".claude/', `"${folderWith(mended)}/.claude/`);
    const tests = [];
    new Function("expect", "test", body)(expect, (_, run) => tests.push(run()));
    expect(await Promise.all(tests)).toHaveLength(1);
  });
});

test("every example is one that a test runs", () => {
  const isRun = (page, { language, role, text }) => {
    if (page.startsWith("docs/findings/")) return /^(broken|fixed)$|\./.test(role);
    if (WALKS.flat().includes(page)) return language === "console" || role.includes(".");
    if (page === "docs/library.md") return text === blocksOf(page)[0].text;
    // test/nix/docs.test.js builds these.
    const isOfNix = language === "nix" || text.startsWith("$ nix build");
    if (isOfNix) return ["README.md", "docs/nix.md", "docs/guides/dotfiles.md"].includes(page);
    // test/nix/demo.test.js and test/release/install.test.js run these.
    return page === "README.md" && /^(\.\/demo|npm install) /.test(text);
  };
  expect(PAGES.flatMap((page) => blocksOf(page).filter((block) => !isRun(page, block)))).toEqual([]);
});

test("every link leads to a file, and to a heading in it", () => {
  const anchorsOf = (page) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const dead = [...PAGES, "CHANGELOG.md"].flatMap((page) =>
    [...read(page).matchAll(/\]\(([\w./-]*)(?:#([\w-]+))?\)/g)].flatMap(([link, path, anchor]) => {
      const target = path === "" ? page : join(dirname(page), path);
      return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(dead).toEqual([]);
});
