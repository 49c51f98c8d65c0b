import { expect, test, vi } from "vitest";
import { isInNixSandbox } from "../../src/run/trial.js";

// As under any profile of a Mac that hides the homes.
vi.mock("node:fs", async (original) => ({
  ...(await original()),
  readdirSync() {
    throw Object.assign(new Error("operation not permitted"), { code: "EPERM" });
  },
}));

test.for([
  ["a build", { NIX_BUILD_TOP: "/build" }, true],
  ["an agent's sandbox", {}, false],
  ["an agent's sandbox in a Nix shell", { NIX_BUILD_TOP: "/tmp/nix-shell", IN_NIX_SHELL: "impure" }, false],
])("on a Mac, %s is told from Nix's own sandbox", ([, env, expected]) => {
  for (const name of ["NIX_BUILD_TOP", "IN_NIX_SHELL"]) vi.stubEnv(name, env[name]);
  expect(isInNixSandbox()).toBe(expected);
});
