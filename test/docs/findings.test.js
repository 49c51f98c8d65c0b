import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { describe, expect, test } from "vitest";
import { probe } from "../../src/index.js";
import { FINDING_CODES } from "../../src/model/names.generated.js";
import { scanJson } from "../discover/support.js";
import { runProbeJson } from "../helpers/cli.js";
import { folderWith } from "../helpers/files.js";
import { findingsOf } from "../helpers/probe.js";
import { lacks } from "../helpers/tools.js";
import { blocksOf, filesIn, read } from "./pages.js";

const FILE_NAMES = { sh: "hook.sh", js: "hook.mjs", python: "hook.py" };
const DRAINING_SCRIPTS = {
  "hooks/drain.sh": "#!/bin/sh\ncat >/dev/null\n",
  "hooks/drain.mjs": "process.stdin.resume();\n",
  "hooks/drain.py": "import sys\nsys.stdin.buffer.read()\n",
};
const WARNINGS = ["stop-loop", "lost-message"];
// The fixtures of any other code get one size, which is much quicker. A page's own example gets all.
const ABOUT_SIZE = /stdin|size|writer|decision|input/;

const [ONE, MANY, SWITCH] = [{ type: "string" }, { type: "string", multiple: true }, { type: "boolean" }];
const FLAGS = {
  ...{ caller: ONE, event: ONE, matcher: ONE, payload: ONE, expect: ONE, timeout: ONE },
  ...{ size: MANY, platform: MANY, explore: SWITCH, isolate: SWITCH },
};

/** The library's options for these flags. It spares each example the start of the command. */
function optionsOf(args, cwd) {
  const { size, platform, payload, timeout, ...same } = parseArgs({ args, options: FLAGS }).values;
  const [payloadFile, seconds] = [payload && join(cwd, payload), timeout && Number(timeout)];
  return { ...same, sizes: size, platforms: platform, payloadFile, timeout: seconds };
}

// A block is "broken" or "fixed". The probe's flags follow, or "scan" and the path of the config that it is.
async function findingsFor({ language, flags, text, files }) {
  const isScan = flags[0] === "scan";
  const cwd = folderWith({ ...DRAINING_SCRIPTS, ...files, [isScan ? flags[1] : FILE_NAMES[language]]: text });
  if (isScan) return (await scanJson(cwd, ["--trust", "--size", "1K"])).hooks.flatMap(findingsOf);
  const report = flags.includes("--shell")
    ? (await runProbeJson([...flags, text], { cwd })).report
    : await probe(join(cwd, FILE_NAMES[language]), optionsOf(flags, cwd));
  return findingsOf(report.hooks[0]);
}

describe.skipIf(lacks("bash", "jq", "python3", "bwrap")).each(FINDING_CODES)("the page for %s", (code) => {
  const page = `docs/findings/${code}.md`;
  const fixture = `test/docs/fixtures/${code}.md`;
  const own = blocksOf(page);
  const more = existsSync(fixture) ? blocksOf(fixture) : [];
  const sized = (flags) =>
    ABOUT_SIZE.test(code) || flags[0] === "scan" ? flags : ["--size", "1K", ...flags];
  const examples = [
    ...own.map((block) => ({ ...block, files: filesIn(own) })),
    ...more.map((block) => ({ ...block, flags: sized(block.flags), files: filesIn([...own, ...more]) })),
  ];
  const inRole = (role) => examples.filter((block) => block.role === role);

  test("has a broken example and its fix, and a row in the list", () => {
    expect(read(page).match(/^(?:#+ .*|```\w+ (?:broken|fixed))/gm)).toEqual([
      `# ${code}`,
      expect.stringContaining("broken"),
      "## Fix",
      expect.stringContaining("fixed"),
    ]);
    expect(read("docs/findings.md")).toContain(`(findings/${code}.md)`);
  });

  test.concurrent.for(inRole("broken"))(
    "broken example %$ ($language) gets it alone",
    async (block, { expect }) => {
      expect(await findingsFor(block)).toEqual([`${WARNINGS.includes(code) ? "warning" : "error"} ${code}`]);
    },
  );

  test.concurrent.for(inRole("fixed"))("fix %$ ($language) passes", async (block, { expect }) => {
    expect(await findingsFor(block)).toEqual([]);
  });
});
