import { copyFileSync, mkdirSync, readdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { isolationProblem } from "../../../src/run/sandbox/choice.js";
import { runProbeJson } from "../../helpers/cli.js";
import { folderWith } from "../../helpers/files.js";
import { findingsOf } from "../../helpers/probe.js";
import { lacks, skipUnless } from "../../helpers/tools.js";
import { startRegistry } from "./registry.js";

const problem = await isolationProblem();
const cannotIsolate = skipUnless(problem === undefined, problem);
const SECRET = "s3cret";
const IN_HEADER = Buffer.from(`me:${SECRET}`).toString("base64");
const registry = await startRegistry(SECRET);
afterAll(registry.close);

/** A user whose configs hold a password, and who may have moved the cache. */
function newUser(variable) {
  const HOME = folderWith({
    ".npmrc": `registry=${registry.url}/\nupdate-notifier=false\naudit=false\n`,
    ".config/uv/uv.toml": `index-url = "${registry.url}/simple"\n`,
    ".bunfig.toml": `[install]\nregistry = "${registry.url}/"\n`,
    ".netrc": `machine 127.0.0.1 login me password ${SECRET}\n`,
    "tmp/.keep": "",
  });
  const moved = variable && { [variable]: `${HOME}/moved` };
  const env = { HOME, TMPDIR: `${HOME}/tmp`, PATH: process.env.PATH, ...moved };
  const options = { env, extendEnv: false, cwd: folderWith(), stdin: "ignore" };
  return {
    home: HOME,
    env,
    run: (line) => execa("sh", ["-c", line], options),
    prove: async (line, ...flags) =>
      (await runProbeJson(["--checks", "drain", "--size", "1K", ...flags, "--shell", line], options)).report
        .hooks[0],
    files: async () =>
      (await execa("find", [HOME, "-mindepth", "1", "!", "-path", env.TMPDIR, "-printf", "%p %s %C@\n"]))
        .stdout,
  };
}

describe.skipIf(cannotIsolate).each([
  ["npx", "npx -y", "npm_config_cache"],
  ["uvx", "uvx", "UV_CACHE_DIR"],
  ["bunx", "bunx", "BUN_INSTALL_CACHE_DIR"],
])("%s", (program, runner, variable) => {
  describe.skipIf(lacks(program))("with a package in the user's cache", () => {
    const user = newUser(variable);
    beforeAll(() => user.run(`${runner} drainer && ${runner} bystander`));

    test.each([["--isolate"], []])(
      "a hook is proven with no download and no write to it %s",
      async (...flags) => {
        const [files, requests] = [await user.files(), registry.requests.length];
        expect(await user.prove(`${runner} drainer`, ...flags)).toMatchObject({
          status: "passed",
          notes: [],
        });
        expect([await user.files(), registry.requests.length]).toEqual([files, requests]);
      },
    );

    test("a hook finds its own packages, and no others and no credentials", async () => {
      const places = `"$${variable}/.." "$HOME" "$TMPDIR"`;
      const search = `grep -Rahos -e ${SECRET} -e ${IN_HEADER} -e 'code of [a-z]*' ${places} | sort -u >&2`;
      const report = await user.prove(`${runner} drainer </dev/null 2>/dev/null && ${search}`, "--isolate");
      expect(findingsOf(report)).toEqual(["error unread-stdin"]);
      expect(report.findings[0].stderr.replace("code of drainer\n", "")).toBe("code of helper");
    });

    test.each([`${runner} absent`, `cat >/dev/null; ${runner} absent`])(
      "`%s` is not proven",
      async (line) => {
        const report = await user.prove(line, "--isolate");
        expect(report).toMatchObject({ status: "not-proven", findings: [] });
        expect(report.reason).toContain("once with the network");
        expect(report.trials.map(({ exitStatus }) => exitStatus)).not.toContain(null);
      },
    );
  });
});

test.skipIf(cannotIsolate)("npx's miss is seen even where the hook hides it", async () => {
  const report = await newUser().prove("npx -y absent 2>/dev/null || true", "--isolate");
  expect(report.reason).toContain("not in npm's cache");
});

test.skipIf(cannotIsolate)("npx installs what npm has only downloaded", async () => {
  const user = newUser();
  await user.run("echo {} >package.json && npm install drainer");
  expect((await user.prove("npx -y drainer", "--isolate")).status).toBe("passed");
});

test("outside a sandbox, what the cache lacks is fetched once for all trials, and then removed", async () => {
  const user = newUser();
  await user.run("npm cache add drainer");
  const before = registry.requests.length;
  const report = await user.prove("npx -y drainer");
  expect([report.status, report.trials.length]).toEqual(["passed", 2]);
  expect(registry.requests.slice(before)).toEqual(["/helper", "/helper/-/helper-1.0.0.tgz"]);
  expect(readdirSync(user.env.TMPDIR).filter((name) => name.startsWith("hookproof"))).toEqual([]);
});

test.skipIf(cannotIsolate || lacks("uv"))(
  "a uv script gets its packages and its managed Python",
  async () => {
    const user = newUser("XDG_CACHE_HOME");
    const [{ key, version, path }] = JSON.parse(
      (
        await user.run(
          "uv=$(command -v uv); PATH=/usr/bin $uv python list --offline --only-installed --output-format json",
        )
      ).stdout,
    );
    const bin = `${user.home}/.local/share/uv/python/${key}/bin`;
    mkdirSync(bin, { recursive: true });
    const python = `python${version.replace(/\.\d+$/, "")}`;
    copyFileSync(path, `${bin}/${python}`);
    for (const name of ["python", "python3"]) symlinkSync(python, `${bin}/${name}`);
    symlinkSync(join(realpathSync(path), "../../lib"), join(bin, "../lib"));
    const script = `${folderWith()}/hook.py`;
    const head =
      '#!/usr/bin/env -S uv run --managed-python --script\n# /// script\n# dependencies = ["drainer"]\n# ///';
    writeFileSync(script, `${head}\nfrom drainer import main\nmain()\n`, { mode: 0o755 });
    await user.run(`UV_PYTHON_DOWNLOADS=never ${script}`);
    expect(await user.prove(script, "--isolate")).toMatchObject({ status: "passed" });
  },
);

test.skipIf(cannotIsolate)("a cache inside bun's installation is not shown with it", async () => {
  const user = newUser();
  await user.run(`mkdir -p ~/.bun/bin ~/.bun/install/cache; echo ${SECRET} >~/.bun/install/cache/clone`);
  writeFileSync(`${user.home}/.bun/bin/bun`, "#!/bin/sh\necho saw $(cat ~/.bun/install/cache/* 2>&-) >&2\n", {
    mode: 0o755,
  });
  user.env.PATH = `${user.home}/.bun/bin:${user.env.PATH}`;
  expect((await user.prove("bun", "--isolate")).findings[0].stderr).toBe("saw");
});
