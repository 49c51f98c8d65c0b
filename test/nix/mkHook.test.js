import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import {
  buildEach,
  closureOf,
  copyOfSource,
  evaluate,
  lacksNix,
  nixString,
  onDisk,
  readDerivation,
  readStore,
} from "../helpers/nix.js";

const HOSTILE = `it's "a" $(exit 9) \`exit 9\` \${x} \\n -é 日本 @cap@\nsecond line\n`;

const CASES = `let hostile = ${nixString(HOSTILE)}; in rec {
  sound = mkHook { name = "sound"; text = "exit 0"; };
  receipt = sound.hookStdinCheck;
  unproven = sound.unproven;
  writers = outputOf "writers" ''
    for size in 200000 2000000; do head -c $size /dev/zero | \${getExe sound}; echo "$size ''\${PIPESTATUS[*]}"; done
  '';
  sandbox = outputOf "sandbox" "echo /bin/* /usr/bin*";

  bare = mkHook { name = "bare"; text = "exit 0"; hookStdin = false; };
  gated = mkHook { name = "gated"; hookStdin = false; text = ''[[ -z ''\${QUIET-} ]] || exit 0; cat >/dev/null''; };
  typo = mkHook { name = "typo"; text = "if true; then"; };

  onlyTested = mkBashBin {
    name = "only-tested";
    text = "exit 0";
    passthru.tests.drains = hookStdinCheck { name = "its-test"; hook = onlyTested; };
  };
  itsTest = onlyTested.tests.drains;

  optedIn = mkBashBin { name = "opted-in"; hookStdin.cap = 10; text = "wc -c; : \${placeholder "out"}"; };
  optedInUnproven = optedIn.unproven;
  capped = outputOf "capped" "head -c 300000 /dev/zero | \${getExe optedIn}";

  quoting = mkHook {
    name = "it's $(a) é";
    runtimeEnv = { BAKED = hostile; LIST = [ "a b" hostile ]; };
    hookStdin = false;
    # It drains only if each text arrived whole.
    text = ''[[ $# == 2 && $1 == "$BAKED" && -z $2 && $GIVEN == "$BAKED" && ''\${LIST[1]} == "$BAKED" ]] && cat >/dev/null'';
    probe = { args = [ hostile "" ]; env.GIVEN = hostile; sizes = [ "300K" ]; };
  };

  shell = let
    run = options: getExe (mkBashBin ({ name = "run"; } // options));
    path = ''echo "$PATH"'';
  in outputOf "shell" ''
    \${run { runtimeEnv.TEXT = hostile; text = "printenv TEXT"; }}
    PATH=/given \${run { runtimeInputs = [ pkgs.glibc ]; text = path; }}
    PATH=/given \${run { runtimeInputs = [ pkgs.glibc ]; inheritPath = false; text = path; }}
    PATH=/given \${run { inheritPath = false; text = path; }}
    \${run { text = "false; echo went on"; }} || echo stopped
    \${run { bashOptions = [ ]; text = "false; echo went on"; }}
  '';
  glibcBin = pkgs.glibc.bin;
}`;

