{ pkgs, hookproof }:
{
  no-force-push = hookproof.mkHook {
    name = "no-force-push";
    runtimeInputs = [ pkgs.jq ];
    inheritPath = false;
    text = ''
      if [[ $(jq -r '.tool_input.command // ""') == *"git push"*"--force"* ]]; then
        echo "Force pushes are not allowed." >&2
        exit 2
      fi
    '';
    # The build requires that it denies this event, at every size.
    probe = {
      caller = "claude";
      event = "PreToolUse";
      payload = {
        tool_name = "Bash";
        tool_input.command = "git push --force origin main";
      };
      expect = "deny";
    };
  };
}
