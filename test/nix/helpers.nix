# What the tests' Nix expressions have in scope.
let
  pkgs = import ../host-pkgs { };
  hookproof = import ../../nix { inherit pkgs; };

  modules = import ./modules.nix pkgs;
  runWith =
    name: attributes: script:
    derivation (
      {
        inherit name;
        system = builtins.currentSystem;
        builder = pkgs.runtimeShell;
        args = [ "-euc" "${script}\ntrue" ];
        PATH = "${pkgs.coreutils}/bin";
      }
      // attributes
    );
in
hookproof
// {
  inherit pkgs runWith;
  inherit (pkgs.lib) getExe;

  # What a script prints in the sandbox.
  outputOf = name: script: runWith name { } "{\n${script}\n} >\"$out\"";

  # An executable file, as from writeScript.
  executable = name: text: runWith name { inherit text; } ''printf %s "$text" >"$out"; chmod +x "$out"'';

  # Claude Code's and Codex's layout, for command lines.
  onEvent = event: commands: {
    ${event} = [
      { hooks = map (command: { type = "command"; inherit command; }) commands; }
    ];
  };

  # A derivation with the `home.checks` of these home-manager options as its inputs.
  homeWith =
    name: options:
    runWith name { inherit ((modules.home options).home) checks; } ": >$out";

  inherit modules;
  modulesOn = system: import ./modules.nix (import ../host-pkgs { inherit system; });

  # An entry of `hooks` that keeps a proof short.
  quick = {
    checks = "drain";
    sizes = [ 1000 ];
  };

  # The library for a host whose programs the builder cannot run.
  cross = import ../../nix {
    pkgs = import ../host-pkgs { system = "riscv64-linux"; } // {
      buildPackages = pkgs;
      stdenv = pkgs.stdenv // {
        hostPlatform = (import ../host-pkgs { system = "riscv64-linux"; }).stdenv.hostPlatform;
      };
    };
  };
}
