import type { Derivation } from "../drv/derivation.js";
import { isRecord, parseJson, recordsOf } from "../drv/marker.js";
import { nameOf } from "../drv/paths.js";
import type { Store } from "../nix/store.js";
import { builderFault, type Faulty, scriptFault } from "./genuine.js";

export type CheckKind = "drain" | "all" | "shellcheck" | "commands" | "config" | "registered";

/** One of the library's own proofs, as its builder will run it. */
export interface Check {
  kind: CheckKind;
  /** The file, or the package holding it, that is checked. Empty for a `registered` check. */
  hook: string;
  /** For a `registered` check: a config that holds its one hook. */
  part?: Record<string, unknown>;
  /** For a check that reads a script: how many of its last lines. */
  lines?: number;
  caller?: string;
  event?: string;
  ignored: string[];
}

type Reader = (store: Store, derivation: Derivation) => Promise<Check | Faulty>;

const READERS: ReadonlyMap<string, Reader> = new Map<string, Reader>([
  ["check.sh", readProbeRun],
  ["registered.sh", readConfigRun],
  ["shellcheck.sh", async (_, derivation) => scriptCheck("shellcheck", derivation)],
  ["commands.sh", async (store, it) => (await runnerFault(store, it)) ?? scriptCheck("commands", it)],
]);

const NOT_THE_PROBE = { fault: "runs something else in place of the probe" };
const BUNDLE = "hookproof-bundle";

export async function readCheck(store: Store, derivation: Derivation): Promise<Check | Faulty> {
  if (derivation.marker?.role !== "check") return { fault: "is not one of hookproof's checks" };
  const script = nameOf(derivation.args[0] ?? "");
  const read = READERS.get(script);
  if (read === undefined) return { fault: "has hookproof's marker but another builder" };
  const fault = await builderFault(store, derivation, script);
  return fault === undefined ? read(store, derivation) : { fault };
}

async function readProbeRun(store: Store, derivation: Derivation): Promise<Check | Faulty> {
  const { args, env } = derivation;
  const fault = await scriptFault(store, derivation, env.get("findProgram"), "find-program.sh");
  if (fault !== undefined) return { fault };
  const launcher = await store.producer(derivation, env.get("probe") ?? "");
  const inputs = [...(launcher?.derivation.inputDrvs.keys() ?? [])].map(nameOf);
  if (launcher?.rest !== "bin/probe" || !inputs.includes(BUNDLE)) return NOT_THE_PROBE;

  const count = args[1] ?? "";
  const flags = args.slice(2, 2 + Number(count));
  // A bare word would take the hook's place, or be the value of the flag before it.
  if (!/^[1-9]\d*$/.test(count) || !flags.every((flag) => /^--(?:no-[a-z-]+$|[a-z-]+=)/.test(flag)))
    return { fault: "gives the probe arguments that hookproof does not" };
  const values = (name: string): string[] =>
    flags.filter((flag) => flag.startsWith(`--${name}=`)).map((flag) => flag.slice(name.length + 3));
  return {
    kind: values("checks").at(-1) === "drain" ? "drain" : "all",
    hook: env.get("hook") ?? "",
    caller: values("caller").at(-1),
    event: values("event").at(-1),
    ignored: values("ignore"),
  };
}

function scriptCheck(kind: CheckKind, { env, args }: Derivation): Check {
  const ignored = args.flatMap((arg) => /^--exclude=(.*)/.exec(arg)?.[1] ?? []);
  return { kind, hook: env.get("hook") ?? "", lines: Number(env.get("textLines")), ignored };
}

async function readConfigRun(store: Store, derivation: Derivation): Promise<Check | Faulty> {
  const job = jobOf(derivation);
  const [config = {}] = recordsOf(job.configs);
  const isPart = job.isPart === true;
  if (job.isWaived === true) return { fault: "is told to run nothing" };
  return (
    (await runnerFault(store, derivation)) ?? {
      kind: isPart ? "registered" : "config",
      hook: !isPart && typeof config.source === "string" ? config.source : "",
      part: isPart ? config : undefined,
      caller: typeof config.caller === "string" ? config.caller : undefined,
      ignored: recordsOf(job.waivers).map(({ code }) => (typeof code === "string" ? code : "waived hooks")),
    }
  );
}

export async function runnerFault(store: Store, derivation: Derivation): Promise<Faulty | undefined> {
  const runner = await store.producer(derivation, derivation.env.get("runner") ?? "");
  return runner?.derivation.name === BUNDLE ? undefined : NOT_THE_PROBE;
}

/** See src/nix-build/config/job.ts. */
export function jobOf({ env }: Derivation): Record<string, unknown> {
  const job = parseJson(env.get("job") ?? "");
  return isRecord(job) ? job : {};
}
