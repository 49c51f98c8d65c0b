import { existsSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { explainStartFailure } from "../../../hook/shebang.js";
import { standInFor, type Target, withLaunchTexts, wordsOf } from "../../../hook/target.js";
import { callerVariables, type Settings } from "../../../run/trial.js";
import { ProbeError } from "../../../support/errors.js";
import { isExecutableFile, isFolder } from "../../../support/files.js";
import { shellLine } from "../../../support/shell.js";
import { regexQuote } from "../../../support/text.js";
import { packageCure, standInCure } from "../cures.js";
import { STORE, storeRootOf } from "../mirror.js";
import { isBuiltin, type Name, namesIn, pathOf } from "../shell-names.js";
import type { Layout } from "./layout.js";

const PROFILE = /^(?:.*\/\.nix-profile|\/etc\/profiles\/per-user\/[^/]+|.*\/state\/nix\/profile)(?=\/bin\/)/;

/**
 * The hook as it can run in this build, with every program that its command names.
 * Throws where one is not among the build's inputs, since a run without it would prove something else.
 */
export function runnableHere(
  given: Settings,
  layout: Layout,
  allowedCommands: readonly string[],
  prefix: string,
): Settings {
  const settings = layout.settle({
    ...given,
    target: withLaunchTexts(given.target, (text) => layout.rehomed(text)),
  });
  let { target } = settings;
  let searchPath = settings.env.PATH ?? "";
  const mirrors = new Map<string, string>();
  for (const name of namesOf(target, settings, layout.home).filter((name) => !isBuiltin(name))) {
    const { text, source } = name;
    if ([source, layout.unstaged(text ?? source)].some((word) => allowedCommands.includes(word))) continue;
    if (text === undefined) throw unresolved(`only a run can tell what \`${source}\` stands for.`);

    const standIn = standInFor(text.replace(PROFILE, "/usr"), searchPath);
    const path = standIn ?? pathOf(text, name, searchPath);
    const file = path === undefined ? undefined : resolve(target.cwd ?? target.base, path);
    // A system folder is in reach only where there is no sandbox, and then it is the real one.
    if (file === undefined || !existsSync(file) || !(layout.holds(file) || /^(?:\/usr)?\/s?bin\//.test(file)))
      throw unresolved(whyMissing(text, file, target, layout, prefix));
    if (standIn !== undefined) target = withLaunchTexts(target, (line) => withWord(line, name, standIn));

    const root = storeRootOf(file) ?? file;
    const isOpenToMirror = root.startsWith(STORE) && !mirrors.has(root);
    if (isOpenToMirror && layout.needsMirror(name.use === "file" ? root : file)) {
      const mirror = layout.mirror(root);
      mirrors.set(root, mirror);
      target = withLaunchTexts(target, (line) => line.replaceAll(root, () => mirror));
      searchPath = searchPath.replaceAll(root, () => mirror);
    }

    // A run would not show this behind `|| true`, or once something else has read the event.
    const started = (mirrors.get(root) ?? root) + file.slice(root.length);
    const failure = name.use === "file" ? undefined : explainStartFailure(started, searchPath);
    if (failure === undefined) continue;
    const advice = `Register \`lib.getExe PACKAGE\` in place of "\${PACKAGE}".`;
    if (isFolder(join(file, "bin"))) throw unresolved(`${text} is a package's folder. ${advice}`);
    // A script that may be run, and does not start, lacks its interpreter.
    throw unresolved(`${failure.cause}.${isExecutableFile(started) ? ` ${packageCure(prefix)}` : ""}`);
  }
  return { ...settings, target, env: { ...settings.env, PATH: searchPath } };
}

function namesOf(target: Target, settings: Settings, home: string): Name[] {
  const own = callerVariables({ ...settings, target });
  const variables = { HOME: home, PWD: target.cwd ?? target.base, ...own, ...settings.env };
  const { launch } = target;
  if (launch.kind === "shell")
    return namesIn(settings.caller.rewrite?.(launch.line, own) ?? launch.line, variables);
  return namesIn(`exec ${shellLine(wordsOf(target, own))}`, variables);
}

function withWord(line: string, { source }: Name, replacement: string): string {
  const word = new RegExp(`(?<![\\w./-])${regexQuote(source)}(?![\\w./-])`, "g");
  return line.replace(word, () => replacement);
}

function whyMissing(
  text: string,
  file: string | undefined,
  { project }: Target,
  layout: Layout,
  prefix: string,
): string {
  if (file === undefined || PROFILE.test(file))
    return `\`${text}\` is in none of the packages in \`path\`. ${packageCure(prefix)}`;
  if (file.startsWith(`${layout.home}/`))
    return `${text} is not among \`homeFiles\`, or leads out of the store. Add the file to ${prefix}homeFiles.`;
  if (project === undefined && (!isAbsolute(text) || text.startsWith("/var/empty/")))
    return `${text.replace("/var/empty/", "")} lies in the project that the agent has open, and no \`project\` is given.`;
  if (file.startsWith(`${STORE}/`))
    return `${text} does not exist, or is plain text and so no input of the build.`;
  return layout.holds(file)
    ? `${text} does not exist.`
    : `${text} is outside the store and the home's files. ${standInCure(prefix)}`;
}

function unresolved(cause: string): ProbeError {
  return new ProbeError(`its command cannot be resolved: ${cause}`);
}
