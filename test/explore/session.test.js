import { readFileSync, statSync } from "node:fs";
import { execa } from "execa";
import { describe, test } from "vitest";
import { scan } from "../../src/index.js";
import { lacksSandbox } from "../discover/support.js";
import { folderWith } from "../helpers/files.js";
import { lacks } from "../helpers/tools.js";
import { projectOf, SAMPLES, SOUND } from "./session-hooks.js";

async function found(sample) {
  const folder = folderWith(projectOf(sample));
  await execa("git", ["init", "--quiet", folder]);
  const [{ findings, reason, advice = [] }] = (await scan([folder], { sizes: ["1K"] })).hooks;
  return [
    ...findings.map(({ severity, code, at }) => `${severity} ${code} ${at?.line}`),
    ...(reason ? [reason] : []),
    ...advice.flatMap((text) => /^When [^,]*/.exec(text) ?? []),
  ];
}

describe.skipIf(lacks("jq", "git", "python3") || lacksSandbox).concurrent("in a real session", () => {
  test.for(Object.keys(SAMPLES))(
    "%s is found, and passes once it is mended",
    { timeout: 400_000 },
    async (name, { expect }) => {
      const sample = SAMPLES[name];
      const mended = { ...sample, hook: sample.hook.replace(sample.mend[0], () => sample.mend[1]) };
      expect([await found(sample), await found(mended)]).toEqual([[sample.found], []]);
    },
  );

  test.for([
    [
      "a folder of its sandbox",
      'mv "$root/shared-tmp" "$root/old" && ln -s "$outside" "$root/shared-tmp"; echo >/tmp/file',
    ],
    ["a file of the tracer's", 'mkdir -p "$root/trace"; ln -sf "$outside/file" "$root/trace/old-bash.sh"'],
  ])("a link in place of %s leads no later call outside", async ([, line], { expect }) => {
    const outside = folderWith({ file: "mine" });
    const stamp = statSync(`${outside}/file`).mtimeMs;
    const hook = `#!/bin/bash\ncat >~/event\nroot=\${TMPDIR%/*} outside=${outside}\n{ ${line}; } 2>/dev/null\nexit 0\n`;
    await found({ event: "PostToolUse", hook });
    expect([readFileSync(`${outside}/file`, "utf8"), statSync(`${outside}/file`).mtimeMs]).toEqual([
      "mine",
      stamp,
    ]);
  });

  test.for(Object.keys(SOUND))("%s is no fault", async (name, { expect }) => {
    expect(await found(SOUND[name])).toEqual([]);
  });
});
