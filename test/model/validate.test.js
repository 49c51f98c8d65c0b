import { execa } from "execa";
import { expect, test } from "vitest";
import * as hookproof from "../../src/index.js";
import { shHook } from "../helpers/files.js";

const { audit, discover, examineCaller, formatAudit, formatReport, probe, ProbeError, scan } = hookproof;
const hook = shHook("cat >/dev/null");
const report = { version: 1, ok: true, hooks: [] };

test.each([
  [() => audit(["x.drv"], { required: ["a"] }), 'unknown key "required"; did you mean "require"?'],
  [() => audit(["x.drv"], { require: "a" }), 'require must be a list, not "a"'],
  [() => audit("x.drv"), "the targets must be a list"],
  [() => probe(hook, { realHome: "false" }), 'realHome must be true or false, not "false"'],
  [() => probe(hook, { sizes: "300K" }), 'sizes must be a list, not "300K"'],
  [() => probe(hook, { sizes: [{}] }), "sizes[0] must be a whole number of bytes"],
  [() => probe(hook, { ignore: [{ code: "hang" }] }), 'ignore[0] needs a "reason"'],
  [() => probe(hook, { ignore: ["hung"] }), "ignore[0] must be one of unread-stdin,"],
  [() => probe(hook, { envCases: [{ "a b": "" }] }), '"a b" is not the name of a variable'],
  [() => probe(hook, { env: { A: 1 } }), "env.A must be text without NUL, not 1"],
  [() => probe(hook, { timeout: Number.NaN }), "timeout must be a number of seconds"],
  [() => probe(hook, { signal: true }), "signal must be an AbortSignal"],
  [() => probe(hook, null), "the options object must be an object, not null"],
  [() => probe({ shell: "cat", expect: "deny" }), 'the hook has the unknown key "expect"'],
  [() => scan(["."], { trust: "no" }), 'trust must be true or false, not "no"'],
  [() => scan(["."], { confirm: true }), "confirm must be a function"],
  [() => scan("."), "the paths to scan must be a list"],
  [() => discover(["."], { users: true }), 'unknown key "users"'],
  [() => discover(["."], { config: true }), "config must be a path, or false, not true"],
  [() => examineCaller(["true"], { instal: "x" }), 'unknown key "instal"'],
  [() => examineCaller(["true"], { input: 5 }), "input must be text or bytes, not 5"],
  [() => examineCaller("true"), "the command must be a list"],
  [
    async () => formatReport(report, "yaml"),
    'the format must be one of text, json, junit, github, not "yaml"',
  ],
  [async () => formatReport(report, "text", { color: true }), 'did you mean "colour"?'],
  [async () => formatReport(undefined), "the report must be an object"],
  [async () => formatAudit(report), 'the report needs a "targets"'],
])("a wrong name or type is a ProbeError: %#", async (call, cause) => {
  const error = await call().catch((thrown) => thrown);
  expect([error instanceof ProbeError, error.message]).toEqual([true, expect.stringContaining(cause)]);
});

test("an option that is undefined is not given", async () => {
  expect((await probe(hook, { checks: "drain", sizes: [1000], expect: undefined })).ok).toBe(true);
});

test("the generated files are current", async () => {
  const { stderr, exitCode } = await execa("zx", ["scripts/generate.mjs", "--check"], {
    preferLocal: true,
    reject: false,
  });
  expect([stderr, exitCode]).toEqual(["", 0]);
});
