import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { json, lacksSandbox, scanJson } from "../discover/support.js";
import { folderWith } from "../helpers/files.js";
import {
  buildEach,
  copyOfSource,
  evaluate,
  isSecondNix,
  lacksNix,
  nixOnFlake,
  nixPath,
  onDisk,
  readStore,
  source,
} from "../helpers/nix.js";

const hooks = (command) => ({ hooks: { Stop: [{ hooks: [{ type: "command", command }] }] } });
const FILES = {
  ".claude/settings.json": json(hooks('"$CLAUDE_PROJECT_DIR"/tools/log.sh')),
  ".codex/hooks.json": json(hooks('/bin/bash "$(git rev-parse --show-toplevel)/tools/log.sh"')),
  "hookproof.json": json({ version: 1, hooks: [{ sizes: ["1K"] }] }),
  "tools/log.sh":
    '#!/usr/bin/env bash\nset -e\ncd "$(dirname "$0")/.."\n. tools/lib.sh\ncat header.txt - >>turns.log\n',
  "tools/lib.sh": "",
  "header.txt": "",
  "src/app.js": "",
};
const proofOf = (files) => `proveProject { src = ${nixPath(folderWith({ ...FILES, ...files }))}; }`;

describe.skipIf(lacksNix)("proveProject", () => {
  test.skipIf(lacksSandbox)("gives the verdicts of a scan", async () => {
    const { proof } = await buildEach(`{ proof = ${proofOf({})}; }`);
    expect(proof.built, proof.wholeLog).toBe(true);
    const verdicts = (report) =>
      report.hooks.map(({ caller, status, findings }) => [caller, status, findings]);
    expect(verdicts(JSON.parse(readStore(proof.path)))).toEqual(verdicts(await scanJson(folderWith(FILES))));
  });

  test("holds the hooks to `platforms`, as proveConfig does", async () => {
    const line = "cat >/dev/null; date -d yesterday >/dev/null";
    const src = nixPath(folderWith({ ".claude/settings.json": json(hooks(line)) }));
    const config = `caller = "claude"; settings.hooks = onEvent "Stop" [ "${line}" ]`;
    const { project, settings } = await buildEach(`{
      project = proveProject { src = ${src}; platforms = [ "macos" ]; };
      settings = proveConfig { ${config}; platforms = [ "macos" ]; };
    }`);
    expect([project.built, settings.built]).toEqual([false, false]);
    expect(project.wholeLog.match(/error\[not-portable\].*date -d/g).length).toBeGreaterThan(1);
  });

  test("is given the whole project, but for its private files", async () => {
    const job = await evaluate(`(${proofOf({ ".env": "", ".gitignore": "*.key", "deploy.key": "" })}).job`);
    expect(readdirSync(onDisk(JSON.parse(job).src), { recursive: true })).toContain("src/app.js");
    expect(job).not.toContain("deploy");
  });

  test("takes no state of devenv or direnv, and no FIFO, even with the whole project", async () => {
    const used = folderWith({ ...FILES, ".devenv/state/hooks/log.sh": "", ".direnv/header.txt": "" });
    await execa("mkfifo", [join(used, "src/server.fifo")]);
    const proofs = [folderWith(FILES), used].map(
      (src) => `(proveProject { src = ${nixPath(src)}; include = [ "." ]; }).drvPath`,
    );
    const [fresh, inUse] = await evaluate(`[ ${proofs.join(" ")} ]`);
    expect(inUse).toBe(fresh);
  });

  test("is the check of the flake-parts module", async () => {
    const src = nixPath(folderWith(FILES));
    expect(
      await evaluate(
        `(modules.flakeParts ${src} { }).checks.hookproof.drvPath == (proveProject { src = ${src}; }).drvPath`,
      ),
    ).toBe(true);
  });
});

describe.skipIf(lacksNix)("nix flake check of examples/project", () => {
  const check = (project) =>
    nixOnFlake(["flake", "check", `path:${project}/examples/project`], { hookproof: source });

  test("passes", async () => {
    const { ok, log } = await check(source);
    expect(ok, log).toBe(true);
  });

  test.for(
    [
      [".claude/settings.json", '"Bash"', '"bash"', 'Did you mean "Bash"?'],
      [".claude/hooks/no-force-push.sh", "exit 2", "exit 1", "exit 2"],
      [".claude/hooks/no-force-push.sh", "$(cat)", "$(head -c 5000)", "event=$(cat)"],
    ].slice(0, isSecondNix ? 1 : undefined),
  )(
    "is red where %s has %s changed to %s, with the cure in its last ten lines",
    async ([name, from, to, cure]) => {
      const project = copyOfSource();
      const file = join(project, "examples/project", name);
      writeFileSync(
        file,
        readFileSync(file, "utf8").replace(from, () => to),
      );
      const { ok, log } = await check(project);
      const tail = log
        .match(/^hooks-check> .*/gm)
        .slice(-10)
        .join("\n");
      expect([ok, tail]).toEqual([false, expect.stringContaining(cure)]);
      expect(tail).not.toMatch(/docs\/|PATH=|probe /);
    },
  );
});
