{
  description = "Dotfiles with nine agent and git hooks, each proven to drain stdin";

  inputs = {
    nixpkgs.url = "github:NixOS/nixpkgs/nixpkgs-unstable";
    # In your own flake: "git+https://HOST/OWNER/hookproof", or the path of a clone.
    hookproof.url = "path:../..";
    hookproof.inputs.nixpkgs.follows = "nixpkgs";
  };

  outputs =
    { nixpkgs, hookproof, ... }:
    let
      hooks = nixpkgs.lib.genAttrs [ "x86_64-linux" "aarch64-linux" "aarch64-darwin" ] (
        system:
        let
          pkgs = nixpkgs.legacyPackages.${system};
        in
        import ./hooks.nix {
          inherit pkgs;
          hookproof = hookproof.lib.mkLib pkgs;
        }
      );
    in
    {
      packages = hooks;
      # A hook cannot be built without its proof, so the hooks are the checks.
      checks = hooks;
    };
}
