{
  description = "A stand-in for nixpkgs, made of this machine's programs";

  inputs = {
    programs = {
      url = "path:/usr/bin";
      flake = false;
    };
    certificates = {
      url = "path:/etc/ssl/certs";
      flake = false;
    };
  };

  outputs =
    inputs:
    let
      lib = import ./lib.nix;
      machine = {
        folders = [ inputs.programs.outPath ];
        # The sandbox has /usr/lib.
        npm = "/usr/lib/node_modules/npm";
        certificates = inputs.certificates.outPath;
      };
    in
    {
      inherit lib;
      # Only the machine's own system can be built. The others are there to be evaluated.
      legacyPackages = lib.genAttrs [ "x86_64-linux" "aarch64-linux" "aarch64-darwin" ] (
        system: import ./. { inherit system machine; }
      );
    };
}
