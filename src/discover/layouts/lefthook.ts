import { dirname, extname, join, resolve } from "node:path";
import { GIT_HOOKS, isGitHookName, takesStdin } from "../../callers/git/hooks.js";
import { HARMLESS_FILE } from "../../events/catalog.js";
import { NOWHERE } from "../../events/event.js";
import type { Site } from "../../model/discovery.js";
import { isFolder, shown } from "../../support/paths.js";
import { shellQuote } from "../../support/shell-quote.js";
import type { Finder } from "../find/finder.js";
import type { Node } from "../syntax/node.js";
import { field, fieldsOf, itemsOf, textOf } from "../syntax/node.js";
import { whyUnplayable } from "./git-commands.js";
import { variablesOf } from "./variables.js";

export const LEFTHOOK_FILE = /^\.?lefthook(?:-local)?\.(?:ya?ml|json|toml)$/;

const FILE_LIST = /["']?\{(?:staged_files|push_files|all_files|files)\}["']?/g;

/** Adds each job of a lefthook config, as the command line that lefthook would make of it. */
export function findInLefthook(finder: Finder, file: string, site: Site): void {
  const root = finder.wants("git") ? finder.read(file)?.root : undefined;
  const scripts = textOf(field(root, "source_dir")) ?? ".lefthook";
  for (const [key, { line }] of fieldsOf(root))
    if (key === "extends" || key === "remotes")
      finder.report("warning", file, line, `the jobs that \`${key}\` brings in are not read`);
  const filled = (command: string): string =>
    command.replace(
      /(?<!\$)\{([\w-]+)\}/g,
      (whole, name: string) => textOf(field(field(root, "templates"), name)) ?? whole,
    );
  for (const [event, hook] of fieldsOf(root)) {
    if (!isGitHookName(event) || field(hook, "skip")?.value === true) continue;
    const jobs: [script: string | undefined, job: Node][] = [
      ...[...fieldsOf(field(hook, "commands")).values()].map((job): [undefined, Node] => [undefined, job]),
      ...fieldsOf(field(hook, "scripts")),
      ...jobsUnder(hook).map((job): [string | undefined, Node] => [textOf(field(job, "script")), job]),
    ];
    for (const [script, job] of jobs) {
      const path = script && shellQuote(join(dirname(file), scripts, event, script));
      const run = field(job, "run");
      const command = textOf(run) ?? (path && `${textOf(field(job, "runner")) ?? ""} ${path} "$@"`.trim());
      if (!command || command.includes("\0")) continue;
      const folder = resolve(dirname(file), textOf(field(job, "root")) ?? ".");
      const env = variablesOf(field(job, "env"));
      finder.add({
        ...{
          command: script ?? command,
          line: lineOf(filled(command), job, event),
          caller: "git",
          event,
          ...site,
        },
        origin: { file: shown(file), line: (run ?? job).line },
        ...(Object.keys(env).length > 0 && { env }),
        ...(folder !== site.project && finder.holds(folder) && isFolder(folder) && { cwd: folder }),
        skipped: field(job, "skip")?.value === true ? "it is switched off" : whyUnplayable(event),
      });
    }
  }
}

function jobsUnder(node: Node | undefined): Node[] {
  return itemsOf(field(node, "jobs")).flatMap((job) => [job, ...jobsUnder(field(job, "group"))]);
}

function lineOf(command: string, job: Node, event: string): string {
  const glob = field(job, "glob");
  const kind = /\.\{?(\w+)/.exec(textOf(itemsOf(glob)[0] ?? glob) ?? "")?.[1];
  // Any other number in braces is the job's own, as in a pattern.
  const given = GIT_HOOKS[event]?.args?.(NOWHERE).length ?? 0;
  const sample = kind === undefined ? HARMLESS_FILE : `src/sample.${kind}`;
  const isStaged = event === "pre-commit" && (kind !== undefined || command.search(FILE_LIST) >= 0);
  // The staged file of that kind, whose name a trial may vary. Without one, lefthook skips the job.
  const opening = isStaged
    ? `export staged_file="$(git diff --cached --name-only -z -- ':/*${extname(sample)}' | tr '\\0' '\\n' | head -n 1)"\n[ -n "$staged_file" ] || [ -f ${sample} ] || exit 0\n`
    : "";
  const line =
    opening +
    command
      .replace(
        FILE_LIST,
        () => `"$(git rev-parse --show-toplevel)/${isStaged ? `\${staged_file:-${sample}}` : sample}"`,
      )
      .replace(/\{0\}/g, "$*")
      .replace(/(?<!\$)\{([1-9])\}/g, (whole, place: string) =>
        Number(place) <= given ? `$${place}` : whole,
      );
  // lefthook reads git's list itself, unless the job asks for it.
  return takesStdin(event) && field(job, "use_stdin")?.value !== true ? `cat >/dev/null\n${line}` : line;
}
