import { symlinkSync } from "node:fs";
import { execa } from "execa";
import { describe, expect, onTestFinished, test } from "vitest";
import { targetOf } from "../../../src/hook/target.js";
import { settingsOf } from "../../../src/prove/settings.js";
import { sandboxFor } from "../../../src/run/sandbox/sandbox.js";
import { Workspace } from "../../../src/run/workspace.js";
import { lacksSandbox } from "../../discover/support.js";
import { folderWith } from "../../helpers/files.js";

describe.skipIf(lacksSandbox)("a second run in one workspace", () => {
  test.each([
    [true, "run\nrun"],
    [false, "run"],
  ])("with a shared /tmp (%s) finds %j in /tmp", async (keepsTmp, found) => {
    const [project, links] = [folderWith({ word: "run\n" }), folderWith()];
    symlinkSync(project, `${links}/project`);
    const host = { home: folderWith(), env: { PATH: "/usr/bin:/bin" } };
    const setup = await settingsOf(targetOf({ shell: ":" }, project, ""), {}, host);
    const sandbox = await sandboxFor(setup, [], async () => undefined, [`${links}/project`]);
    const workspace = new Workspace();
    onTestFinished(() => workspace.remove());

    if (keepsTmp) workspace.seed(`${workspace.sharedTmp}/`, "");
    const [program, ...args] = sandbox.launcher(workspace, project).argv;
    const run = () =>
      execa(program, [...args, "sh", "-c", `cat ${links}/project/word >>/tmp/log; cat /tmp/log`]);
    await run();
    expect((await run()).stdout).toBe(found);
  });
});
