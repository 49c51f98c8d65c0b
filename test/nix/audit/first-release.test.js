import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { audit } from "../../../src/nix/audit/audit.js";

const FOLDER = "test/nix/audit/fixtures/first-release";

test.each([
  [
    "guard",
    "proven",
    {
      commandsResolved: "input: command check of bin/guard",
      hookCheck: "input: contract check of bin/guard as claude Stop, ignoring hang",
      hookStdinCheck: "input: drain check of bin/guard",
      shellChecked: "input: ShellCheck run of bin/guard",
      stdinDrained: "input: drain check of bin/guard",
    },
  ],
  ["mistaken", "unproven", { hookStdinCheck: expect.stringMatching(/^invalid: it checks another file/) }],
  [
    "cut.json",
    "waived",
    { "Stop-1": "input: check of one hook of cut.json as claude", "Stop-2": "waived: slow" },
  ],
  ["whole.json", "proven", { configCheck: "input: config check of whole.json as claude" }],
])("%s, from the first release, is %s", async (name, standing, proofs) => {
  const file = readdirSync(FOLDER).find((each) => each.slice(33) === `${name}.drv`);
  const [target] = (await audit([join(FOLDER, file)], { nix: "no-such-nix" })).targets;
  expect(target.hook ?? target.config).toBe(standing);
  const found = target.proofs.map((proof) => [proof.name, `${proof.status}: ${proof.detail}`]);
  expect(Object.fromEntries(found)).toEqual(proofs);
});
