import { extname, join, resolve } from "node:path";
import { GIT_HOOKS, isGitHookName, LEFTHOOK_SCRIPT_FOLDERS, takesStdin } from "../../callers/git/hooks.js";
import { HARMLESS_FILE, NOWHERE } from "../../events/catalog.js";
import { readShebang } from "../../hook/shebang.js";
import type { Site } from "../../model/discovery.js";
import { isExecutableFile, isFile, isFolder, shown } from "../../support/files.js";
import { mapValues } from "../../support/json.js";
import { shellLine, shellQuote } from "../../support/shell.js";
import type { Finder } from "../find/finder.js";
import { type ConfigNode, field, fieldsOf, isObject, itemsOf, textOf, textsOf } from "../syntax/node.js";
import { variablesOf } from "./events.js";
import { whyUnsupported } from "./git.js";
import { readLefthookConfig, type Setting } from "./lefthook-config.js";

/** One of lefthook's jobs, commands or scripts. */
interface Entry {
  node: ConfigNode;
  name: string;
  script?: string;
  /** The hook and the groups that it is in, the outermost first. */
  outer: ConfigNode[];
}

const SECONDS: Readonly<Record<string, number>> = { ms: 0.001, s: 1, m: 60, h: 3600 };

/** Adds each job of a project's lefthook config, as the command line that lefthook would make of it. */
export function findInLefthook(finder: Finder, root: string, place: Site): void {
  const config = finder.wants("git") ? readLefthookConfig(finder, root) : undefined;
  if (config === undefined) return;
  for (const [event, hook] of fieldsOf(config)) {
    if (!isGitHookName(event)) continue;
    const site = { finder, root, config, event, place };
    const outer = [hook];
    if (field(hook, "parallel")?.value === true && field(hook, "piped")?.value === true)
      refuse(hook, "it is both `parallel` and `piped`", site);
    for (const [name, node] of fieldsOf(field(hook, "commands"))) addJob({ node, name, outer }, site);
    for (const [name, node] of fieldsOf(field(hook, "scripts")))
      addJob({ node, name, outer, script: name }, site);
    addJobsOf(hook, outer, site);
  }
}

function addJobsOf(holder: ConfigNode | undefined, outer: ConfigNode[], site: LefthookSite): void {
  for (const node of itemsOf(field(holder, "jobs"))) {
    const script = textOf(node, "script");
    const name = textOf(node, "name") ?? textOf(node, "run") ?? script ?? "";
    addJob({ node, name, outer, script }, site);
  }
}

function addJob(entry: Entry, site: LefthookSite): void {
  const { node, name, outer, script } = entry;
  const { finder, root, event, place } = site;
  const run = field(node, "run");
  const group = field(node, "group");
  const command = script ?? `${run?.value ?? ""}`;
  const levels = [...outer, node];
  const all = (key: string): string[] => levels.flatMap((level) => textsOf(field(level, key)));
  if (command === "" && itemsOf(field(group, "jobs")).length > 0) addJobsOf(group, levels, site);
  else if (command === "") refuse(node, "a job has no `run`, `script` or `group` of jobs", site);
  else if (script !== undefined && run !== undefined) refuse(node, "a job has both `run` and `script`", site);
  if (command === "" || command.includes("\0")) return;

  const switchedOff = whyOff(levels, [name, ...all("name"), ...all("tags")]);
  const folder = resolve(root, `./${all("root").findLast(Boolean) ?? ""}`);
  const isThere = !finder.holds(folder) || isFolder(folder);
  const env = expanded(Object.assign({}, ...levels.map((level) => variablesOf(field(level, "env")))), site);
  const { file = root, line: at }: Setting = run ?? node;
  for (const line of linesOf(entry, all("glob"), site))
    finder.add({
      command,
      line,
      caller: "git",
      event,
      ...place,
      ...(folder !== place.project && finder.holds(folder) && isThere && { cwd: folder }),
      origin: { file: shown(file), line: at },
      ...(Object.keys(env).length > 0 && { env }),
      seesOnlyStaged: event === "pre-commit",
      getsFileList: command.search(FILE_LIST) >= 0,
      timeout: secondsIn(textOf(node, "timeout") ?? ""),
      condition: levels.map(statesOf).find(Boolean),
      dropped: isThere ? undefined : `its root ${shown(folder)} does not exist`,
      switchedOff,
      skipped: switchedOff ? "it is switched off" : whyUnsupported(event),
    });
}

function refuse({ file, line }: Setting, why: string, { finder, root, event }: LefthookSite): void {
  finder.report("error", file ?? root, line, `lefthook fails every ${event}, as ${why}`);
}

/** The setting that switches a job off, as a clause. `labels` are its names and tags, with those of its groups. */
function whyOff(levels: readonly ConfigNode[], labels: readonly string[]): string | undefined {
  const switches: [key: string, isOff: (setting: ConfigNode) => boolean][] = [
    ["skip", ({ value }) => value === true],
    ["only", ({ value }) => value === false],
    ["exclude_tags", (tags) => textsOf(tags).some((tag) => labels.includes(tag))],
  ];
  for (const [key, isOff] of switches) {
    const setting: Setting | undefined = levels.flatMap((level) => field(level, key) ?? []).find(isOff);
    if (setting?.file) return `\`${key}\` in ${shown(setting.file)} switches it off (line ${setting.line})`;
  }
  return undefined;
}

