# nix-darwin has no `system.extraDependencies`.
import ./system.nix (proofs: {
  systemBuilderCommands = "echo ${toString proofs} >$out/hookproof-receipts";
})
