// Advice names only what the user has at hand: the flags of this command, or Nix's arguments.

/** How the user has called hookproof. The library's options go by the names of its command. */
export type Front = "probe" | "scan" | "nix";

export const ADVICE = {
  timeout: { probe: "--timeout", scan: "--timeout", nix: "`timeout`" },
  event: { probe: "--event", scan: "the event", nix: "`event`" },
  envCase: { probe: "--env-case NAME=VALUE", scan: '"envCases" in hookproof.json', nix: "`envCases`" },
  waiver: { probe: "--ignore", scan: 'an entry of "waivers" in hookproof.json', nix: "a waiver" },
  sandbox: { probe: "a sandbox, or --explore", scan: "a sandbox, or --explore", nix: "Nix's sandbox" },
  wrapper: { probe: "`probe wrap HOOK -o FILE`", scan: "`probe wrap HOOK -o FILE`", nix: "wrapHook" },
  surroundings: {
    probe:
      " The hook ran in a scratch folder with a scratch HOME; --cwd, --real-home and --real-env give it yours.",
    scan: " The hook ran with a scratch HOME, and without your variables.",
    nix: " A build has only the packages in `path`, and a scratch HOME.",
  },
  settle: {
    probe: "give --payload an event with --expect deny, or with --expect allow if it only warns",
    scan: 'add a case that expects "deny", or "allow" if it only warns, or waive "not-proven"',
    nix: 'add one of `cases` that expects "deny", or "allow" if it only warns (on a hook, `probe.payload` with `probe.expect`)',
  },
  look: {
    probe: "",
    scan: " `probe run --verbose` shows the event that the hook gets.",
    nix: "",
  },
} satisfies Record<string, Record<Front, string>>;

export function adviceOn(topic: keyof typeof ADVICE, { front }: { front: Front }): string {
  return ADVICE[topic][front];
}