/** An `only` that an ordinary commit never meets, because it names nothing but states such as a merge. */
function statesOf(level: ConfigNode): string | undefined {
  const only = field(level, "only");
  if (textsOf(only).length === 0 || itemsOf(only).some(isObject)) return undefined;
  return `only: ${textsOf(only).join(", ")}`;
}

/** lefthook fills variables into the values. The user's others may be secret, and no trial has them. */
function expanded(env: Record<string, string>, { finder, root }: LefthookSite): Record<string, string> {
  const known = new Map(Object.entries({ PATH: finder.host.env.PATH, HOME: finder.host.home, PWD: root }));
  const fill = (value: string): string =>
    value.replace(/\$(?:\{([^}]*)\}|(\w+))/g, (_, braced, bare) => known.get(braced ?? bare) ?? "");
  return mapValues(env, fill);
}

/** Of a duration such as "1m30s". */
function secondsIn(duration: string): number | undefined {
  const parts = [...duration.matchAll(/(\d*\.?\d+)(ms|[smh])/g)];
  return (
    parts.reduce((sum, [, count, unit = ""]) => sum + Number(count) * (SECONDS[unit] ?? 0), 0) || undefined
  );
}

/** One git hook of a project's config. */
interface LefthookSite {
  place: Site;
  finder: Finder;
  root: string;
  config: ConfigNode;
  event: string;
}

const FILE_LIST = /["']?\{(?:staged_files|push_files|all_files|files)\}["']?/g;

/** The command lines that lefthook makes of a job: a script runs from each folder that has it. */
function linesOf({ node, name, script }: Entry, globs: readonly string[], site: LefthookSite): string[] {
  const { finder, root, config, event } = site;
  const args = textOf(node, "args");
  const commands =
    script === undefined
      ? [[textOf(node, "run"), args]]
      : scriptsNamed(script, site).map((path) => [
          textOf(node, "runner") || interpreterOf(path, finder),
          shellQuote(path),
          args || '"$@"',
        ]);
  const templateOf = (key: string): string | undefined =>
    key === "lefthook_job_name" ? shellQuote(name) : textOf(config, "templates", key);
  const rc = resolve(root, textOf(config, "rc") ?? "");
  const opening = [
    // lefthook reads git's list itself, unless the job asks for it.
    takesStdin(event) && field(node, "use_stdin")?.value !== true ? "cat >/dev/null\n" : "",
    finder.holds(rc) && isFile(rc) ? `. ${shellQuote(rc)}\n` : "",
  ].join("");
  return commands.map((words) => {
    const command = words.filter(Boolean).join(" ");
    const filled = command.replace(/(?<!\$)\{([\w-]+)\}/g, (whole, key: string) => templateOf(key) ?? whole);
    return opening + withSamples(filled, globs, event);
  });
}

function scriptsNamed(script: string, { root, config, event }: LefthookSite): string[] {
  const paths = LEFTHOOK_SCRIPT_FOLDERS.map(({ folder, key }) =>
    join(root, (key && textOf(config, key)) ?? folder, event, script),
  );
  return paths.some(isFile) ? paths.filter(isFile) : paths.slice(0, 1);
}

/** lefthook gives a script the run bit that it lacks, and the probe changes no file. */
function interpreterOf(path: string, finder: Finder): string | undefined {
  if (!finder.holds(path) || !isFile(path) || isExecutableFile(path)) return undefined;
  const { program = "sh", argument } = readShebang(path) ?? {};
  return shellLine(argument === undefined ? [program] : [program, argument]);
}

function withSamples(command: string, globs: readonly string[], event: string): string {
  const kind = /\.\{?(\w+)/.exec(globs[0] ?? "")?.[1];
  // Any other number in braces is the job's own, as in a pattern.
  const given = GIT_HOOKS[event]?.args?.(NOWHERE).length ?? 0;
  const sample = kind === undefined ? HARMLESS_FILE : `src/sample.${kind}`;
  const isStaged = event === "pre-commit" && (kind !== undefined || command.search(FILE_LIST) >= 0);
  // The staged file of that kind, whose name a trial may vary. Without one, lefthook skips the job.
  const opening = isStaged
    ? `export staged_file="$(git diff --cached --name-only -z -- ':/*${extname(sample)}' | tr '\\0' '\\n' | head -n 1)"\n[ -n "$staged_file" ] || [ -f ${sample} ] || exit 0\n`
    : "";
  const file = isStaged ? `\${staged_file:-${sample}}` : sample;
  const filled = command
    .replace(FILE_LIST, () => `"$(git rev-parse --show-toplevel)/${file}"`)
    .replace(/\{0\}/g, "$*")
    .replace(/(?<!\$)\{([1-9])\}/g, (whole, place) => (Number(place) <= given ? `$${place}` : whole));
  return opening + filled;
}
