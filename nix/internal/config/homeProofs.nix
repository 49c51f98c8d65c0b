# The proofs of a home-manager configuration.
{
  homeConfigs,
  moduleProofs,
  strings,
}:
config: osConfig:
let
  module = moduleProofs config.programs.hookproof;
  home = homeConfigs config module.isWaived;
  # It changes with every session variable, and holds no program.
  isProgram = package: !strings.hasPrefix "hm-session-vars" (package.name or "");
  inherit (config.programs.hookproof) real;
in
if real && home.agents == [ ] then
  throw "hookproof: programs.hookproof.real needs the `package` of an agent that is enabled under `programs`, and there is none."
else module.prove {
  agents = if real then home.agents else [ ];
  inherit (home) configs env files places searched variables;
  inherit (config.home) homeDirectory;
  folders = builtins.filter (folder: builtins.match "[/~$].*" folder != null) config.home.sessionPath;
  packages = builtins.filter isProgram config.home.packages;
  isSandboxed = builtins.any (one: one.nix.settings.sandbox or false != false) [ config osConfig ];
}
