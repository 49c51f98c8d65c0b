import { basename, join, resolve } from "node:path";
import { FILE_TYPES, typesOf } from "../../callers/git/file-types.js";
import { GIT_HOOKS, MESSAGE_HOOKS, PRE_COMMIT_CONFIG } from "../../callers/git/hooks.js";
import { sampleTakenBy, takes } from "../../callers/git/picking.js";
import { HARMLESS_FILE, NOWHERE } from "../../events/catalog.js";
import type { FileFilter, FoundHook, Site } from "../../model/discovery.js";
import { exists, isExecutableFile, readStart, shown } from "../../support/files.js";
import { SHELL_WORDS, shellLine } from "../../support/shell.js";
import type { Finder } from "../find/finder.js";
import { type ConfigNode, field, itemsOf, textOf, textsOf } from "../syntax/node.js";
import { isPreCommitStub, ownHooksOf } from "./git.js";
import {
  isReadable,
  isRegex,
  OWN_LANGUAGES,
  readPreCommitConfig,
  STAGES,
  stagesIn,
  switchOf,
} from "./pre-commit-config.js";

const WITH_FILES = ["pre-commit", "pre-merge-commit", "pre-push"];
const MESSAGE_FILE = ".git/COMMIT_EDITMSG";

/** What the framework makes of git's arguments and lines, in variables that start with PRE_COMMIT_. */
const VARIABLES: Readonly<Record<string, string>> = {
  "pre-push": `REMOTE_NAME="$1" REMOTE_URL="$2" LOCAL_BRANCH="\${pushed%% *}" TO_REF="$(git rev-parse HEAD)" \
    REMOTE_BRANCH="$(echo "$pushed" | cut -d ' ' -f 3)" FROM_REF="$(git rev-parse origin/main)"`,
  "prepare-commit-msg": 'COMMIT_MSG_SOURCE="$2"',
  "post-checkout": 'FROM_REF="$(git rev-parse HEAD)" TO_REF="$(git rev-parse HEAD)" CHECKOUT_TYPE="$3"',
  "post-merge": 'IS_SQUASH_MERGE="$1"',
  "post-rewrite": 'REWRITE_COMMAND="$1"',
  "pre-rebase": 'PRE_REBASE_UPSTREAM="$1"',
};

