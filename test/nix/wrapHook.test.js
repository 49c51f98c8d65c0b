import { beforeAll, describe, expect, test } from "vitest";
import { buildEach, lacksNix, nixString, readStore } from "../helpers/nix.js";

const ON_TERMINAL = `import os, pty, subprocess, sys
print(subprocess.run(sys.argv[1:], stdin=pty.openpty()[1], timeout=60).returncode)`;
const UNDER_EXEC_FILE = `require("child_process").execFile(process.argv[1], (error, out) => console.log(error, out))`;

const REFUSED = {
  missing: [`"\${pkgs.jq}/bin/gone"`, "no such file"],
  "no-run-bit": [`outputOf "file" "echo '#!/bin/sh'"`, "no run bit"],
  crlf: [`executable "file" "#!/bin/sh\\r\\nexit 0\\r\\n"`, "carriage return"],
  bom: [`executable "file" "\uFEFF#!/bin/sh\\n"`, "byte order mark"],
  undeclared: [`executable "file" "#!/usr/bin/env python3\\n"`, "`python3` is in none of the declared"],
  "lost-interpreter": [`executable "file" "#!\${pkgs.jq}/bin/gone\\n"`, "not among its inputs"],
  "foreign-binary": [
    `runWith "file" { } "head -c 100 \${pkgs.jq}/bin/jq >$out; chmod +x $out"`,
    "does not take it as a program",
  ],
  folder: ["pkgs.coreutils", "is a folder"],
};

const CASES = `let
  wrap = name: hook: more: wrapHook ({ inherit name hook; probe.sizes = [ "300K" ]; } // more);
  python = executable "python" ''
    #!/usr/bin/env -S GREETING=hello python3 -u
    import os, sys
    print(os.environ["GREETING"], sys.argv[1:], len(sys.stdin.buffer.read(5)))
    sys.exit(3)
  '';
  deaf = executable "deaf" "#!/bin/bash\\necho ran\\n";
  impatient = wrap "impatient" deaf { hookStdin.idleSeconds = 0.5; };
  patient = wrap "patient" deaf { hookStdin.idleSeconds = null; };
  feed = hook: args: ''set +e; head -c 2000000 /dev/zero | \${getExe hook} \${args}; echo "''\${PIPESTATUS[*]}"'';
  guard = executable "guard" "#!/bin/bash\\n[[ -z $(cat) ]] || exit 2\\n";
  denies = { caller = "claude"; event = "PreToolUse"; expect = "deny"; };
  silent = hook: "\${getExe hook.unproven} <>fifo 2>/dev/null; echo $?";
  quick = more: { idleSeconds = 0.1; } // more;
in {
  silence = outputOf "silence" ''
    set +e; mkfifo fifo
    \${silent (wrap "proven" guard { hookStdin = quick { }; probe = denies; })}
    \${silent (wrap "opted-out" guard { hookStdin = quick { failClosed = false; }; probe = denies; })}
    \${silent (wrap "opted-in" guard { hookStdin = quick { failClosed = true; }; })}
    \${silent (wrap "plain" guard { hookStdin = quick { }; })}
    \${silent (mkHook { name = "hook"; text = "exit 0"; hookStdin = quick { }; probe = denies; })}
    \${silent (mkBashBin { name = "bin"; text = "exit 0"; hookStdin = quick { failClosed = true; }; })}
  '';
  hidden = outputOf "hidden" ''
    env 'BASH_FUNC_exec%%=() { :; }' 'BASH_FUNC_export%%=() { :; }' \\
      \${getExe (wrap "env" "\${pkgs.coreutils}/bin/printenv" { runtimeEnv.SET = "yes"; })} SET
  '';
  python = outputOf "python" (feed (wrap "pinned" python { runtimeInputs = [ pkgs.python3 ]; }) "'a b' ''");
  checkOnly = wrap "check-only" python { probe.path = [ pkgs.python3 ]; probe.sizes = [ 1000 ]; };
  binary = outputOf "binary" (feed (wrap "true" "\${pkgs.coreutils}/bin/true" { }) "");
  terminal = outputOf "terminal" ''\${getExe pkgs.python3} -c '\${${nixString(ON_TERMINAL)}}' \${getExe patient}'';
  execFile = outputOf "exec-file" ''\${getExe pkgs.nodejs} -e '\${${nixString(UNDER_EXEC_FILE)}}' \${getExe impatient}'';
  ${Object.entries(REFUSED)
    .map(([name, [hook]]) => `${name} = wrap "${name}" (${hook}) { };`)
    .join("\n")}
}`;

describe.skipIf(lacksNix)("wrapHook", () => {
  let built;
  beforeAll(async () => {
    built = await buildEach(CASES);
  });

  const outputOf = (name) => {
    expect(built[name].built, built[name].wholeLog).toBe(true);
    return readStore(built[name].path);
  };

  test("a script runs with its declared interpreter, and keeps its arguments and status", () => {
    expect(outputOf("python")).toBe("hello ['a b', ''] 5\n0 3\n");
  });

  test("failClosed is the default for a hook that is proven to deny", () => {
    expect(outputOf("silence")).toBe("2\n0\n2\n0\n2\n2\n");
  });

  test("exported functions named exec and export are not called", () => {
    expect(outputOf("hidden")).toBe("yes\n");
  });

  test("an interpreter in probe.path is not pinned", () => {
    expect(built.checkOnly.built, built.checkOnly.wholeLog).toBe(true);
    expect(readStore(`${built.checkOnly.path}/bin/check-only`)).not.toContain("-python3/bin");
  });

  test("a binary that never reads is drained for", () => {
    expect(outputOf("binary")).toBe("0 0\n");
  });

  test("it does not wait on a terminal", () => {
    expect(outputOf("terminal")).toBe("ran\n0\n");
  });

  test("it finishes under Node's execFile, which never closes stdin", () => {
    expect(outputOf("execFile")).toBe("null ran\n\n");
  });

  test.each(Object.keys(REFUSED))("a hook that cannot be executed fails the build: %s", (name) => {
    expect(built[name].built).toBe(false);
    expect(built[name].log).toContain(REFUSED[name][1]);
  });
});
