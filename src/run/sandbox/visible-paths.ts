import { existsSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, isAbsolute, resolve } from "node:path";
import { privateFolders } from "../../callers/index.js";
import { readShebang } from "../../hook/shebang.js";
import { isScript, scriptsOf, type Target, wordsOf } from "../../hook/target.js";
import type { Script } from "../../source/script.js";
import { findProgram, isExecutableFile, isInside, realPath, realPathOf } from "../../support/files.js";
import { followLinks, type Link, pathsIn } from "../../support/folders.js";
import type { Environment, Host } from "../../support/host.js";
import type { Setup } from "../trial.js";
import { managedPrograms, managerFolders, oldPythonOf } from "./version-managers.js";

/** What of the user's a sandbox shows, by real paths. None lies inside another. */
export interface VisiblePaths {
  folders: string[];
  files: string[];
  /** The links that lead to those from the names that the hook knows them by. */
  links: Link[];
  /** The text that stands in for some files among those. */
  covers: Map<string, string>;
}

const PROGRAM_ROOTS = "/usr /bin /sbin /lib /lib32 /lib64 /libx32 /nix/store /gnu/store".split(" ");
/** Not all of /System, under which the user's files show once more. */
const MAC_ROOTS =
  `/System/Library /System/Cryptexes /System/Volumes/Preboot/Cryptexes /opt/homebrew /opt/local
  /Library/Apple /Library/Developer /Library/Frameworks /Library/Perl /Library/Python /Library/Ruby
  /Library/Preferences/com.apple.dt.Xcode.plist /private/var/select /private/var/db/timezone`.split(/\s+/);
/** What programs need from /etc. The rest of it holds secrets that root could read. */
const SETTINGS =
  /^(?:passwd|group|hosts|nsswitch\.conf|ld\.so\.cache|ld-musl-.*\.path|alternatives|localtime|os-release|manpath\.config|man_db\.conf|python3.*|perl|java.*)$/;

let cached: string[] | undefined;

/** The read-only parts of the system that every sandbox shows. */
export function systemPaths(): string[] {
  const named = (folder: string, name: RegExp): string[] =>
    pathsIn(folder).filter((path) => name.test(basename(path)));
  cached ??= [
    ...PROGRAM_ROOTS,
    ...(process.platform === "darwin" ? [...MAC_ROOTS, ...named("/Applications", /^Xcode.*\.app$/)] : []),
    ...named(realPath("/etc"), SETTINGS),
    "/etc/ssl/certs",
  ].filter((path) => existsSync(path));
  return cached;
}

const SHARED =
  "/tmp /var/tmp /var /var/lib /run /etc /home /root /mnt /media /private /Volumes /System/Volumes/Data".split(
    " ",
  );
const INTERPRETERS = /\b(?:node|npx|npm|tsx|bunx?|deno|python[\d.]*|uvx?|ruby|perl|bash|zsh|jq)\b/g;

/** The project, the hook's own files, the programs on PATH and behind version managers, the interpreters that it names, and `linked`. */
export function visiblePathsFor(
  { target, host }: Setup,
  variables: Environment,
  sources: readonly Script[],
  linked: readonly string[],
): VisiblePaths {
  // A config may set PATH to anything, so only the probe's own opens folders.
  const searchPath = `${host.env.HOOKPROOF_TOOLS_PATH ?? ""}:${host.env.PATH ?? ""}`;
  const scripts = scriptsOf(target, variables).filter((script) => isRun(script, target, variables));
  // A project's config may name any script of the user's, and must not get its neighbours by that.
  const opensFolders = target.origin === undefined || (target.project ?? target.pluginRoot) === undefined;
  const sourced = sources.flatMap(({ path }) => path ?? []);
  const projects = [target.project, target.pluginRoot].flatMap((folder) => folder ?? []);
  const isGuarded = guardFor(host, variables, projects.map(realPath));
  const managers = managerFolders(host).filter((folder) => !isGuarded(realPath(folder)));
  const managed = managedPrograms(managers, host, target.project);
  const installations = [...interpretersOf(target, sources, searchPath, host), ...managed.programs]
    .flatMap(installationOf)
    .filter((path) => !managers.some((folder) => realPath(folder) === realPath(path)));
  const wanted = [
    ...projects,
    ...linked,
    ...searchPath.split(":").filter((folder) => isAbsolute(folder)),
    ...scripts.flatMap((script) => ownFiles(script, sourced, opensFolders)),
    ...installations,
    ...managed.paths,
  ]
    .map((path) => resolve(path))
    .filter((path) => existsSync(path));
  const paths = [...new Set(wanted.map(realPath))].filter((path) => !isGuarded(path));
  const isCovered = (path: string): boolean =>
    [...systemPaths(), ...paths].some((outer) => outer !== path && isInside(path, outer)) ||
    systemPaths().includes(path);
  // A project under /usr/src still needs a mount of its own, to be writable.
  const project = target.project === undefined ? undefined : realPathOf(target.project);
  const outermost = paths.filter(
    (path) => !isCovered(path) || (path === project && path.startsWith("/usr/")),
  );
  const links = wanted.flatMap((path) => followLinks(path).links).filter(({ path }) => !isCovered(path));
  return {
    folders: outermost.filter((path) => statSync(path).isDirectory()),
    files: outermost.filter((path) => statSync(path).isFile()),
    links,
    covers: new Map([...managed.covers].filter(([file]) => paths.some((outer) => isInside(file, outer)))),
  };
}

