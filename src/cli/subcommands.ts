import type { Command } from "commander";

interface Subcommand {
  summary: string;
  /** Loaded only when asked for, so that one command never pays for another's packages. */
  load(): Promise<{ define(command: Command): void }>;
}

export const SUBCOMMANDS: ReadonlyMap<string, Subcommand> = new Map<string, Subcommand>([
  ["audit", { summary: "show which proofs are Nix build inputs", load: () => import("./audit.js") }],
  ["caller", { summary: "examine a program that runs hooks", load: () => import("./caller.js") }],
  ["explain", { summary: "print the page of a finding", load: () => import("./explain.js") }],
  [
    "init",
    { summary: "write a hookproof.json that pins what the hooks refuse", load: () => import("./init.js") },
  ],
  [
    "run",
    { summary: "send one action through the configs, and show what happens", load: () => import("./run.js") },
  ],
  ["scan", { summary: "prove every hook that the configs register", load: () => import("./scan.js") }],
  ["wrap", { summary: "write a wrapper that drains stdin for a hook", load: () => import("./wrap.js") }],
]);
