{
  hooks,
  lib,
  pkgs,
  username,
  ...
}:
{
  home = {
    inherit username;
    homeDirectory = "${if pkgs.stdenv.hostPlatform.isDarwin then "/Users" else "/home"}/${username}";
    stateVersion = "26.05";
  };

  # From here on, `home-manager switch` refuses a broken hook.
  programs.hookproof.enable = true;

  programs.claude-code = {
    enable = true;
    # Without this line, nixpkgs' Claude Code is installed too, which needs `allowUnfree`.
    package = null;
    settings.hooks.PreToolUse = [
      {
        matcher = "Bash";
        hooks = [
          {
            type = "command";
            command = lib.getExe hooks.no-force-push;
          }
        ];
      }
    ];
  };
}