export function isVisible({ folders, files }: VisiblePaths, path: string): boolean {
  const real = realPathOf(path);
  return (
    real !== undefined && [...systemPaths(), ...folders, ...files].some((outer) => isInside(real, outer))
  );
}

/**
 * Tells the folders that are never shown whole, because more than a hook's files live there.
 * `projects` are shown even where a variable puts a private folder inside one.
 */
function guardFor(host: Host, variables: Environment, projects: string[]): (folder: string) => boolean {
  const home = realPath(host.home);
  const usual = privateFolders({ ...host, env: {} });
  const moved = [host.env, variables]
    .flatMap((env) => privateFolders({ ...host, env }))
    .filter((folder) => !usual.includes(folder))
    .map(realPath);
  const guarded = [...usual, ...moved, ...SHARED, tmpdir()].map(realPath);
  return (folder) =>
    isInside(home, folder) ||
    /^\/(?:proc|sys|dev|run\/user)(?:\/|$)/.test(folder) ||
    guarded.includes(folder) ||
    (!projects.includes(folder) && moved.some((inner) => isInside(inner, folder)));
}

/** A script to run, as opposed to a file of `export` lines that the command sources or prints. */
function isRun(script: string, target: Target, variables: Environment): boolean {
  const real = realPathOf(script) ?? "";
  if (!isScript(real)) return false;
  const words = wordsOf(target, variables);
  const at = words.findIndex((word) => resolve(target.cwd ?? target.base, word) === script);
  const before = words.slice(0, Math.max(at, 0)).findLast((word) => !word.startsWith("-")) ?? "";
  if (/^(?:source|\.)$/.test(before)) return false;
  return (
    at < 1 ||
    isExecutableFile(real) ||
    readShebang(real) !== undefined ||
    /^(?:sh|run)$/.test(basename(before)) ||
    isInterpreter(before)
  );
}

function isInterpreter(path: string): boolean {
  return basename(path).match(INTERPRETERS)?.[0] === basename(path);
}

/** A script, the scripts beside it that it brings in, and its folder unless that is guarded. */
function ownFiles(script: string, sourced: readonly string[], opensFolders: boolean): string[] {
  const folders = [dirname(script), dirname(realPathOf(script) ?? script)];
  const beside = sourced.filter((path) => {
    const real = realPathOf(path) ?? "";
    const below = folders.find((folder) => isInside(real, folder));
    return below !== undefined && isScript(real) && !real.slice(below.length).includes("/.");
  });
  return [script, ...(opensFolders ? folders : []), ...beside];
}

function interpretersOf(
  target: Target,
  sources: readonly Script[],
  searchPath: string,
  host: Host,
): string[] {
  const text = [target.command, ...sources.flatMap(({ lines }) => lines)].join("\n");
  const shebangs = sources.flatMap(({ path }) => (path && readShebang(path)?.interpreter) || []);
  const programs =
    target.launch.kind === "exec" ? target.launch.argv.slice(0, 1) : target.launch.line.split(/["'\s]+/);
  const byPath = [...shebangs, ...programs].filter(
    (path) => isAbsolute(path) && isInterpreter(path) && isScript(path),
  );
  const names = [...(text.match(INTERPRETERS) ?? []), ...shebangs.filter((name) => !name.includes("/"))];
  const oldPython = sources.some(({ language }) => language === "python") ? oldPythonOf(host) : undefined;
  return [
    ...byPath,
    ...(oldPython ? [oldPython] : []),
    ...[...new Set(names)].flatMap((name) => findProgram(name, searchPath) ?? []),
  ];
}

/** An interpreter needs the tree that it was installed into: the one above its bin or shims folder. */
function installationOf(program: string): string[] {
  const folders = [program, realPathOf(program) ?? program].map(dirname);
  const prefixes = folders.filter((folder) => /^(?:bin|shims)$/.test(basename(folder))).map(dirname);
  return [program, ...prefixes];
}
