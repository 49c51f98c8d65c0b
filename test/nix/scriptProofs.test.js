import { beforeAll, describe, expect, test } from "vitest";
import { buildEach, lacksNix, readDerivation, readStore } from "../helpers/nix.js";

const CASES = `let
  script = name: text: more: mkBashBin ({ inherit name text; } // more);
  own = name: text: more: script name text ({ inheritPath = false; } // more);
  unquoted = "echo fine\\necho $1";
in rec {
  sloppy = script "sloppy" unquoted { runtimeEnv.TEXT = "two\\nlines and $x"; };
  excluded = script "excluded" unquoted { excludeShellChecks = [ "SC2086" ]; };
  flagged = script "flagged" unquoted { extraShellCheckFlags = [ "--severity=warning" ]; };
  excused = script "excused" unquoted { waive.shellChecked = "vendored"; };
  informed = script "informed" ''cd "$folder"; echo $folder'' { runtimeEnv.folder = "/"; };

  missing = own "missing" "echo first\\nevent=$(cat)\\njq . <<<\\"$event\\"" { runtimeInputs = [ pkgs.jq ]; };
  # The prologue's own \`cat\` does not put one on the hook's PATH.
  lacking = (mkHook { name = "lacking"; inheritPath = false; text = "cat"; }).commandsResolved;
  whole = own "whole" ''
    # shellcheck source=/dev/null
    source \${builtins.toFile "library.sh" "greet() { getent hosts; }"}
    greet | jq . && \${pkgs.coreutils}/bin/true && "$1" && /usr/bin/open x
  '' { runtimeInputs = [ pkgs.jq pkgs.glibc ]; allowedCommands = [ "/usr/bin/open" ]; };
  receipt = whole.commandsResolved;
  unproven = whole.unproven;
  outside = own "outside" "/bin/sh -c :\\n\${pkgs.jq}/bin/gone" { };
}`;

describe.skipIf(lacksNix)("the proofs that read a script", () => {
  let built;
  beforeAll(async () => {
    built = await buildEach(CASES);
  });
  const markerOf = (name) => JSON.parse(readDerivation(built[name].drvPath).env.hookproof);

  test("ShellCheck stops the build, at the line of the user's text", () => {
    expect(built.sloppy.built).toBe(false);
    expect(built.sloppy.log).toMatch(/In text line 2:.*SC2086/s);
    expect(built.sloppy.log).not.toContain("SC2016");
  });

  test.each(["excluded", "flagged", "excused", "informed"])(
    "ShellCheck lets the script through: %s",
    (name) => {
      expect(built[name].built, built[name].wholeLog).toBe(true);
    },
  );

  test("a waiver is recorded", () => {
    expect(markerOf("excused")).toMatchObject({ proofs: [], waived: { shellChecked: "vendored" } });
  });

  test("a missing cat fails the build, with its line", () => {
    expect(built.missing.built).toBe(false);
    expect(built.missing.log).toContain("text:2: `cat` is not");
    expect(built.missing.log).not.toContain("`jq`");
    expect(built.lacking.log).toContain("text:1: `cat` is not");
  });

  test("a path must be a program in the store", () => {
    expect(built.outside.built).toBe(false);
    expect(built.outside.log).toMatch(/text:1: `\/bin\/sh` is outside.*text:2: `\S+gone` does not exist/s);
  });

  test("the receipt says what was resolved, and what could not be", () => {
    expect(built.whole.built, built.whole.wholeLog).toBe(true);
    expect(JSON.parse(readStore(built.receipt.path))).toMatchObject({
      commands: { getent: expect.stringMatching(/-glibc-bin\/bin\/getent$/) },
      allowed: ["/usr/bin/open"],
      unchecked: [{ line: 3, word: '"$1"' }],
    });
  });

  test("both are build inputs, and read the file that ships", () => {
    expect(markerOf("whole").proofs).toEqual(["commandsResolved", "shellChecked"]);
    expect(readDerivation(built.whole.drvPath).inputDrvs).toContain(built.receipt.drvPath);
    expect(markerOf("receipt")).toMatchObject({ role: "proof", hook: `${built.unproven.path}/bin/whole` });
  });
});
