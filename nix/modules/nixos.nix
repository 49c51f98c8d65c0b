import ./system.nix (proofs: { extraDependencies = proofs; })
