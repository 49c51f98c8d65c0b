import { execa } from "execa";
import { expect, test } from "vitest";
import { lacksNix } from "../helpers/nix.js";

test.skipIf(lacksNix)("the demo builds a sound hook, and shows Nix refusing a broken one", async () => {
  const { stdout } = await execa("zx", ["scripts/demo.mjs"], { preferLocal: true, stdin: "ignore" });
  expect(stdout).toMatch(/Built \S+\/bin\/agent-state.*writer exited 141.*failed to build/s);
});
