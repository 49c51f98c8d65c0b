import { listed } from "../../../support/numbers.js";
import type { Derivation } from "../drv/derivation.js";
import { within } from "../drv/paths.js";
import type { Store } from "../nix/store.js";
import type { AuditedProof, ProofStatus } from "../types.js";
import { type Check, type CheckKind, readCheck } from "./check.js";
import { coversConfig } from "./config.js";
import type { Faulty } from "./genuine.js";
import { covers, fileOf, type Origin, originOf, shortName } from "./origin.js";
import { useOf } from "./uses.js";

export const CONFIG_CHECK = "configCheck";

/** The names that promise one kind of check. Any other may be any derivation that uses the package. */
export const PROMISES: ReadonlyMap<string, CheckKind> = new Map([
  ["hookStdinCheck", "drain"],
  ["stdinDrained", "drain"],
  ["hookCheck", "all"],
  ["shellChecked", "shellcheck"],
  ["commandsResolved", "commands"],
  [CONFIG_CHECK, "config"],
]);

const KIND_WORDS: Readonly<Record<CheckKind, string>> = {
  drain: "drain check",
  all: "contract check",
  shellcheck: "ShellCheck run",
  commands: "command check",
  config: "config check",
  registered: "check of one hook",
};

export interface Judged extends AuditedProof {
  /** Set for a genuine check, whatever it covers. */
  kind?: CheckKind;
}

export interface Shipment {
  /** What the derivation ships, or why that cannot be told. */
  origins: Origin[] | Faulty;
  /** The .drv files of its own passthru.tests. */
  tests: ReadonlySet<string>;
}

/** Judges the attribute `name` of `holder`, which is the audited derivation or one that it is a copy of. */
export async function judgeAttribute(
  store: Store,
  holder: Derivation,
  name: string,
  shipment: Shipment,
): Promise<Judged> {
  const value = holder.attributes.get(name);
  const input = typeof value === "string" ? await store.producer(holder, value) : undefined;
  if (input !== undefined && input.rest === "") return judgeInput(store, input.derivation, name, shipment);
  const detail =
    value === undefined
      ? "the marker lists it, but there is no such attribute"
      : "the attribute is only text: it is not the output of a derivation in inputDrvs";
  return { name, status: "invalid", detail };
}

export async function judgeInput(
  store: Store,
  proof: Derivation,
  name: string,
  { origins, tests }: Shipment,
): Promise<Judged> {
  const check = await readCheck(store, proof);
  const kind = "fault" in check ? undefined : check.kind;
  const verdict = (status: ProofStatus, detail: string): Judged => ({
    name,
    status,
    drvPath: proof.path,
    detail,
    kind,
  });

  const promised = PROMISES.get(name);
  if ("fault" in check && (promised !== undefined || proof.marker?.role === "check"))
    return verdict("invalid", `${proof.name} ${check.fault}`);
  if (kind !== undefined && promised !== undefined && kind !== promised)
    return verdict("invalid", `${proof.name} is a ${KIND_WORDS[kind]}, not a ${KIND_WORDS[promised]}`);
  if ("fault" in origins)
    return verdict(
      "unverified",
      `what holds it ${origins.fault}, so it may ship other files than were checked`,
    );

  if (!("fault" in check)) {
    const file = await coveredFile(store, { name, proof, check }, origins);
    return typeof file === "string"
      ? verdict("input", describeCheck(check, file))
      : verdict("invalid", file.fault);
  }

  const use = await useOf(store, proof, origins);
  if (use === "same") return verdict("input", `${proof.name} is built from these files`);
  if (use === "namesake") return verdict("invalid", `${proof.name} tests another build of this package`);
  return tests.has(proof.path)
    ? verdict("input", `${proof.name} is one of its passthru.tests, but does not use its files`)
    : verdict("unverified", `${proof.name} does not use these files`);
}

/** Which of the shipped files a check is about. */
async function coveredFile(
  store: Store,
  bound: { name: string; proof: Derivation; check: Check },
  origins: readonly Origin[],
): Promise<string | Faulty> {
  const { proof, check } = bound;
  if (check.hook === "") {
    for (const { maker, path } of origins) {
      if (await coversConfig(store, maker, bound)) return shortName(path);
    }
    return { fault: "it checks something that is not registered here under that name" };
  }
  const checked = await originOf(store, proof, check.hook);
  const shipped = origins.find((origin) => covers(checked, origin));
  if (shipped === undefined) return { fault: `it checks another file: ${fileOf(checked)}` };
  const textLines = (checked.maker?.env.get("body") ?? "").split("\n").length - 1;
  if (check.lines !== undefined && !(check.lines >= textLines))
    return { fault: "it reads only a part of the script" };
  return within(shipped.path, fileOf(checked)) || shortName(shipped.path);
}

function describeCheck({ kind, caller, event, ignored }: Check, file: string): string {
  const as = caller === undefined ? "" : ` as ${[caller, event].filter(Boolean).join(" ")}`;
  return `${KIND_WORDS[kind]} of ${file}${as}${ignored.length > 0 ? `, ignoring ${listed(ignored)}` : ""}`;
}
