{ pkgs, hookproof }:
let
  inherit (hookproof) mkHook wrapHook;
in
{
  # Claude Code, Codex, Gemini CLI and Cursor each call it as `agent-state AGENT STATE`. It has no use for
  # the event, and with writeShellApplication it would never read it.
  agent-state = mkHook {
    name = "agent-state";
    runtimeInputs = [ pkgs.tmux ];
    text = ''
      [[ -n ''${TMUX_PANE-} ]] || exit 0
      case $1 in
        claude | codex | gemini | cursor) ;;
        *) echo "agent-state: unknown agent $1" >&2; exit 1 ;;
      esac
      tmux set-option -p -t "$TMUX_PANE" @agent-state "$1:$2" 2>/dev/null || true
    '';
    probe.args = [ "claude" "working" ];
  };

  # SessionStart: gives the agent's shell the project's environment. It reads nothing.
  direnv-load = mkHook {
    name = "direnv-load";
    runtimeInputs = [ pkgs.direnv ];
    text = ''
      [[ -n ''${CLAUDE_ENV_FILE-} && -f .envrc ]] || exit 0
      direnv export bash >>"$CLAUDE_ENV_FILE"
    '';
  };

  # Only inside Neovim's terminal: tells a plugin what the agent is about to do. The event's start will do.
  editor-status = mkHook {
    name = "editor-status";
    runtimeInputs = [ pkgs.coreutils ];
    hookStdin.cap = 10000;
    text = ''
      [[ -n ''${NVIM-} ]] || exit 0
      cat >"$NVIM.agent-status"
    '';
    probe.env.NVIM = "nvim.sock";
  };

  # Only inside VS Code's terminal: queues the event for an extension that previews edits.
  editor-preview = mkHook {
    name = "editor-preview";
    runtimeInputs = [ pkgs.coreutils ];
    hookStdin.cap = 100000;
    text = ''
      [[ ''${TERM_PROGRAM-} == vscode && -z ''${NO_AGENT_PREVIEW-} ]] || exit 0
      queue=''${XDG_STATE_HOME:-$HOME/.local/state}/agent-preview
      mkdir -p "$queue"
      cat >"$(mktemp "$queue/event.XXXXXX")"
    '';
    probe.envCases = [ "TERM_PROGRAM=vscode" ];
  };

  # PreToolUse: a guard. The build also requires that it denies this event at every size.
  no-force-push = mkHook {
    name = "no-force-push";
    runtimeInputs = [ pkgs.jq ];
    text = ''
      command=$(jq -r '.tool_input.command // ""')
      if [[ $command == *"git push"*"--force"* ]]; then
        echo "Force pushes are not allowed." >&2
        exit 2
      fi
    '';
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

  # PostToolUse: it reads the whole event by itself, so it goes without the prologue and keeps the proof.
  command-log = mkHook {
    name = "command-log";
    runtimeInputs = [ pkgs.coreutils pkgs.jq ];
    inheritPath = false;
    hookStdin = false;
    text = ''
      folder=''${XDG_STATE_HOME:-$HOME/.local/state}
      mkdir -p "$folder"
      jq -c '{ session_id, command: .tool_input.command }' >>"$folder/agent-commands.jsonl"
    '';
  };

  # git's pre-push. It stops at the first match, and the prologue takes the rest of the list.
  protect-main = mkHook {
    name = "protect-main";
    runtimeInputs = [ pkgs.gnugrep ];
    text = ''
      if grep -q '^(delete) [0-9a-f]* refs/heads/main '; then
        echo "Refusing to delete main on $1." >&2
        exit 1
      fi
    '';
    probe.args = [ "origin" "ssh://example.org/dotfiles.git" ];
  };

  # UserPromptSubmit, in Python. Its opt-out comes before it reads.
  secret-scan = wrapHook {
    name = "secret-scan";
    hook = ./secret-scan.py;
    runtimeInputs = [ pkgs.python3 ];
  };

  # Stop, in Node.
  turn-log = wrapHook {
    name = "turn-log";
    hook = ./turn-log.mjs;
    runtimeInputs = [ pkgs.nodejs ];
  };
}
