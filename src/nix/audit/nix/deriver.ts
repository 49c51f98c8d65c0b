import { readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { attempt, ProbeError } from "../../../support/errors.js";
import { isJsonObject, tryParseJson } from "../../../support/json.js";
import { splitStorePath } from "../drv/paths.js";
import { type Nix, runEither } from "./run.js";

const LINK_LIMIT = 40;

/**
 * Follows links as far as a store path, or a file in one. This is done link by link, since those into a
 * store with a root of its own dangle, and an output that is itself a link has its own deriver.
 */
export function followToStore(path: string): { top: string; rest: string } | undefined {
  let pending = path.startsWith("/")
    ? path.split("/")
    : [...realpathSync(".").split("/"), ...path.split("/")];
  let reached = "/";
  for (let links = 0; links < LINK_LIMIT; ) {
    pending = pending.filter((part) => part !== "" && part !== ".");
    const part = pending.shift();
    if (part === undefined) return splitStorePath(reached);
    reached = join(reached, part);
    const isGoal = pending.length === 0 && splitStorePath(reached)?.rest === "";
    const target = isGoal ? undefined : attempt(() => readlinkSync(reached));
    if (target === undefined) continue;
    links += 1;
    pending = [...target.split("/"), ...pending];
    reached = target.startsWith("/") ? "/" : dirname(reached);
  }
  throw new ProbeError(`${resolve(path)} is a loop of links`);
}

/** `onDisk` may lie under a store's root. Gives the path as Nix spells it, and its .drv file. */
export async function deriverOf(nix: Nix, onDisk: string): Promise<{ path: string; deriver: string }> {
  const storeDir = await nix.run(["eval", "--raw", "--expr", "builtins.storeDir"]);
  const path = storeDir.ok ? join(storeDir.stdout, basename(onDisk)) : onDisk;
  const earlier = ["path-info", "--json", "--option", "substitute", "false"];
  const result = await runEither(nix, { today: [...earlier, "--json-format", "1"], earlier }, [path]);
  if (!result.ok) throw new ProbeError(`cannot look up ${path} in the store:\n${result.log}`);
  // A list up to Nix 2.18, then an object by path.
  const [info] = Object.values(tryParseJson(result.stdout) ?? {});
  if (!isJsonObject(info) || info.valid === false) throw new ProbeError(`${path} is not in the store`);
  if (typeof info.deriver !== "string")
    throw new ProbeError(`Nix knows no derivation that built ${path}; audit the attribute that gives it`);
  return { path, deriver: join(dirname(path), basename(info.deriver)) };
}
