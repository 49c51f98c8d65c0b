{
  description = "Dotfiles whose agent hooks are proven by the build";

  inputs = {
    nixpkgs.url = "github:NixOS/nixpkgs/nixpkgs-unstable";
    home-manager.url = "github:nix-community/home-manager";
    home-manager.inputs.nixpkgs.follows = "nixpkgs";
    # Set this to where you got the template: a git URL, or the path of a clone.
    hookproof.url = "git+file:///path/to/hookproof";
    hookproof.inputs.nixpkgs.follows = "nixpkgs";
  };

  outputs =
    {
      nixpkgs,
      home-manager,
      hookproof,
      ...
    }:
    let
      # Set these two, then run `home-manager switch --flake .`
      username = "me";
      system = "x86_64-linux";

      pkgs = nixpkgs.legacyPackages.${system};
      hooks = import ./hooks.nix {
        inherit pkgs;
        hookproof = hookproof.lib.mkLib pkgs;
      };
    in
    {
      # A hook cannot be built without its proofs, so `nix flake check` has only to build it.
      packages.${system} = hooks;
      checks.${system} = hooks;

      homeConfigurations.${username} = home-manager.lib.homeManagerConfiguration {
        inherit pkgs;
        extraSpecialArgs = { inherit hooks username; };
        modules = [
          hookproof.homeModules.default
          ./home.nix
        ];
      };
    };
}
