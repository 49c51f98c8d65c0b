import { writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { withDir } from "tmp-promise";
import { describe, expect, test, vi } from "vitest";
import { fixedPayload } from "../../../src/events/payload.js";
import { observe } from "../../../src/run/driver/observe.js";
import { bubblewrap } from "../../../src/run/sandbox/bubblewrap.js";
import { launcherOf } from "../../../src/run/sandbox/mounts.js";
import { lacksSandbox } from "../../discover/support.js";

vi.stubEnv("HOOKPROOF_LIMITS", "disk=2M");

/** Runs a line in a sandbox that has these mounts too. */
async function run(mounts, line) {
  return observe({
    ...{
      launcher: launcherOf([...bubblewrap.launcher().argv, ...mounts]),
      argv: ["/bin/sh", "-c", line],
      cwd: "/",
    },
    ...{ inheritedEnv: {}, env: {}, payload: fixedPayload(Buffer.from("{}")), stdin: "pipe", pauses: [] },
    ...{ timeoutMs: 60_000, outputGraceMs: 0 },
  });
}

describe.skipIf(lacksSandbox)("the limit on disk", () => {
  test.each([tmpdir(), "/dev/shm"])(
    "counts only what is new in a folder of %s that covers a tmpfs",
    (parent) =>
      withDir(
        async ({ path }) => {
          writeFileSync(`${path}/old`, "x".repeat(3_000_000));
          const mounts = ["--tmpfs", "/data", "--bind", path, "/data"];
          expect((await run(mounts, "sleep 0.3")).exitStatus).toBe(0);
          await expect(run(mounts, "/bin/cp /data/old /data/new")).rejects.toThrow("limit on disk");
        },
        { tmpdir: parent, unsafeCleanup: true },
      ),
  );
});
