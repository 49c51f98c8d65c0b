import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { copyOfSource, evaluate, evaluationError, lacksNix, readDerivation } from "../helpers/nix.js";

const hook = (more) => `mkHook { name = "x"; text = ""; ${more} }`;
const config = (more) =>
  `proveConfig { caller = "claude"; settings.hooks = onEvent "Stop" [ "x" ]; ${more} }`;
const file = `(builtins.toFile "file" "")`;
const proof = (name) => `(derivation { name = "${name}"; system = "s"; builder = "b"; })`;

describe.skipIf(lacksNix)("a wrong argument is named", () => {
  test.each([
    [hook(`buildPhase = "";`), "mkHook: unknown argument `buildPhase`"],
    [`mkBashBin { name = "x"; }`, "mkBashBin: `text` is required"],
    [`mkHook { name = "a/b"; text = ""; }`, '`name` must be a file name with no slash, not "a/b"'],
    [hook("runtimeInputs = ./.;"), "`runtimeInputs` must be a list of packages"],
    [hook(`runtimeEnv."a;b" = "";`), "`runtimeEnv` must be"],
    [hook(`bashOptions = [ "errexit; id" ];`), "`bashOptions` must be"],
    [hook(`hookStdin = "yes";`), "`hookStdin` must be"],
    [hook("hookStdin.cap = -1;"), "hookStdin: `cap` must be"],
    [hook("hookStdin.idleSeconds = 0;"), "`idleSeconds` must be"],
    [hook("hookStdin.limit = 1;"), "hookStdin: unknown argument `limit`"],
    [hook("probe.size = 1;"), "probe: unknown argument `size`"],
    [hook(`probe.expect = "deny";`), "`probe.expect` has no effect without `probe.caller`"],
    [hook(`probe.waive = " ";`), "`waive` must be"],
    [`mkBashBin { name = "x"; text = ""; probe.args = [ ]; }`, "`probe` has no effect"],
    [`wrapHook { name = "x"; hook = "/home/me/hook"; }`, "wrapHook: `hook` must be a package"],
    [`hookStdinCheck { hook = ${file}; ignore = [ "hang" ]; }`, "unknown argument `ignore`"],
    [`hookCheck { hook = ${file}; expect = "block"; }`, "hookCheck: `expect` must be"],
    [`hookCheck { hook = ${file}; caller = "pi"; }`, "`caller` must be null or one of claude"],
    [hook(`probe = { caller = "git"; ignore = [ "hung" ]; };`), "`ignore` must be a list, each item one of"],
    [config(`waivers = [ { code = "hung"; reason = "r"; } ];`), "waivers: `code` must be null or one of"],
    [`withProofs ${file} { fake = "yes"; }`, "the proof `fake` must be a derivation"],
    [`withProofs ${file} { builder = ${proof("a")}; }`, "`builder` cannot name a proof"],
    [`withProofs ${file} { out = ${proof("a")}; }`, "`out` cannot name a proof"],
    [`withProofs ${file} ${proof("a")}`, "must name each proof"],
    [
      `withProofs (withProofs ${file} { p = ${proof("a")}; }) { p = ${proof("b")}; }`,
      "another proof called `p`",
    ],
    [hook(`allowedCommands = [ "x" ];`), "`allowedCommands` has no effect"],
    [hook(`waive.stdinDrained = "no";`), "waive: unknown argument `stdinDrained`"],
    [`promoteTests ${proof("a")}`, "a has no passthru.tests"],
    [`promoteTests (${proof("a")} // { passthru.tests.x = "true"; })`, "`x` of a is not a derivation"],
    [`promoteNamedTests [ "y" ] (${proof("a")} // { passthru.tests.x = ${proof("b")}; })`, "has no test `y`"],
    [`proveConfig { caller = "pi"; settings = { }; }`, "`caller` must be one of claude"],
    [config(`homeFiles."../x" = ${file};`), "`homeFiles` must be"],
    [config(`hooks = [ { expect = "deny"; } ];`), "hooks: unknown argument `expect`"],
    [config(`waivers = [ { match.command = "x"; } ];`), "waivers: `reason` is required"],
    [config(`waivers = [ { match.command = ""; reason = "r"; } ];`), "match: `command` must be"],
    [`cross.${config("")}`, "cannot run programs for riscv64-linux"],
    [`(withProofs ${file} { }).override { }`, "Override first, then prove"],
    [`(withProofs ${file} { }).overrideAttrs (_: { name = "other"; })`, "Override first, then prove"],
  ])("%s", async (expression, message) => {
    expect(await evaluationError(`(${expression}).drvPath`)).toContain(message);
  });
});

describe.skipIf(lacksNix)("the schema of options", () => {
  test("gives Nix its choices and types", async () => {
    const project = copyOfSource();
    const path = join(project, "nix/internal/options.generated.json");
    const options = JSON.parse(readFileSync(path, "utf8"));
    options.probe.expect.enum.push("ponder");
    options.probe.matcher = { type: "array", items: { type: "string" }, flag: "--tool" };
    writeFileSync(path, JSON.stringify(options));
    const check = `hookCheck { hook = ${file}; expect = "ponder"; matcher = [ "a" "-b" ]; }`;
    expect(JSON.parse(await evaluate(`(${check}).job`, project)).options).toMatchObject({
      checks: "all",
      expect: "ponder",
      matcher: ["a", "-b"],
    });
  });
});

describe.skipIf(lacksNix)("where the builder cannot run the hook", () => {
  test("the proof fails, and says how to waive it", async () => {
    const error = await evaluationError(`(cross.${hook("")}).drvPath`);
    expect(error).toContain("cannot run programs for riscv64-linux");
    expect(error).toContain("probe.waive");
  });

  test("a waiver takes its place, and its reason is in the .drv file", async () => {
    const { env } = readDerivation(await evaluate(`(cross.${hook(`probe.waive = "cross build";`)}).drvPath`));
    expect(env).not.toHaveProperty("hookStdinCheck");
    expect(JSON.parse(env.hookproof)).toMatchObject({
      proofs: ["shellChecked"],
      waived: { hookStdinCheck: "cross build", stdinDrained: "cross build" },
    });
  });
});

describe.skipIf(lacksNix)("the probe package", () => {
  test("changes with the source, and not with the docs or tests", async () => {
    const project = copyOfSource();
    const before = await evaluate("probe.drvPath");
    for (const path of ["README.md", "test/new.test.js"]) writeFileSync(join(project, path), "new");
    expect(await evaluate("probe.drvPath", project)).toBe(before);
    writeFileSync(join(project, "src/new.ts"), "new");
    expect(await evaluate("probe.drvPath", project)).not.toBe(before);
  });
});
