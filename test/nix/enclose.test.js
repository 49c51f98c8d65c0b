import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import flags from "../../scripts/esbuild-flags.json" with { type: "json" };
import { folderWith } from "../helpers/files.js";
import { isMac, lacksSeatbelt, seatbeltTools } from "../helpers/seatbelt.js";

test.skipIf(isMac || lacksSeatbelt).for([
  ["none", false, /^(?!.*warning: )/s],
  ["write", true, /failed its control.*this build has no sandbox/s],
])(
  "in a build under a sandbox-exec that leaks %s, a hook's write outside is %s",
  async ([leak, writes, log]) => {
    // A build may write to /tmp.
    const outside = mkdtempSync("/var/tmp/hookproof-test-");
    onTestFinished(() => rmSync(outside, { recursive: true }));
    const options = { checks: "drain", sizes: ["1K"] };
    const job = {
      args: [],
      options,
      searchPath: "/usr/bin:/bin",
      standIns: [],
      opensGates: false,
      prefix: "",
    };
    const top = folderWith({
      "job.json": JSON.stringify(job),
      "package.json": '{ "type": "module" }',
      hook: `#!/bin/sh\ncat >/dev/null\necho 2>/dev/null >${outside}/mark\nexit 0\n`,
    });
    await execa("esbuild", ["src/cli/nix-build.ts", ...flags, `--outdir=${top}`], { preferLocal: true });
    const NIX_STORE = process.execPath.replace(/\/bin\/node$/, "");
    const { stdout } = await execa(
      process.execPath,
      ["nix-build.js", "check", "job.json", `${top}/out`, `${top}/hook`],
      {
        cwd: top,
        extendEnv: false,
        env: {
          NIX_STORE,
          NIX_BUILD_TOP: top,
          TMPDIR: top,
          OPENSSL_CONF: "/dev/null",
          HOOKPROOF_TOOLS_PATH: seatbeltTools(leak),
        },
      },
    );
    expect(stdout).toMatch(log);
    expect([JSON.parse(readFileSync(`${top}/out`, "utf8")).ok, existsSync(`${outside}/mark`)]).toEqual([
      true,
      writes,
    ]);
  },
);
