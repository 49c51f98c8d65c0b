# What proofs.test.js audits. Nothing here is built.
helpers:
with helpers;
let
  hook = mkHook { name = "hook"; text = "exit 0"; };
  other = mkHook { name = "other"; text = "exit 0"; };
  waived = mkHook { name = "waived"; text = ""; probe.waive = "needs a GPU"; };
  check = hook.hookStdinCheck;
  raw = hook.unproven;
  hello = runWith "hello" { } "echo hello >$out";

  bound = proof: withProofs raw { hookStdinCheck = proof; };
  altered = drv: changes: derivation (drv.drvAttrs // changes);
  withComment =
    drv:
    let
      script = builtins.head drv.args;
      edited = builtins.toFile (baseNameOf script) "${builtins.readFile script}# A comment.\n";
    in
    altered drv { args = [ edited ] ++ builtins.tail drv.args; };
  using = name: inputs: runWith name { inherit inputs; } "touch $out";

  tool = runWith "tool" { } "mkdir $out";
  tested = tool // { passthru.tests = { help = using "help" tool; version = using "version" tool; }; };
  split = runWith "split" { outputs = [ "out" "bin" ]; } "";
  source = builtins.toFile "source.sh" "";
  chain = builtins.foldl' (below: index: using "link-${toString index}" below) raw (builtins.genList (n: n) 300);

  strict = mkBashBin { name = "strict"; text = "echo\necho"; inheritPath = false; };
  settingsOf = commands: { hooks.Stop = [ { hooks = map (command: { type = "command"; inherit command; }) commands; } ]; };
  configOf = more: commands: proveConfig ({ caller = "claude"; settings = settingsOf commands; } // more);
  config = configOf { } [ "cat # é \"\\ \t 😀" (getExe hook) ];
  otherConfig = configOf { } [ "exit 0" ];
  waivedConfig = configOf { waivers = [ { match.command = "true"; reason = "slow"; } ]; } [ "cat" "true" ];
  generated = text: proveConfig { caller = "claude"; settings = runWith "settings.json" { } text; };
in
{
  inherit strict config waivedConfig;
  inherit hook waived tested raw;
  promoted = promoteTests tested;
  guard = mkHook { name = "guard"; text = ""; probe = { caller = "claude"; event = "Stop"; ignore = [ "hang" ]; }; };

  # True proofs, in less usual shapes.
  wrapped = wrapHook { name = "wrapped"; hook = hello; };
  twice = withProofs hook { extra = using "extra" hook; };
  byPath = withProofs "${hook}" { };
  oneFile = withProofs "${raw}/bin/hook" { hookStdinCheck = check; };
  commented = withComment (bound (withComment check));
  ofSibling = bound (hookStdinCheck { inherit hook; });
  ofPackage = withProofs "${tool}/bin/tool" { hookStdinCheck = hookStdinCheck { hook = tool; }; };
  ofSource = withProofs source { hookStdinCheck = hookStdinCheck { hook = source; }; };
  ofSecondOutput = withProofs split { hookStdinCheck = hookStdinCheck { hook = "${split.bin}/bin/x"; }; };
  splitProof = withProofs tool { extra = (runWith "extra" { outputs = [ "out" "log" ]; inherit tool; } "").log; };
  structuredProof = withProofs tool { extra = runWith "extra" { __structuredAttrs = true; inherit tool; } ""; };
  farProof = withProofs raw { extra = chain; };

  # Only the name.
  plainString = altered hook { hookStdinCheck = "yes"; };
  noContext = altered hook {
    hookStdinCheck = builtins.unsafeDiscardStringContext check.outPath;
    stdinDrained = "";
  };
  noAttribute = derivation (removeAttrs hook.drvAttrs [ "hookStdinCheck" ]);
  unrelated = bound hello;
  unrelatedExtra = withProofs raw { extra = hello; };
  wrongKind = bound (hookCheck { hook = raw; });
  passthruOnly = raw // { hookStdinCheck = check; };

  # A real check of something else.
  otherHook = bound other.hookStdinCheck;
  otherFile = bound (hookStdinCheck { hook = "${raw}/bin/helper"; });
  outOfPackage = withProofs tool { hookStdinCheck = hookStdinCheck { hook = "${tool}/../x"; }; };
  otherBuild = promoteTests (runWith "tool" { } "changed" // { passthru.tests.extra = using "extra" tool; });

  # A marker that was inherited by something else.
  otherProgram = bound (altered check { builder = "${hello}/bin/true"; });
  fakeCheck = bound (runWith check.name { inherit (check) hookproof; inherit raw; } "touch $out");
  movedCheck = bound (altered check { hook = "${other.unproven}/bin/other"; inherit raw; });

  # Other files than the checked ones.
  fakeCopy = runWith "hook" { inherit (hook) hookproof hookStdinCheck; inherit raw; } "echo >$out";
  byHand = runWith "by-hand" { hookStdinCheck = check; } "";
  structuredByHand = runWith "by-hand" { __structuredAttrs = true; hookStdinCheck = check; } "";

  # The proofs that read a script.
  excluding = mkBashBin { name = "excluding"; text = ""; excludeShellChecks = [ "SC2086" ]; };
  otherScript = withProofs raw { inherit (strict) shellChecked; };
  swappedProof = withProofs strict.unproven { shellChecked = strict.commandsResolved; };
  anyUser = withProofs raw { shellChecked = using "shellcheck" raw; };

  # Configs.
  jsonConfig = proveConfig { caller = "claude"; settings = builtins.toFile "settings.json" (builtins.toJSON (settingsOf [ "cat" ])); };
  tomlConfig = proveConfig {
    caller = "codex";
    settings = builtins.toFile "config.toml" "[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = 'command'\ncommand = 'cat'";
  };
  gitConfig = proveConfig { caller = "git"; settings.pre-push = getExe hook; };
  generatedConfig = generated "one";
  otherGenerated = withProofs (generated "one").unproven (generated "two").proofs;
  halfConfig = withProofs config.unproven { inherit (config) Stop-1; };
  oneForAll = withProofs config.unproven { inherit (config) Stop-1; Stop-2 = config.Stop-1; };
  otherPart = withProofs otherConfig.unproven { inherit (config) Stop-1; };
  otherCaller = withProofs otherConfig.unproven (configOf { caller = "codex"; } [ "exit 0" ]).proofs;
  uncheckedConfig = withProofs (generated "one").unproven { };

  configHome = using "home" [ config ];
  waivedConfigHome = using "home" [ hook waivedConfig ];
  goodHome = using "home" [ (using "profile" [ hook other ]) (withProofs hook { extra = chain; }) ];
  badHome = using "home" [ other waived chain (withProofs other.unproven { }) ];
}
