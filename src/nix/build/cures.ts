// What a Nix user can do about a refusal, beside mending the hook.

import { basename, resolve } from "node:path";
import type { FindingCode } from "../../model/names.generated.js";
import type { Finding, HookReport } from "../../model/report.js";
import { exists, isInside } from "../../support/files.js";
import { FILE_NOT_FOUND } from "../../support/shell.js";
import { nixString } from "../syntax.js";

/** Where the user's settings for this proof are written. */
export interface Arguments {
  of: "hook" | "config" | "project";
  /** What comes before an option's name, such as "programs.hookproof.". */
  prefix: string;
}

const CURED_BY_PROLOGUE: readonly FindingCode[] = [
  "unread-stdin",
  "late-input",
  "socket-stdin",
  "blocked-writer",
];
const UNSET = /\b([A-Z][A-Z\d_]+): (?:unbound variable|parameter)|KeyError: '([A-Z][A-Z\d_]+)'/;
const PATH_IN_TEXT = /[\w.~+-]*(?:\/[\w.+-]*[\w+-])+/g;
const FIRST_WORDS = /^.{1,50}(?= |$)|^\S+/;

/** `finding` is absent for a hook that is not proven. */
export function curesFor(
  hook: HookReport,
  finding: Finding | undefined,
  { of, prefix }: Arguments,
): string[] {
  const { code, message = "", stderr = "" } = finding ?? {};
  const hasEnded = (status: number | null): boolean =>
    hook.trials.some(({ exitStatus }) => exitStatus === status);
  const setting = (name: string, value: string): string => {
    if (of === "project") return `"${name}" under "hooks" in hookproof.json`;
    return of === "hook"
      ? `${prefix}${name} = ${value};`
      : `${prefix}hooks = [ { ${matchOf(hook)} ${name} = ${value}; } ];`;
  };
  const variable = UNSET.exec(stderr)?.slice(1).find(Boolean);
  const gone =
    code === "cannot-start" ? message.match(PATH_IN_TEXT)?.find((path) => !exists(path)) : undefined;
  // The project is the current folder.
  const isUntracked = of === "project" && gone !== undefined && isInside(resolve(gone), resolve());
  const isSlow = hook.timeout === undefined && (finding ? code === "hang" : hasEnded(null));
  const lacksProgram =
    hook.missingPrograms ||
    stderr.includes("not found") ||
    (code === "cannot-start" && (hasEnded(127) || !gone));
  return [
    finding &&
      CURED_BY_PROLOGUE.includes(finding.code) &&
      of !== "project" &&
      (of === "config" && hook.caller !== undefined
        ? `wrapConfig { caller = "${hook.caller}"; settings = …; } reads the whole event for every hook of a config, as mkHook and wrapHook do for one.`
        : "mkHook and wrapHook read the whole event for a hook, unless `hookStdin` is false."),
    finding?.consequence === "none" &&
      hook.checks === "all" &&
      `It does no harm, so ${prefix}failOn = "harm"; lets it pass.`,
    isSlow && `For more time, set ${setting("timeout", "60")}`,
    lacksProgram &&
      !isUntracked &&
      (of === "project"
        ? `Add the missing package to ${prefix}path. ${standInCure(prefix)}`
        : packageCure(prefix)),
    isUntracked && "A flake holds only the files that git knows, so `git add` a new one.",
    of !== "project" &&
      gone !== undefined &&
      "A folder that is given as a path comes without its private files, such as those that git ignores.",
    prefix.startsWith("programs.") &&
      FILE_NOT_FOUND.test(stderr) &&
      !lacksProgram &&
      `If it needs another file of your home, add that to ${prefix}homeFiles.`,
    variable && `If your session has ${variable}, set ${setting("env", `{ ${variable} = "…"; }`)}`,
  ].flatMap((cure) => cure || []);
}

export function packageCure(prefix: string): string {
  const places = `runtimeInputs${prefix.startsWith("programs.") ? " or home.packages" : ""}`;
  return `Give the hook the package in ${places}. Only if the machine has it anyway, add it to ${prefix}path, which installs nothing. ${standInCure(prefix)}`;
}

export const standInCure = (prefix: string): string =>
  `If only your desktop has the program, name it in ${prefix}standIns.`;

/** A line to paste that lets these hooks pass. None for a case, which nothing waives. */
export function waiverFor(
  hooks: readonly HookReport[],
  code: FindingCode | undefined,
  { of, prefix }: Arguments,
): string | undefined {
  const [hook] = hooks;
  if (hook === undefined || hook.case !== undefined) return undefined;
  // With no match, an entry that has no code would leave every hook unproven.
  const isForAll = new Set(hooks.map(telltaleOf)).size > 1 && code !== undefined;
  if (of === "project") {
    const match = isForAll ? undefined : { command: telltaleOf(hook) };
    return `"waivers": [${JSON.stringify({ match, code: code ?? "not-proven", reason: "REASON" })}] in hookproof.json`;
  }
  if (of === "config")
    return `${prefix}waivers = [ { ${isForAll ? "" : `${matchOf(hook)} `}${code ? `code = "${code}"; ` : ""}reason = "REASON"; } ];`;
  if (hook.checks === "all" && code !== undefined) return `${prefix}ignore = [ "${code}" ];`;
  return prefix === "" ? undefined : `${prefix}waive = "REASON";`;
}

export const matchOf = (hook: Pick<HookReport, "command">): string =>
  `match.command = ${nixString(telltaleOf(hook))};`;

/** The name of its program, which outlives its store path, or else the start of its longest line. */
function telltaleOf({ command }: Pick<HookReport, "command">): string {
  const words = command.replace(/\/[0-9a-z]{32}-/g, "/").split(/[\s"';|&<>()]+/);
  const path = words.find((word) => /\/[\w.+-]+$/.test(word) && !/^\/(?:dev|usr|bin)\//.test(word));
  const [line = ""] = command.split("\n").sort((a, b) => b.length - a.length);
  return path === undefined ? (FIRST_WORDS.exec(line.trim())?.[0] ?? "") : basename(path);
}
