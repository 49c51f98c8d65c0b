import { describe, expect, test } from "vitest";
import { lacksSandbox } from "../../discover/support.js";
import { runProbeJson } from "../../helpers/cli.js";
import { folderWith } from "../../helpers/files.js";

/** What a hook in `folder` can read of a secret at `secret` below that. Both lie in a new home. */
async function seen(folder, settingsFor, secret = "auth.json") {
  const home = folderWith({
    [`${folder}/hook.sh`]: `#!/bin/sh\ncd "$(dirname "$0")"\n. ./lib.sh\necho $word $(cat ${secret} 2>&-) >&2\n`,
    [`${folder}/lib.sh`]: "word=saw\n",
    [`${folder}/${secret}`]: "s3cret",
  });
  const { env, flags = [] } = settingsFor(home);
  const args = ["--isolate", "--checks", "drain", "--size", "1K", ...flags, `${home}/${folder}/hook.sh`];
  const { report } = await runProbeJson(args, { env: { HOME: home, ...env } });
  return report.hooks[0].findings[0].stderr;
}

describe.skipIf(lacksSandbox)("a folder that a variable moves", () => {
  test.each([
    ["CLAUDE_CONFIG_DIR", "work"],
    ["CODEX_HOME", "work"],
    ["COPILOT_HOME", "work"],
    ["GEMINI_CLI_HOME", "work"],
    ["GEMINI_CLI_HOME", "work/.gemini"],
    ["XDG_CONFIG_HOME", "work"],
    ["XDG_CONFIG_HOME", "work/git"],
    ["XDG_DATA_HOME", "work"],
    ["XDG_STATE_HOME", "work"],
    ["XDG_CACHE_HOME", "work"],
    ["GNUPGHOME", "work"],
  ])("is hidden: %s, with a hook in %s", async (name, folder) => {
    expect(await seen(folder, (home) => ({ env: { [name]: `${home}/work/` } }))).toBe("saw");
  });

  test.each(["<home>/work", "~/work", "$HOME/work/"])(
    "is hidden when --env names it as %s",
    async (value) => {
      const flagsFor = (home) => ({ flags: ["--env", `CODEX_HOME=${value.replace("<home>", home)}`] });
      expect(await seen("work", flagsFor)).toBe("saw");
    },
  );

  test("does not come with a hook in the folder above", async () => {
    const envFor = (home) => ({ env: { CODEX_HOME: `${home}/work/codex` } });
    expect(await seen("work", envFor, "codex/auth.json")).toBe("saw");
  });

  test("leaves the usual folder hidden, and a folder of hooks or a project shown", async () => {
    const envFor = (home) => ({ env: { CODEX_HOME: `${home}/work` } });
    expect(await seen(".codex", envFor)).toBe("saw");
    expect(await seen("work/hooks", envFor)).toBe("saw s3cret");
    const inProject = (home) => ({
      env: { CODEX_HOME: `${home}/app/codex` },
      flags: ["--cwd", `${home}/app`],
    });
    expect(await seen("app", inProject, "codex/auth.json")).toBe("saw s3cret");
  });
});
