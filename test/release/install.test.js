import { cpSync, existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { execa, execaSync } from "execa";
import { beforeAll, describe, expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { folderWith, shHook } from "../helpers/files.js";

const [sound, deaf] = [shHook("cat >/dev/null"), shHook("exit 0")];
const repository = folderWith();
const tools = resolve("node_modules/.bin");
const npmSettings = {
  // A new prefix would move this file, and with it the machine's registry and certificates.
  npm_config_globalconfig: execaSync("npm", ["config", "get", "globalconfig"]).stdout,
  npm_config_audit: "false",
  npm_config_fund: "false",
  npm_config_prefer_offline: "true",
};
// Neither the checkout's tools nor the settings of an npm that started the tests may help an install.
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(package|lifecycle|config_(local|global)_prefix)|VITEST)/.test(name),
    ),
  ),
  ...npmSettings,
  PATH: process.env.PATH.split(":")
    .filter((folder) => !folder.endsWith("node_modules/.bin"))
    .join(":"),
};
const run = (cwd, line, extra) =>
  execa("sh", ["-ec", line], { cwd, env: { ...env, ...extra }, extendEnv: false });

const CONSUMER = {
  "package.json": '{ "type": "module", "private": true }',
  "hook.test.ts": `
    import { expect, test } from "vitest";
    import { type Report, probe } from "hookproof";
    import "hookproof/vitest";

    test("the library and the matcher work", async () => {
      const report: Report = await probe(${JSON.stringify(deaf)}, { checks: "drain" });
      expect(report.hooks[0]?.findings[0]?.code).toBe("unread-stdin");
      await expect(${JSON.stringify(sound)}).toPassProbe({ caller: "claude" });
      // @ts-expect-error: the types know the callers
      await expect(probe("x", { caller: "emacs" })).rejects.toThrow("emacs");
    }, 60_000);`,
};
const PEERS = ["vitest", "@types/node"].map((name) => `${name}@${manifest.devDependencies[name]}`).join(" ");
const TARBALL = `hookproof-${manifest.version}.tgz`;

/** The README's own lines, with this run's repository and tarball in them. */
const installLines = readFileSync("README.md", "utf8")
  .match(/^npm install .*/gm)
  .map((line) => line.replace(/\s+#.*/, ""));
const filledIn = (line) =>
  line.replace("/path/to/hookproof", repository).replace(`./${TARBALL}`, `${repository}/${TARBALL}`);

async function expectWorkingCommand(command) {
  const statusOf = async (...args) => (await execa(command, args, { reject: false })).exitCode;
  expect([await statusOf("--checks", "drain", sound), await statusOf("--checks", "drain", deaf)]).toEqual([
    0, 1,
  ]);
}

const GUARDS = {
  "guard.sh": '#!/bin/bash\nevent=$(cat)\nif [[ $event == *"drop"db* ]]; then echo No. >&2; exit 2; fi\n',
  "guard.py":
    '#!/usr/bin/env python3\nimport sys\nif "drop" + "db" in sys.stdin.read():\n    print("No.", file=sys.stderr)\n    sys.exit(2)\n',
  "guard.cjs":
    '#!/usr/bin/env node\nif (require("fs").readFileSync(0, "utf8").includes("drop" + "db")) {\n  console.error("No.");\n  process.exit(2);\n}\n',
};

/** No string of theirs holds the whole word, so only a trace finds it. */
async function expectTracedScan(command) {
  const hooks = Object.keys(GUARDS).map((name) => ({
    type: "command",
    command: `"$CLAUDE_PROJECT_DIR"/${name}`,
  }));
  const settings = JSON.stringify({ hooks: { PreToolUse: [{ matcher: "Bash", hooks }] } });
  const cwd = folderWith({ ...GUARDS, ".claude/settings.json": settings });
  const { stdout } = await execa(command, ["scan", "--size", "1K"], { cwd, reject: false });
  expect(stdout.match(/^PASS .*denied "dropdb".*reached 1 of 1 rule$/gm), stdout).toHaveLength(3);
}

describe("the package, outside the checkout", { timeout: 360_000 }, () => {
  beforeAll(async () => {
    const { stdout } = await execa("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
    for (const file of stdout.split("\0").filter(existsSync))
      cpSync(file, `${repository}/${file}`, { verbatimSymlinks: true });
    await run(
      repository,
      "git init -q && git add -A && git -c user.name=test -c user.email=test@example.invalid commit -qm all",
    );
    await run(repository, "npm pack");
  });

  test("the README installs from git and from a tarball, locally and globally", () => {
    const kinds = installLines.map((line) => `${/--global/.test(line)} ${/git\+/.test(line)}`);
    expect(new Set(kinds).size).toBe(4);
  });

  test.each(installLines.filter((line) => line.includes("--global")))("%s", async (line) => {
    const prefix = folderWith();
    await run(prefix, filledIn(line), { npm_config_prefix: prefix });
    for (const name of ["probe", "hookproof"]) await expectWorkingCommand(`${prefix}/bin/${name}`);
    await expectTracedScan(`${prefix}/bin/probe`);
  });

  // Each install from git builds the package.
  const local = installLines.filter((line) => !line.includes("--global"));
  test.each(local)("%s", async (line) => {
    const project = folderWith(CONSUMER);
    await run(project, `${filledIn(line)} ${PEERS}`);
    await expectWorkingCommand(`${project}/node_modules/.bin/probe`);
    await run(
      project,
      `${tools}/tsc --noEmit --strict --skipLibCheck --module nodenext --types node hook.test.ts`,
    );
    expect((await run(project, "npx vitest run", { NO_COLOR: "1" })).stdout).toMatch(/Tests +1 passed/);
  });

  test("publint and arethetypeswrong find nothing", async () => {
    expect((await run(repository, `${tools}/publint run ${TARBALL} --strict`)).stdout).toContain("All good");
    // Node 20.19 and later can require() an ES module, which only this profile allows for.
    expect((await run(repository, `${tools}/attw ${TARBALL} --profile esm-only`)).exitCode).toBe(0);
  });
});