/** These hand their arguments to a shell. */
const FOR_A_SHELL = /^[^'"&|]*\b(?:ssh|ddev|lando|wsl|cmd|eval|watch|parallel|shell)\b/;
const READS_PUSHED = /[^|\\\s]\s*\nwhile (?:IFS=.{0,4} )?read(?: -r)?(?: \w+){4}\s*[;\n]/;

const PYGREP = `import re, sys
given = sys.argv[1:]
end = given.index("--")
has = lambda *names: bool(set(names) & set(given[:end]))
flags = re.I * has("-i", "--ignore-case") | (re.M | re.S) * has("--multiline")
rule = re.compile(given[end + 1].encode(), flags)
parts = lambda file: [file.read()] if has("--multiline") else file
bad = [name for name in given[end + 2:] if any(map(rule.search, parts(open(name, "rb")))) != has("--negate")]
sys.exit("\\n".join(bad) or None)`;

/** Adds each hook of a project's config for the pre-commit framework, at each stage at which git gets to it. */
export function findInPreCommit(finder: Finder, root: string, site: Site): void {
  const file = join(root, PRE_COMMIT_CONFIG);
  const config =
    finder.wants("git") && finder.isNew("pre-commit", root) && finder.open(file, readPreCommitConfig);
  if (!config) return;
  const { folder, finder: ofGit } = ownHooksOf(finder, root);
  const stubs = STAGES.filter((stage) => isPreCommitStub(ofGit, join(folder, stage)));
  // Another file in a stub's place may start the framework too.
  const installed =
    stubs.length > 0
      ? STAGES.filter((stage) => exists(join(folder, stage)))
      : textsOf(field(config, "default_install_hook_types") ?? { line: 1, value: "pre-commit" });
  const defaults = field(config, "default_stages") ? stagesIn(field(config, "default_stages")) : STAGES;

  for (const repo of itemsOf(field(config, "repos")))
    for (const node of itemsOf(field(repo, "hooks"))) {
      const own = stagesIn(field(node, "stages"));
      const stages = [...new Set(own.length > 0 ? own : defaults)].filter((stage) => stage !== "manual");
      const live = stages.filter((stage) => installed.includes(stage));
      const events = live.length > 0 && (own.length === 0 || stubs.length > 0) ? live : stages;
      const command = textOf(node, "entry") ?? textOf(node, "id") ?? "";
      const origin = { file: shown(file), line: node.line };
      const common = { command, caller: "git", origin, ...site } as const;
      if (events.length === 0) {
        const skipped = "it has no stage that git starts";
        finder.add({ ...common, event: "pre-commit", skipped, switchedOff: skipped });
      }
      const hooks = events.map(
        (event): FoundHook => ({
          ...{ ...common, event },
          ...(textOf(repo, "repo") === "local"
            ? localHook(node, config, event, finder, root)
            : { skipped: `it comes from ${textOf(repo, "repo")}, and only pre-commit can run it` }),
        }),
      );
      // A hook that names no stage is meant for those at which it gets a file.
      const meant = own.length > 0 ? hooks : hooks.filter(({ dropped }) => dropped === undefined);
      for (const hook of meant.length > 0 ? meant : hooks.slice(0, 1)) {
        const { event } = hook;
        const remedy = `Add ${event} to \`default_install_hook_types\`, and run \`pre-commit install\`.`;
        const why = `\`pre-commit install\` ${stubs.length > 0 ? "has not" : "does not"} set up git's ${event} hook`;
        if (!installed.includes(event) && stubs.length > 0) Object.assign(hook, { dropped: why, remedy });
        else if (!installed.includes(event)) finder.report("warning", file, undefined, `${why}. ${remedy}`);
        finder.add(hook);
      }
    }
}

function localHook(
  node: ConfigNode,
  config: ConfigNode,
  event: string,
  finder: Finder,
  root: string,
): Partial<FoundHook> {
  const filter: FileFilter = {
    files: [node, config].flatMap((level) => textOf(level, "files") || []),
    exclude: [node, config].flatMap((level) => textOf(level, "exclude") ?? []),
    types: textsOf(field(node, "types")),
    typesOr: textsOf(field(node, "types_or")),
    excludeTypes: textsOf(field(node, "exclude_types")),
  };
  // No file of a trial has these.
  const excluded = filter.excludeTypes.filter(
    (type) => !["executable", "symlink", "directory"].includes(type),
  );
  const unknown =
    [...filter.types, ...filter.typesOr, ...excluded].find((type) => !FILE_TYPES.includes(type)) ??
    [...filter.files, ...filter.exclude].find((source) => !isReadable(source));
  if (unknown !== undefined) return { skipped: `the probe cannot tell which files ${unknown} stands for` };

  const runsAlways = switchOf(field(node, "always_run")) ?? false;
  const getsMessage = MESSAGE_HOOKS.includes(event) && takes(filter, MESSAGE_FILE);
  const none = MESSAGE_HOOKS.includes(event)
    ? `its only file is ${MESSAGE_FILE}, which \`files\`, \`exclude\` or \`types\` leaves out`
    : `${event} has no files`;
  const hasFiles = WITH_FILES.includes(event);
  const { file, never } = hasFiles
    ? sampleTakenBy(filter)
    : getsMessage
      ? { file: MESSAGE_FILE }
      : { never: none };
  const hook: Partial<FoundHook> = { env: { PRE_COMMIT: "1" }, seesOnlyStaged: true };
  const sample = { file: file ?? HARMLESS_FILE, added: leastTextOf(file ?? "") };
  if (hasFiles) hook.picking = { ...filter, runsAlways, sample };
  if (!runsAlways && never !== undefined) {
    hook.dropped = `pre-commit always skips it, as ${never}`;
    hook.remedy =
      "Correct `files`, `exclude` or `types`, in the hook or at the top, or set `always_run: true`.";
  } else if (!runsAlways && file === undefined) hook.refused = "no name was found for a file that it selects";
  const language = textOf(node, "language") ?? "";
  if (!OWN_LANGUAGES.includes(language))
    return { ...hook, skipped: `pre-commit installs it first, as its language is ${language}` };

  const passes = switchOf(field(node, "pass_filenames")) ?? true;
  const { command, flaw, isLost } = commandOf(node, event, passes, finder, root);
  if (flaw !== undefined) {
    finder.report("error", join(root, PRE_COMMIT_CONFIG), node.line, `this hook cannot work, as ${flaw}`);
    return { ...hook, refused: flaw };
  }
  // The checks say why a line's first word does not start.
  if (isLost) return { ...hook, line: command };
  const variables = VARIABLES[event]?.replace(/\w+=/g, "PRE_COMMIT_$&");
  const given = GIT_HOOKS[event]?.args?.(NOWHERE).length ?? 0;
  const lines = [
    // It reads git's list itself, and goes by the first ref that brings a commit.
    event === "pre-push" &&
      `pushed=$(awk -v old="$(git rev-parse origin/main)" 'index($1, "(") != 1 && $2 != old && !seen++')\n[ -n "$pushed" ] || exit 0`,
    event === "post-rewrite" && "cat >/dev/null",
    variables && `export ${variables}`,
    // The files that it selects follow git's own arguments.
    getsMessage ? 'set -- "$1"' : given > 0 && `shift ${given}`,
    !runsAlways && '[ -n "$1" ] || exit 0',
    "unchanged=$(git diff --no-ext-diff)",
    `${command}${passes ? ' "$@"' : ""} </dev/null || exit`,
    `[ "$(git diff --no-ext-diff)" = "$unchanged" ] || ! echo "The hook has changed a file."`,
  ];
  return { ...hook, line: lines.filter(Boolean).join("\n") };
}

/** What a parser of that kind of file takes. */
function leastTextOf(file: string): string {
  const types = typesOf(file);
  if (types.includes("shell")) return "#!/bin/sh\n";
  return types.includes("xml") ? "<a/>\n" : types.includes("json") || types.includes("yaml") ? "{}\n" : "";
}

const WORD = /(?:[^\s'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+/gs;

/** Undefined where a quote is left open. Nothing is expanded, since no shell reads an entry. */
function wordsOfEntry(entry: string): string[] | undefined {
  const unquoted = (text: string): string =>
    text.replace(
      /\\(.)|'([^']*)'|"((?:[^"\\]|\\.)*)"/gs,
      (_, sign, single, double) => sign ?? single ?? double.replace(/\\(["\\])/g, "$1"),
    );
  return entry.replace(WORD, "").trim() === "" ? (entry.match(WORD) ?? []).map(unquoted) : undefined;
}

function losesFirstFile([shell = "", ...words]: string[]): boolean {
  const code = words.pop()?.replace(/\\.|'[^']*'/g, "") ?? "";
  const isInline = /\b(?:ba|da|z)?sh$/.test(shell) && /^(?:-\w+ )*-[a-z]*c$/.test(words.join(" "));
  return isInline && /\$\{?[@*1]/.test(code) && !/\$\{?0|\(\)|\bfunction |\bset -- /.test(code);
}

function commandOf(node: ConfigNode, event: string, passes: boolean, finder: Finder, root: string) {
  const [entry = "", language = ""] = [textOf(node, "entry"), textOf(node, "language")];
  const args = textsOf(field(node, "args"));
  if ([entry, ...args].join().includes("\0")) return { flaw: "it holds a NUL" };
  if (language === "fail") return { command: `! ${shellLine(["printf", "%s\\n", entry])}` };
  if (language === "pygrep")
    return isRegex(entry)
      ? { command: shellLine(["python3", "-I", "-c", PYGREP, ...args, "--", entry]) }
      : { flaw: "its `entry` is no regular expression" };
  const [first, ...rest] = wordsOfEntry(entry) ?? [];
  if (!first) return { flaw: "its `entry` is empty, or leaves a quote open" };
  const sign = entry.match(WORD)?.find((word) => /^(?:&&|\|\|?)$/.test(word));
  if (sign && !FOR_A_SHELL.test(entry))
    return { flaw: `no shell reads its \`entry\`, so ${sign} is only an argument; use bash -c '…' --` };
  if (passes && losesFirstFile([first, ...rest, ...args]))
    return { flaw: `${first} takes the first file for $0, which is not in $1 or $@; end \`entry\` with --` };
  const program = language.endsWith("script") && !first.includes("/") ? `./${first}` : first;
  const path = resolve(root, program);
  const isOwn = program.includes("/") && finder.holds(path);
  if (isOwn && !isExecutableFile(path)) return { command: shellLine([program]), isLost: true };
  const start = String((isOwn && readStart(path, 20_000)) || "");
  if (isOwn && !start.startsWith("#!") && !start.includes("\0"))
    return { flaw: `${basename(path)} does not open with a #! line` };
  if (event === "pre-push" && READS_PUSHED.test(start) && !/PRE_COMMIT|done\s*</.test(start))
    return { flaw: `${first} reads git's list from stdin, which is empty; use $PRE_COMMIT_REMOTE_BRANCH` };
  // It splits that line itself, so it takes a CR and several words, where the kernel would not.
  const [line = ""] = /(?<=^#!).*\r?/.exec(start) ?? [];
  const words = wordsOfEntry(line) ?? [];
  const before = line.endsWith("\r") || words.length > 2 ? words : [];
  const command = shellLine([...before, program, ...rest, ...args]);
  // No shell starts it, so the shell's own words are programs here.
  return { command: SHELL_WORDS.has(program) ? `env ${command}` : command };
}
