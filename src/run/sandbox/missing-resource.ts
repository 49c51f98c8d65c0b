import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import { readSources } from "../../hook/sources.js";
import { nodeTexts, type Script, type SourceSite, sitesIn } from "../../source/script.js";
import { walk } from "../../source/tree.js";
import { exists, findProgram, isFolder, isInside, realPath } from "../../support/files.js";
import { foldersAbove } from "../../support/folders.js";
import type { Host } from "../../support/host.js";
import { FILE_NOT_FOUND, roughWordsIn } from "../../support/shell.js";
import { shortened } from "../../support/text.js";
import { realVariables, type Setup, type Trial } from "../trial.js";
import type { Plan } from "./backend.js";
import { isVisible, type VisiblePaths, visiblePathsFor } from "./visible-paths.js";

/** Something that a hook tried to use, and that the sandbox or the machine does not have. */
export interface MissingResource {
  /** A clause: "it needs the network". */
  reason: string;
  /** Part of the hook itself was out of reach, so not even an exit with status 0 says anything. */
  isEssential: boolean;
}

const NETWORK =
  /could(?:n't| not) (?:resolve|connect)|failed to connect|unable to resolve|network is unreachable|connection refused|name resolution|name or service not known|nodename nor servname|getaddrinfo|fetch failed|dns error|\b(?:EAI_AGAIN|ENOTFOUND|ENETUNREACH|ECONNREFUSED)\b/i;
const SOCKETS =
  /no server running|error connecting to|d-?bus|authentication agent|open display|docker daemon|daemon-socket/i;
const READ_ONLY = /read-only file system|\bEROFS\b/i;
const GOES_ONLINE =
  /^(?:\S*[/.])?(?:curl|wget|npx|uvx|uv run|bunx|pipx|nc|ssh|git (?:push|pull|fetch|clone)|fetch|urlopen)(?: |$)/;
const UNSET =
  /\b([A-Z_][A-Z\d_]+):? (?:unbound variable|parameter (?:null or )?not set|is (?:not set|required|missing))|KeyError: '(\w+)'/g;
const MISSING_COMMAND = new RegExp(`([\\w.+-]+)['’"]?: (?:command )?(?:${FILE_NOT_FOUND.source})`, "gi");
const MISSING_MODULE = /(?:No module named|Cannot find (?:module|package)) '([^'/][^']*)'/;

/** What the sandbox took away that this run tried to use, by the run's own account. */
export function missingResourceOf(
  trial: Trial,
  visible: VisiblePaths,
  scripts: readonly Script[],
  host: Host,
): MissingResource | undefined {
  if (trial.uncached !== undefined) return { reason: `it needs ${trial.uncached}`, isEssential: true };
  const said = trial.stderr.text;
  const lacking =
    hiddenFile(said, visible) ??
    hiddenProgram(said, visible, host) ??
    hiddenModule(said, visible, host) ??
    hiddenRepository(said, visible);
  if (lacking !== undefined)
    return { reason: `it needs ${lacking}, which the sandbox hides`, isEssential: true };
  const reason = reasonIn(said, host) ?? silentReason(trial, scripts);
  return reason === undefined ? undefined : { reason, isEssential: false };
}

function reasonIn(said: string, host: Host): string | undefined {
  if (SOCKETS.test(said)) return "it needs one of your sockets";
  if (NETWORK.test(said)) return "it needs the network";
  if (READ_ONLY.test(said)) return "it writes to a folder that the sandbox shows read-only";
  const names = [...said.matchAll(UNSET)].map(([, inShell, inPython]) => inShell ?? inPython ?? "");
  const name = names.find((candidate) => host.env[candidate] !== undefined);
  return name === undefined ? undefined : `it needs ${name} from your environment`;
}

/** `curl -s` says nothing, and package runners retry until the timeout. */
function silentReason(trial: Trial, scripts: readonly Script[]): string | undefined {
  const stuck = trial.timedOut || (trial.stderr.bytes === 0 && [4, 6, 7].includes(trial.exitStatus ?? 0));
  return stuck && sitesIn(scripts, "call").some(goesOnline) ? "it seems to need the network" : undefined;
}

/** As a command, or as the one that a call starts. A word in a guard's pattern is neither. */
function goesOnline({ placed: [call] }: SourceSite): boolean {
  const words = [...walk(call)].flatMap(([{ kind, text }]) => (kind === "string" ? text : []));
  const isLauncher = /exec|spawn|run|call|check_output|[pP]open|system|^(?:timeout|nohup)$/.test(call.text);
  return GOES_ONLINE.test([...(isLauncher ? [] : [call.text]), ...words].join(" "));
}

function hiddenFile(said: string, visible: VisiblePaths): string | undefined {
  const isScratch = (path: string): boolean => /^\/(?:dev|proc)\//.test(path) || isInside(tmpdir(), path);
  return said
    .split("\n")
    .filter((line) => FILE_NOT_FOUND.test(line))
    .flatMap((line) => [...(line.match(/\/[^\s:'"‘’`,()]+/g) ?? []), ...(line.match(/\/[^:'"‘’`]+/g) ?? [])])
    .find((path) => !isScratch(path) && existsSync(path) && !isVisible(visible, path));
}

function hiddenProgram(said: string, visible: VisiblePaths, host: Host): string | undefined {
  return [...said.matchAll(MISSING_COMMAND)]
    .flatMap(([, name = ""]) => findProgram(name, host.env.PATH ?? "") ?? [])
    .find((program) => !isVisible(visible, program));
}

/** Python keeps a user's packages in the home, and a script that came alone lacks those beside it. */
function hiddenModule(said: string, { files }: VisiblePaths, host: Host): string | undefined {
  const name = MISSING_MODULE.exec(said)?.[1];
  const inHome = said.includes("No module named") && existsSync(join(host.home, ".local/lib"));
  return name !== undefined && (inHome || files.length > 0) ? `the module ${name}` : undefined;
}

/** A project may be a part of a repository, or a work tree of one. */
function hiddenRepository(said: string, { folders }: VisiblePaths): string | undefined {
  const [, gitDir, boundary] =
    /not a git repository(?:: (.+)| \(or any parent up to mount point (.+)\))/.exec(said) ?? [];
  if (gitDir !== undefined) return existsSync(gitDir) ? gitDir : undefined;
  if (boundary === undefined || !folders.some((folder) => dirname(folder) === boundary)) return undefined;
  return [boundary, ...foldersAbove(boundary)]
    .map((folder) => join(folder, ".git"))
    .find((path) => existsSync(path));
}

const FORBIDDEN = /operation not permitted|\bEPERM\b/i;
const SHARED_FILE = /(?<![\w.})~*\\]|[\w}]")(?:\/private)?(?:\/var)?\/tmp\/[\w$.{-][^\s"'`;|&<>)]*/g;

/** For a sandbox that forbids what it cannot hide. A hook may keep quiet about /tmp, so naming a file there counts. */
export function denialReader({ setup, sources, visible }: Plan): (stderr: string) => string | undefined {
  const { project } = setup.target;
  const words = nodeTexts(sources, "string");
  const own = project === undefined ? [] : [project, realPath(project)];
  const text = sources.flatMap(({ lines }) => lines).join("\n");
  const shared = own
    .reduce((rest, folder) => rest.replaceAll(folder, "."), text)
    .match(SHARED_FILE)
    ?.find((path) => !isVisible(visible, path));
  const above = project && !exists(join(project, ".git")) ? foldersAbove(project) : [];
  const repository = above.map((folder) => join(folder, ".git")).find(exists);
  return (stderr) => {
    if (shared !== undefined)
      return `it names ${shared}, and this sandbox has no /tmp. Use $TMPDIR, or run it without isolation`;
    if (repository && stderr.includes("not a git repository"))
      return `it needs ${repository}, which the sandbox hides`;
    const isOwn = (line: string): boolean =>
      words.some((word) => FORBIDDEN.test(word) && line.includes(word.trim()));
    const complaint = stderr.split("\n").find((line) => FORBIDDEN.test(line) && !isOwn(line));
    return complaint && `the sandbox forbade it something: ${shortened(complaint.trim(), 200)}`;
  };
}

/** Every sandbox has its own. */
const STOOD_IN_FOR = ["/", "/tmp", "/var/tmp"];
const MISSING_PATH = new RegExp(
  `(/[^\\s:'"]+): (?:${FILE_NOT_FOUND.source})|or directory(?::|, \\w+) '(/[^']+)'`,
  "gi",
);

/** A file or folder that the hook is given or names, and that it finds for real but not in its sandbox. */
export function hiddenPathFor(setup: Setup): string | undefined {
  const { target, host, realHome, realEnv, env } = setup;
  if (realHome) return host.home;
  const variables = realVariables(setup);
  const sources = readSources(target, variables);
  const visible = visiblePathsFor(setup, variables, sources, []);
  const text = sources.flatMap(({ lines }) => lines).join("\n");
  const values = Object.entries({ ...(realEnv && host.env), ...env }).flatMap(([name, value = ""]) =>
    text.includes(name) && name !== "HOME" ? value : [],
  );
  const words = roughWordsIn(text).map((word) => word.slice(word.indexOf("=") + 1));
  return [target.project ?? "", ...values, ...words]
    .filter((path) => isAbsolute(path) && !STOOD_IN_FOR.includes(path))
    .filter((path) => !isInside(path, "/dev") && !isInside(path, "/proc"))
    .find((path) => existsSync(path) && !isVisible(visible, path));
}

/** Whether a complaint of a missing file names one whose folder is there outside the sandbox. */
export function lacksHiddenFolder(complaint: string): boolean {
  return [...complaint.matchAll(MISSING_PATH)].some(([, inShell, inProgram]) =>
    isFolder(dirname(inShell ?? inProgram ?? "")),
  );
}
