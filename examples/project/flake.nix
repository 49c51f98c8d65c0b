{
  description = "A repository whose own agent hooks are one flake check";

  inputs = {
    nixpkgs.url = "github:NixOS/nixpkgs/nixpkgs-unstable";
    # Set this to where you got hookproof: a git URL, or the path of a clone.
    hookproof.url = "git+file:///path/to/hookproof";
    hookproof.inputs.nixpkgs.follows = "nixpkgs";
  };

  outputs =
    { self, nixpkgs, hookproof }:
    {
      checks = nixpkgs.lib.genAttrs [ "x86_64-linux" "aarch64-linux" "aarch64-darwin" ] (
        system:
        let
          pkgs = nixpkgs.legacyPackages.${system};
        in
        {
          hooks = (hookproof.lib.mkLib pkgs).proveProject {
            src = self;
            path = [ pkgs.jq ];
          };
        }
      );
    };
}
