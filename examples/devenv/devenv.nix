# With `hookproof` among the inputs of devenv.yaml, `devenv test` proves the hooks in the settings that devenv writes.
# If git-hooks is on, devenv adds a hook that runs `prek` in your checkout: waive it with `match.command = "prek"`.
# If the repository holds its own configs, use `proveProject { src = ./.; path = config.packages; }`.
{ config, inputs, lib, pkgs, ... }:
let
  hookproof = inputs.hookproof.lib.mkLib pkgs;
  guard = hookproof.mkHook {
    name = "no-force-push";
    runtimeInputs = [ pkgs.jq ];
    text = ''[[ $(jq -r .tool_input.command) != *"git push --force"* ]] || { echo "No." >&2; exit 2; }'';
  };
  proven = hookproof.proveConfig {
    caller = "claude";
    settings = config.files."${config.devenv.root}/.claude/settings.json".json;
    path = config.packages;
    cases = [ { command = "git push --force"; expect = "deny"; } ];
  };
in
{
  claude.code.enable = true;
  claude.code.hooks.guard = { hookType = "PreToolUse"; matcher = "Bash"; command = lib.getExe guard; };
  enterTest = "cat ${proven.report}";
}
