import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { KNOWN_BUILDERS } from "../../../src/nix/audit/judge/builders.js";

test.each(Object.keys(KNOWN_BUILDERS))("the audit knows nix/builders/%s", (script) => {
  const hash = createHash("sha256")
    .update(readFileSync(`nix/builders/${script}`))
    .digest("hex");
  const advice = `add "${hash}" to src/audit/judge/builders.ts, and see that genuine.ts still reads its arguments`;
  expect(KNOWN_BUILDERS[script], advice).toContain(hash);
});
