import { join } from "node:path";
import { BRANCHES, type Place } from "../../events/catalog.js";
import type { PushKind } from "../../model/scenario.js";
import { isFile } from "../../support/files.js";
import type { Environment } from "../../support/host.js";

interface GitHook {
  args?(place: Place): string[];
  /** Absent where git gives the hook no stdin. */
  line?(index: number, stretch: number, commit?: string): string;
  /** git goes on whatever the exit status. */
  advisory?: boolean;
}

const NO_OBJECT = "0".repeat(40);
const OLD_OBJECT = "1".repeat(40);
const objectId = (index: number): string => `c${index.toString(16).padStart(39, "0")}`;
const branch = (index: number, stretch = 0): string =>
  `refs/heads/topic-${String(index).padStart(9, "0")}${"x".repeat(stretch)}`;

const refUpdate: GitHook["line"] = (index, stretch, commit = objectId(index)) =>
  `${NO_OBJECT} ${commit} ${branch(index, stretch)}\n`;
const messageFile = ({ gitFolder = ".git" }: Place): string[] => [`${gitFolder}/COMMIT_EDITMSG`];

export const GIT_HOOKS: Readonly<Record<string, GitHook>> = {
  "pre-push": {
    args: ({ home }) => ["origin", `${home}/remote.git`],
    line: (index, stretch, commit = objectId(index)) =>
      `${branch(index)} ${commit} ${branch(index, stretch)} ${NO_OBJECT}\n`,
  },
  "pre-receive": { line: refUpdate },
  "post-receive": { line: refUpdate, advisory: true },
  "reference-transaction": { args: () => ["prepared"], line: refUpdate },
  "post-rewrite": {
    args: () => ["rebase"],
    // The format allows extra text after the two names, and nothing else can stretch.
    line: (index, stretch, commit) =>
      `${commit ?? OLD_OBJECT} ${commit ?? objectId(index)}${" ".repeat(stretch)}\n`,
    advisory: true,
  },
  "pre-commit": {},
  "pre-merge-commit": {},
  "prepare-commit-msg": { args: (place) => [...messageFile(place), "message"] },
  "commit-msg": { args: messageFile },
  "post-commit": { advisory: true },
  "applypatch-msg": { args: messageFile },
  "pre-applypatch": {},
  "post-applypatch": { advisory: true },
  "pre-rebase": { args: () => ["main"] },
  "post-checkout": { args: () => [OLD_OBJECT, objectId(0), "1"], advisory: true },
  "post-merge": { args: () => ["0"], advisory: true },
  update: { args: () => [branch(0), NO_OBJECT, objectId(0)] },
  "post-update": { args: () => [branch(0)], advisory: true },
  "push-to-checkout": { args: () => [objectId(0)] },
  "pre-auto-gc": {},
  "post-index-change": { args: () => ["0", "0"], advisory: true },
  "sendemail-validate": { args: ({ file }) => [file, file] },
};

/** What pre-push gets in place of `line`, which moves one branch. The other branch has nothing new. */
export function pushOfKind(kind: PushKind, line: string): string {
  const [local, commit, remote, old] = line.trimEnd().split(" ");
  const other = `${branch(0)} ${old} ${branch(0)} ${NO_OBJECT}\n`;
  return {
    new: `${local} ${commit} ${remote} ${NO_OBJECT}\n`,
    deleted: `(delete) ${NO_OBJECT} ${remote} ${old}\n`,
    forced: `${local} ${old} ${remote} ${commit}\n`,
    tag: `refs/tags/v1.0.0 ${commit} refs/tags/v1.0.0 ${NO_OBJECT}\n`,
    first: line + other,
    last: other + line,
  }[kind];
}

/** Those that see the message of `git commit -m`, in their order. */
export const MESSAGE_HOOKS: readonly string[] = ["prepare-commit-msg", "commit-msg"];

/** It holds a dialogue with git over its stdin and stdout. */
export const DIALOGUE_HOOK = "proc-receive";

/** All of githooks(5), with those that have no sample. */
export const GIT_HOOK_NAMES: readonly string[] = [
  ...Object.keys(GIT_HOOKS),
  ...["fsmonitor-watchman", "p4-changelist", "p4-prepare-changelist", "p4-post-changelist", "p4-pre-submit"],
  DIALOGUE_HOOK,
];

export const isGitHookName = (name: string): boolean => GIT_HOOK_NAMES.includes(name);
export const takesStdin = (name: string): boolean => GIT_HOOKS[name]?.line !== undefined;

export const AUTHOR = { name: "hookproof", email: "hookproof@example.invalid" };

const OF_COMMIT = ["pre-commit", ...MESSAGE_HOOKS, "post-commit"];
const OF_RECEIVER = ["pre-receive", "update", "post-receive", "post-update", "push-to-checkout"];

/** What git sets for a hook, under the command that most often starts it. */
export function gitVariables({ project, commit, gitFolder }: Place, event = ""): Environment {
  if (OF_RECEIVER.includes(event)) {
    // A trial with a scratch repository has that in .git, even where the project is a bare one.
    const isBare = commit === undefined && isFile(join(project, "HEAD"));
    return {
      GIT_DIR: isBare ? "." : ".git",
      ...(event.endsWith("-receive") && { GIT_PUSH_OPTION_COUNT: "0" }),
    };
  }
  return {
    GIT_PREFIX: "",
    ...(gitFolder && { GIT_DIR: gitFolder }),
    ...([...OF_COMMIT, "pre-merge-commit"].includes(event) && {
      GIT_EDITOR: ":",
      GIT_INDEX_FILE: `${gitFolder ?? ".git"}/index`,
    }),
    ...(OF_COMMIT.includes(event) && {
      GIT_AUTHOR_NAME: AUTHOR.name,
      GIT_AUTHOR_EMAIL: AUTHOR.email,
      GIT_AUTHOR_DATE: "@1767268800 +0000",
    }),
    ...(event.includes("merge") && { GIT_REFLOG_ACTION: `merge ${BRANCHES.topic}` }),
  };
}

export const PRE_COMMIT_CONFIG = ".pre-commit-config.yaml";

const spellingsOf = (name: string): string[] =>
  ["yml", "yaml", "json", "jsonc", "toml"].flatMap((kind) =>
    ["", ".", ".config/"].map((start) => `${start}${name}.${kind}`),
  );

/** From a project's root. Of each list, lefthook reads only the first that is there. */
export const LEFTHOOK_CONFIGS = { main: spellingsOf("lefthook"), local: spellingsOf("lefthook-local") };

/** Where it looks for a job's script. `key` is the setting that moves a folder. */
export const LEFTHOOK_SCRIPT_FOLDERS: readonly { folder: string; key?: string }[] = [
  { folder: ".lefthook", key: "source_dir" },
  { folder: ".lefthook-local", key: "source_dir_local" },
  { folder: ".config/lefthook" },
  { folder: ".config/lefthook-local" },
];
