import { realpathSync } from "node:fs";
import { execa } from "execa";
import { expect, onTestFinished, test, vi } from "vitest";
import { targetOf } from "../../../src/hook/target.js";
import { settingsOf } from "../../../src/prove/settings.js";
import { sandboxFor } from "../../../src/run/sandbox/sandbox.js";
import { Workspace } from "../../../src/run/workspace.js";
import { secretsOf } from "../../../src/secrets/secrets.js";
import { lacksSandbox } from "../../discover/support.js";
import { folderWith } from "../../helpers/files.js";

test.skipIf(lacksSandbox || process.platform !== "linux")(
  "a private file among the system's, as of a plugin under /usr, has its stand-in too",
  async () => {
    const [file, hidden] = [realpathSync("/etc/os-release"), `${folderWith({ ".env": "" })}/.env`];
    const host = { home: folderWith(), env: { PATH: "/usr/bin:/bin" } };
    // A test may not write under /usr, so a file that is there plays the private one.
    vi.spyOn(secretsOf(host), "standInFiles").mockReturnValue(
      [file, hidden].map((path) => [path, "made up"]),
    );
    const setup = await settingsOf(targetOf({ shell: ":" }, folderWith(), ""), {}, host);
    const sandbox = await sandboxFor(setup, [], async () => undefined);
    const workspace = new Workspace();
    onTestFinished(() => workspace.remove());

    const [program, ...args] = sandbox.launcher(workspace, setup.target.project).argv;
    const { stdout } = await execa(program, [...args, "sh", "-c", `cat ${file}; ! cat ${hidden}`]);
    expect(stdout).toBe("made up");
  },
);
