// Released names must keep working. Add to these lists freely; take nothing out of them.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { evaluate, evaluationError, lacksNix, nixPath, source } from "../helpers/nix.js";

const SHARED = "hookStdin inheritPath meta name passthru probe runtimeEnv runtimeInputs";
const SCRIPT = `${SHARED} allowedCommands bashOptions checkPhase derivationArgs excludeShellChecks extraShellCheckFlags text waive`;
const DRAIN = "args env envCases path sizes standIns timeout";
const CONTRACT = `${DRAIN} caller event expect failOn ignore matcher payload platforms`;

const hook = (more) => `mkHook { name = "x"; text = ""; ${more} }`;
const config = (more) =>
  `proveConfig { caller = "claude"; settings.hooks = onEvent "Stop" [ "x" ]; ${more} }`;

const ARGUMENTS = [
  ["mkBashBin { _ = 0; }", SCRIPT],
  ["mkHook { _ = 0; }", SCRIPT],
  ["wrapHook { _ = 0; }", `${SHARED} hook`],
  ["hookStdinCheck { _ = 0; }", `${DRAIN} hook name`],
  ["hookCheck { _ = 0; }", `${CONTRACT} hook name`],
  [hook("probe._ = 0;"), `${CONTRACT} waive`],
  [hook("hookStdin._ = 0;"), "cap failClosed idleSeconds"],
  [hook("waive._ = 0;"), "commandsResolved shellChecked"],
  [
    "proveConfig { _ = 0; }",
    "agent caller cases env failOn homeDirectory homeFiles hooks name path pins platforms project settings standIns waivers",
  ],
  ["proveProject { _ = 0; }", "agent cases env failOn include name path platforms src standIns"],
  ["wrapConfig { _ = 0; }", "caller settings"],
  [config("homeFiles.x._ = 0;"), "executable recursive source"],
  [
    config("hooks = [ { _ = 0; } ];"),
    "allow allowedCommands ask checks deny env envCases failOn match path payload platforms sizes timeout",
  ],
  [config("waivers = [ { _ = 0; } ];"), "code match reason"],
  [config("hooks = [ { match._ = 0; } ];"), "caller command config event matcher"],
];

const undocumented = (names, page) => {
  const text = readFileSync(page, "utf8");
  return names.filter((name) => !new RegExp(`\`(?:[\\w.]+\\.)?${name}[\`.]`).test(text));
};

describe.skipIf(lacksNix)("the public Nix surface, and its reference", () => {
  test.each(ARGUMENTS)("%s", async (expression, names) => {
    const [, taken] = /It takes: ([\w, ]+)\./.exec(await evaluationError(`(${expression}).drvPath`));
    expect(taken.split(", ")).toEqual(names.split(" ").sort());
    expect(undocumented(names.split(" "), "docs/nix.md")).toEqual([]);
  });

  test("functions, flake outputs and module options", async () => {
    const { library, flake, options } = await evaluate(`let
      outputs = (import ${nixPath(`${source}/flake.nix`)}).outputs { self = outputs; nixpkgs = null; };
      lib = { mkOption = _: null; mkEnableOption = _: null; };
    in builtins.mapAttrs (_: builtins.attrNames) {
      library = outputs.lib.mkLib pkgs;
      flake = outputs;
      options = (import outputs.homeManagerModules.default { inherit lib pkgs; config = null; }).options.programs.hookproof;
    }`);
    expect([library, flake, options].map((names) => names.join(" "))).toEqual([
      "hookCheck hookStdinCheck mkBashBin mkHook probe promoteNamedTests promoteTests proveConfig proveProject withProofs wrapConfig wrapHook",
      "apps checks darwinModules devShells flakeModules homeManagerModules homeModules lib nixosModules overlays packages templates",
      "cases configs enable failOn homeFiles hooks keepApproved path pins platforms real report standIns waivers warnWithoutSandbox",
    ]);
    expect(undocumented([...library, ...flake], "docs/nix.md")).toEqual([]);
    expect(undocumented(options, "docs/nix.md")).toEqual([]);
  });
});
