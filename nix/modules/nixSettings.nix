# nix-darwin throws at a look into `nix.settings` where something else manages Nix, as Determinate's installer does.
config: { nix.settings = if config.nix.enable or true then config.nix.settings or { } else { }; }
