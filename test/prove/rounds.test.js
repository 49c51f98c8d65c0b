// Each row is what Copilot CLI 1.0.102 was seen to do.
import { expect, test } from "vitest";
import { runProbe } from "../helpers/cli.js";
import { folderWith } from "../helpers/files.js";

const saying = (answer) => [{ bash: `cat >/dev/null; echo '${JSON.stringify(answer)}'` }];
const DENIES = saying({ behavior: "deny" });

test.each([
  [
    "an approval skips the permission hooks",
    { preToolUse: saying({ permissionDecision: "allow" }), permissionRequest: DENIES },
    [true, false],
  ],
  [
    "an event's two names share one list",
    { permissionRequest: DENIES, PermissionRequest: saying({ behavior: "allow" }) },
    [true, true],
  ],
])("the tool runs, since %s", async (_, hooks, fired) => {
  const cwd = folderWith({ ".github/hooks/hooks.json": JSON.stringify({ version: 1, hooks }) });
  const { stdout } = await runProbe(["run", "--command", "ls", "--trust", "--format", "json"], { cwd });
  expect(JSON.parse(stdout).callers).toMatchObject([
    { decision: "allow", hooks: fired.map((one) => ({ fired: one })) },
  ]);
});
