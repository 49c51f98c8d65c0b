import { beforeAll, describe, expect, test } from "vitest";
import { buildEach, lacksNix, readDerivation, readStore } from "../helpers/nix.js";

describe.skipIf(lacksNix)("hookStdinCheck", () => {
  let built;
  beforeAll(async () => {
    built = await buildEach(`let
      python = executable "reader.py" "#!/usr/bin/env python3\\nimport sys\\nsys.stdin.buffer.read()\\n";
      capped = executable "capped.sh" "#!/bin/bash\\nhead -c $1 >/dev/null\\n";
      onlyProgram = removeAttrs (mkBashBin { name = "only-program"; text = "cat >/dev/null"; }) [ "meta" ];
    in {
      declared = hookStdinCheck { name = "declared"; hook = python; path = [ pkgs.python3 ]; sizes = [ "300K" ]; };
      undeclared = hookStdinCheck { name = "undeclared"; hook = python; };
      underCap = hookStdinCheck { name = "under-cap"; hook = capped; args = [ 5000 ]; sizes = [ 4000 ]; timeout = 30.5; };
      overCap = hookStdinCheck { name = "over-cap"; hook = capped; args = [ 5000 ]; sizes = [ 6000 ]; };
      folder = hookStdinCheck { hook = onlyProgram; sizes = [ "1K" ]; };
    }`);
  });

  test("a script runs with the declared interpreter, which the receipt records", () => {
    expect(built.declared.built, built.declared.wholeLog).toBe(true);
    expect(readStore(built.declared.path)).toMatch(/-python3\/bin\/python3/);
  });

  test("with no such interpreter it cannot start", () => {
    expect(built.undeclared.built).toBe(false);
    expect(built.undeclared.log).toContain("cannot-start");
  });

  test("arguments and sizes reach the probe", () => {
    expect(built.underCap.built, built.underCap.wholeLog).toBe(true);
    expect(built.overCap.built).toBe(false);
    expect(built.overCap.log).toContain("unread-stdin");
  });

  test("a package with no main program stands for its only one", () => {
    expect(readStore(built.folder.path)).toContain("/bin/only-program");
  });
});

describe.skipIf(lacksNix)("hookCheck", () => {
  let built;
  beforeAll(async () => {
    built = await buildEach(`let
      event = { hook_event_name = "PreToolUse"; tool_name = "Bash"; tool_input.command = "git push --force origin main"; };
      guard = name: test: payload: mkHook {
        inherit name;
        runtimeInputs = [ pkgs.jq ];
        text = "command=$(jq -r .tool_input.command); if \${test}; then echo 'no force pushes' >&2; exit 2; fi";
        probe = { caller = "claude"; event = "PreToolUse"; expect = "deny"; inherit payload; };
      };
      grepQuiet = ''echo "$command" | grep -q "git push --force"'';
    in rec {
      sound = guard "sound" ''[[ $command == *"git push --force"* ]]'' event;
      soundContract = sound.hookCheck;
      soundDrain = sound.hookStdinCheck;
      leaky = guard "leaky" grepQuiet (builtins.toFile "deny.json" (builtins.toJSON event));
      leakyDrain = leaky.hookStdinCheck;
      matched = hookCheck {
        name = "matched";
        hook = executable "on-write" ''
          #!/bin/bash
          [[ $(cat) != *'"tool_name":"Write"'* ]] || { echo no >&2; exit 2; }
        '';
        caller = "claude";
        matcher = "Write";
        expect = "deny";
        sizes = [ 2000 ];
      };
      ignored = hookCheck {
        name = "ignored";
        hook = executable "deaf" "#!/bin/sh\\n";
        sizes = [ "300K" ];
        ignore = [ "unread-stdin" ];
      };
    }`);
  });

  test("a sound guard builds, with both checks as inputs", () => {
    expect(built.sound.built, built.sound.wholeLog).toBe(true);
    expect(readDerivation(built.sound.drvPath).inputDrvs).toEqual(
      expect.arrayContaining([built.soundContract.drvPath, built.soundDrain.drvPath]),
    );
  });

  test("a guard that drains, but lets a long command through, is refused", () => {
    expect(built.leakyDrain.built).toBe(true);
    expect(built.leaky.built).toBe(false);
    expect(built.leaky.log).toContain("wrong-decision");
  });

  test("the event fits the matcher", () => {
    expect(built.matched.built, built.matched.wholeLog).toBe(true);
  });

  test("an ignored finding stays in the receipt and in the marker", () => {
    expect(built.ignored.built, built.ignored.wholeLog).toBe(true);
    expect(readStore(built.ignored.path)).toContain("unread-stdin");
    expect(JSON.parse(readDerivation(built.ignored.drvPath).env.hookproof).ignored).toEqual(["unread-stdin"]);
  });
});

describe.skipIf(lacksNix)("hookCheck and proveConfig", () => {
  let built;
  beforeAll(async () => {
    built = await buildEach(`let
      push = executable "pre-push" "#!/usr/bin/env bash\\nset -u\\ncat >/dev/null\\n[ $1 = origin ]\\n";
      ofPush = expect: hookCheck { name = "push-\${expect}"; hook = push; caller = "git"; inherit expect; sizes = [ 1000 ]; };
      stuck = executable "stuck" "#!/bin/sh\\ncat >/dev/null\\nsleep 30\\n";
      gated = executable "gated" "#!/bin/sh\\nif [ \\"$PANE\\" = 1 ]; then head -c 9; else cat; fi >/dev/null\\n";
    in {
      allowed = ofPush "allow";
      denied = ofPush "deny";
      unjudged = hookCheck { name = "unjudged"; hook = stuck; caller = "claude"; expect = "deny"; ignore = [ "hang" ]; timeout = 1; };
      config = proveConfig {
        caller = "claude";
        settings.hooks = onEvent "PreToolUse" [ "\${stuck}" ];
        hooks = [ { deny = [ { tool_input.command = "x"; } ]; timeout = 1; } ];
        waivers = [ { code = "hang"; reason = "known"; } ];
      };
      gated = hookStdinCheck { name = "gated"; hook = gated; sizes = [ 1000 ]; };
    }`);
  });

  test("a git hook whose interpreter was found gets git's arguments", () => {
    expect([built.allowed.built, built.denied.built], built.allowed.wholeLog).toEqual([true, false]);
  });

  test("an expected decision that was never seen fails the build", () => {
    expect([built.unjudged.built, built.config.built]).toEqual([false, false]);
    expect(built.unjudged.log).toContain("it must deny this event");
    expect(built.config.wholeLog).toMatch(/claude-PreToolUse-stuck-check> .*it must deny this event/);
  });

  test("Nix's sandbox is one in which any guess may be tried", () => {
    expect(built.gated.log).toContain("With PANE=1");
  });
});
