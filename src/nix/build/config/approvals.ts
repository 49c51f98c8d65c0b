// Keeps a home's hooks approved for a caller that skips each one whose entry has changed.

import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parse, stringify } from "smol-toml";
import type { Agent } from "../../../callers/index.js";
import { agentNamed } from "../../../callers/index.js";
import type { Approval } from "../../../callers/loading.js";
import { ANYWHERE, Finder } from "../../../discover/find/finder.js";
import { findInUserFolder } from "../../../discover/layouts/home.js";
import type { FoundHook } from "../../../model/discovery.js";
import type { CallerName } from "../../../model/names.generated.js";
import type { Problem } from "../../../model/report.js";
import { attempt } from "../../../support/errors.js";
import { isFile } from "../../../support/files.js";
import type { Json, JsonPath } from "../../../support/json.js";
import { asObject, withValueAt } from "../../../support/json.js";
import { remembered } from "../../../support/maps.js";
import { shellQuote } from "../../../support/shell.js";
import { regexQuote, shortened } from "../../../support/text.js";
import { matchOf } from "../cures.js";
import { isInStore, STORE } from "../mirror.js";
import { asRegistered } from "./find.js";
import type { ConfigJob } from "./job.js";
import { mayNeverRun } from "./job.js";
import type { Layout } from "./layout.js";
/** From nix/internal/config/homeApprovals.nix. */
export interface ApprovalJob {
  caller: CallerName;
  /** The caller's folder, on the user's machine. */
  folder: string;
  /** The source of each of its configs, by the file's name. */
  files: Record<string, string>;
}

const LINKS = "hookproof";
const STORE_PATH = new RegExp(`${regexQuote(STORE)}/[0-9a-z]{32}-([\\w+.?=-]+)`, "g");
const VERSION = /-\d+(?:\.\d+)+[a-z\d]*/;

/**
 * Writes the configs to `output`. Where the file of approvals is Nix's, the caller cannot write to it, so the
 * approvals are put there. Where it is the user's, each store path gives way to a link whose path never changes.
 */
export function keepApproved({ caller, folder, files }: ApprovalJob, output: string): void {
  const approval = agentNamed(caller)?.configs.approval as Approval;
  const readable = Object.entries(files).filter(([, source]) => isInStore(source) && isFile(source));
  const texts = new Map(readable.map(([name, source]) => [name, readFileSync(source, "utf8")]));
  const own = texts.get(approval.file);
  const links = new Map<string, string>();
  const linkTo = (path: string, name: string): string => {
    const plain = name.replace(VERSION, "");
    const isTaken = [...links.values()].includes(plain);
    const link = remembered(links, path, () => (isTaken ? `${links.size}-${plain}` : plain));
    return join(folder, LINKS, link);
  };
  const grants = [...texts].flatMap(([name, text]) => {
    const config = asObject(attempt(() => (name.endsWith(".toml") ? parse(text) : JSON.parse(text))));
    return config ? approval.grantsFor(join(folder, name), config) : [];
  });
  const changed = (name: string, text: string): string | undefined => {
    if (own === undefined) return shellQuote(folder) === folder ? text.replace(STORE_PATH, linkTo) : text;
    return name === approval.file && grants.length > 0 ? attempt(() => withGrants(own, grants)) : text;
  };

  mkdirSync(join(output, LINKS), { recursive: true });
  for (const [name, source] of Object.entries(files)) {
    const text = texts.get(name);
    const next = text && changed(name, text);
    // A file that is broken is installed as it is, and its proof tells of that.
    if (next && next !== text) writeFileSync(join(output, name), next);
    else symlinkSync(source, join(output, name));
  }
  for (const [path, name] of links) symlinkSync(path, join(output, LINKS, name));
}

/** TOML tells 1.0 from 1, and so must the copy. */
function withGrants(text: string, grants: readonly [JsonPath, string][]): string {
  const config = parse(text, { integersAsBigInt: true }) as Json;
  const granted = grants.reduce((whole, [path, value]) => withValueAt(whole, path, value), config);
  return stringify(granted, { numbersAsFloat: true });
}

/** The hooks that their caller would skip for good, since it cannot write its approvals. The job has its folder as it is installed. */
export function unapprovedIn(
  job: ConfigJob & { caller: CallerName; folder: string },
  layout: Layout,
): Problem[] {
  const agent = agentNamed(job.caller) as Agent;
  const [folder, { file }] = [join(layout.home, job.folder), agent.configs.approval as Approval];
  if (!isInStore(job.homeFiles[join(job.folder, file)]?.source ?? join(folder, file))) return [];
  const hooksWith = (together?: Finder["together"]): FoundHook[] => {
    const finder = new Finder(layout.host, ANYWHERE, undefined, together);
    findInUserFolder(finder, folder, agent, true);
    return finder.found.hooks.map(asRegistered);
  };
  const unjudged = hooksWith();
  return hooksWith({ installedAs: (path) => layout.unstaged(path) }).flatMap((hook, index): Problem | [] => {
    if (!hook.dropped || unjudged[index]?.dropped || mayNeverRun(job, hook, job.caller)) return [];
    const waiver = `${job.prefix}waivers = [ { ${matchOf(hook)} code = "never-runs"; reason = "REASON"; } ];`;
    const cure = `With ${job.prefix}keepApproved, the build approves the hooks of hooks.json and ${file} where ${file} is an entry of its own. Or take ${file} out of the home`;
    const message = `${shortened(hook.command, 200)}: ${hook.dropped}, and that cannot change while ${file} is in the store. ${cure}. To waive: ${waiver}`;
    return { severity: "error", file: layout.unstaged(resolve(hook.origin.file)), message };
  });
}
