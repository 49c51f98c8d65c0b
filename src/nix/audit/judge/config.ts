// proveConfig checks each hook in a small config of its own, so that a change to one reruns one proof.
// Such a check names no shipped file. It covers a config if that config holds the same registration.
import { createHash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { Derivation } from "../drv/derivation.js";
import { isRecord, parseJson, recordsOf } from "../drv/marker.js";
import { splitStorePath } from "../drv/paths.js";
import type { Store } from "../nix/store.js";
import { type Check, jobOf, runnerFault } from "./check.js";
import { builderFault } from "./genuine.js";

type Config = Record<string, unknown>;

/** `maker` wrote what ships, and `proof` is bound to it as `name`. */
export async function coversConfig(
  store: Store,
  maker: Derivation | undefined,
  { name, proof, check }: { name: string; proof: Derivation; check: Check },
): Promise<boolean> {
  if (maker?.marker?.role !== "config") return false;
  if ((await builderFault(store, maker, "config.sh")) ?? (await runnerFault(store, maker))) return false;
  const [whole = {}] = recordsOf(jobOf(maker).configs);
  // A search of a home's files has no config, and so names no file.
  if (check.part === undefined) return whole.caller === null && searchesSame(proof, whole);

  // Else one true check could stand under the names of all the hooks.
  const { digests } = maker.marker;
  if (digests.has(name) && digests.get(name) !== digestOf(check.part)) return false;
  if (whole.caller !== check.part.caller) return false;
  const part = isRecord(check.part.files) ? sourcesOf(check.part.files) : parseJson(String(check.part.text));
  return isRecord(part) && holds(await shippedSettings(store, maker, whole), part);
}

/** As `digestOf` in nix/internal/config/proven.nix. */
function digestOf({ text, files }: Config): string {
  return createHash("sha256")
    .update(JSON.stringify([{ files, text }]))
    .digest("hex");
}

function searchesSame(proof: Derivation, whole: Config): boolean {
  return isDeepStrictEqual(recordsOf(jobOf(proof).configs), [whole]);
}

function sourcesOf(files: Config): Config {
  return Object.fromEntries(Object.entries(files).map(([name, it]) => [name, isRecord(it) && it.source]));
}

/** What nix/builders/config.sh writes: a source file, a folder of its arguments, or the job's text. */
async function shippedSettings(
  store: Store,
  { env, args, inputSrcs }: Derivation,
  whole: Config,
): Promise<unknown> {
  const file = env.get("copyOf");
  if (file) {
    if (!inputSrcs.includes(splitStorePath(file)?.top ?? "")) return undefined;
    const text = await store.source(file);
    return String(whole.fileName).endsWith(".toml") ? parseToml(text) : parseJson(text);
  }
  if (args.length === 1) return parseJson(String(whole.text));
  return Object.fromEntries(args.flatMap((name, at) => (at % 2 === 1 ? [[name, args[at + 1]]] : [])));
}

async function parseToml(text: string): Promise<unknown> {
  const { parse } = await import("smol-toml");
  try {
    return JSON.parse(JSON.stringify(parse(text)));
  } catch {
    return undefined;
  }
}

/** Whether `part` is `whole` with some events, groups and hooks left out. Each that stays must be whole. */
function holds(whole: unknown, part: unknown): boolean {
  if (isRecord(whole) && isRecord(part)) {
    if ("command" in part) return isDeepStrictEqual(whole, part);
    return Object.keys(part).every((key) => Object.hasOwn(whole, key) && holds(whole[key], part[key]));
  }
  if (!Array.isArray(whole) || !Array.isArray(part) || !isRecord(part[0]))
    return isDeepStrictEqual(whole, part);
  const hasSameKeys = (one: Config, other: Config): boolean =>
    Object.keys(one).length === Object.keys(other).length;
  return recordsOf(part).every((item) =>
    recordsOf(whole).some((it) => hasSameKeys(it, item) && holds(it, item)),
  );
}