describe.skipIf(lacksNix)("mkHook and mkBashBin", () => {
  let built;
  beforeAll(async () => {
    built = await buildEach(CASES);
  });

  test("builds run in a sandbox with no /usr/bin", () => {
    expect(readStore(built.sandbox.path)).toBe("/bin/sh /usr/bin*\n");
  });

  test("a hook that only exits builds, and takes 200K and 2M", () => {
    expect(built.sound.built, built.sound.wholeLog).toBe(true);
    expect(readStore(built.writers.path)).toBe("200000 0 0\n2000000 0 0\n");
  });

  test("the check's output is the probe's report", () => {
    const { ok, hooks } = JSON.parse(readStore(built.receipt.path));
    expect(ok).toBe(true);
    expect(hooks[0].trials).toContainEqual(
      expect.objectContaining({ bytes: 2_000_000, writerStatus: 0, unreadBytes: 0 }),
    );
  });

  test("without the prologue Nix refuses the same hook", () => {
    expect(built.bare.built).toBe(false);
    // A plain `nix build` shows only the end of the log.
    expect(built.bare.log.split("\n").slice(-10).join("\n")).toContain("writer exited 141");
  });

  test("without the prologue a gate in the source is tried", () => {
    expect(built.gated.built).toBe(false);
    expect(built.gated.log).toContain("QUIET=");
  });

  test("a sabotaged prologue is refused in the same way", async () => {
    const project = copyOfSource();
    const prologue = join(project, "shell/prologue.sh");
    writeFileSync(prologue, `if false; then\n${readFileSync(prologue, "utf8")}\nfi\n`);
    const { sound } = await buildEach(`{ sound = mkHook { name = "sound"; text = "exit 0"; }; }`, project);
    expect(sound.built).toBe(false);
    expect(sound.log).toContain("writer exited 141");
  });

  test("a syntax error fails the build", () => {
    expect(built.typo.built).toBe(false);
    expect(built.typo.log).toContain("text: line 2: syntax error");
  });

  test("the check is a build input, under both names", () => {
    const { inputDrvs, env } = readDerivation(built.sound.drvPath);
    expect(inputDrvs).toContain(built.receipt.drvPath);
    expect([env.hookStdinCheck, env.stdinDrained]).toEqual([built.receipt.path, built.receipt.path]);
  });

  test("the same check in passthru.tests is no input, and the broken hook builds", () => {
    expect(built.itsTest.log).toContain("writer exited 141");
    expect(built.itsTest.built).toBe(false);
    expect(readDerivation(built.onlyTested.drvPath).inputDrvs).not.toContain(built.itsTest.drvPath);
    expect(built.onlyTested.built).toBe(true);
  });

  test("the .drv files alone lead from the shipped hook to the file that was probed", () => {
    const marker = (name) => JSON.parse(readDerivation(built[name].drvPath).env.hookproof);
    expect(marker("sound")).toEqual({
      version: 1,
      role: "proven",
      copyOf: { out: built.unproven.path },
      proofs: ["hookStdinCheck", "shellChecked", "stdinDrained"],
      waived: {},
    });
    expect(marker("unproven")).toEqual({ version: 1, role: "hook", program: "bin/sound", prologue: true });
    expect(marker("receipt")).toMatchObject({
      role: "check",
      checks: "drain",
      hook: `${built.unproven.path}/bin/sound`,
    });
  });

  test("the shipped bytes are the probed bytes, even where a script names its own output", () => {
    const bytes = (name, program) => readFileSync(onDisk(`${built[name].path}/bin/${program}`));
    expect(readStore(built.receipt.path)).toContain(`${built.unproven.path}/bin/sound`);
    expect(bytes("sound", "sound")).toEqual(bytes("unproven", "sound"));
    expect(bytes("optedIn", "opted-in")).toEqual(bytes("optedInUnproven", "opted-in"));
    expect(String(bytes("optedIn", "opted-in"))).toContain(built.optedInUnproven.path);
  });

  test("the closure is the hook, bash and coreutils", async () => {
    const names = (await closureOf(built.sound.path)).map((path) => path.replace(/^[^-]+-/, ""));
    expect(names.sort()).toEqual(["bash", "coreutils", "sound"]);
  });

  test("hookStdin on mkBashBin brings the proof, and its cap reaches the prologue", () => {
    expect(readDerivation(built.optedIn.drvPath).env).toHaveProperty("hookStdinCheck");
    expect(readStore(built.capped.path)).toBe("10\n");
  });

  test("hostile text in a name, arguments and variables stays text", () => {
    expect(built.quoting.built, built.quoting.wholeLog).toBe(true);
  });

  test("variables, PATH and shell options work as in writeShellApplication", () => {
    const tools = `${built.glibcBin.path}/bin`;
    expect(readStore(built.shell.path)).toBe(
      `${HOSTILE}\n${tools}:/given\n${tools}\n/no-such-path\nstopped\nwent on\n`,
    );
  });

  test("meta and passthru are kept, and the main program is named", async () => {
    const kept = await evaluate(`map (make:
      let hook = make { name = "x"; meta.description = "d"; passthru.extra = 1; };
      in [ hook.name hook.meta hook.extra hook.passthru ]
    ) [
      (more: mkBashBin (more // { text = ""; excludeShellChecks = [ "SC2016" ]; extraShellCheckFlags = [ "-x" ]; }))
      (more: mkHook (more // { text = ""; }))
      (more: wrapHook (more // { hook = pkgs.jq; }))
    ]`);
    expect(kept).toEqual(Array(3).fill(["x", { mainProgram: "x", description: "d" }, 1, { extra: 1 }]));
  });
});
