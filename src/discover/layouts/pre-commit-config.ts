import { pythonPattern } from "../../callers/git/picking.js";
import { nameList } from "../../events/catalog.js";
import { regexOf } from "../../source/patterns.js";
import { attempt } from "../../support/errors.js";
import { entryOf } from "../../support/json.js";
import { nearestName } from "../../support/text.js";
import {
  BrokenFile,
  type ConfigNode,
  field,
  fieldsOf,
  isObject,
  itemsOf,
  textOf,
  textsOf,
} from "../syntax/node.js";
import { parseYaml } from "../syntax/parsers.js";
import { readText } from "../syntax/read.js";

export const STAGES = `pre-commit pre-merge-commit prepare-commit-msg commit-msg pre-push pre-rebase
  post-checkout post-commit post-merge post-rewrite manual`.split(/\s+/);
const OLD_STAGES = ["commit", "merge-commit", "push"];
/** These need no install. The last two are newer names for the first two. */
export const OWN_LANGUAGES = ["system", "script", "fail", "pygrep", "unsupported", "unsupported_script"];
const INSTALLED_LANGUAGES = nameList(`
  conda coursier dart docker docker_image dotnet golang haskell julia lua node perl python python_venv r ruby
  rust swift`);

export const stagesIn = (node: ConfigNode | undefined): string[] =>
  textsOf(node).map((stage) => (OLD_STAGES.includes(stage) ? `pre-${stage}` : stage));

/** Its YAML is the older one, in which `yes` and `off` are such values too. */
export const switchOf = (node: ConfigNode | undefined): boolean | undefined =>
  typeof node?.value === "boolean"
    ? node.value
    : entryOf({ yes: true, on: true, no: false, off: false }, textOf(node)?.toLowerCase() ?? "");

export const isReadable = (source: string): boolean =>
  attempt(() => new RegExp(regexOf(pythonPattern(source)))) !== undefined;
/** What Python's expressions have, and JavaScript's lack. */
const PYTHONS_OWN = /\(\?(?:P=|\(|[a-z]*-|[a-z]+:)|[*+?}]\+/;
export const isRegex = (source: string): boolean => isReadable(source) || PYTHONS_OWN.test(source);

/** What is wrong with a value, as the end of a sentence about its key. */
type Rule = (node: ConfigNode) => string | undefined;

const text: Rule = (node) => (textOf(node) === undefined ? "must be text; put it in quotes" : undefined);
const flag: Rule = (node) => (switchOf(node) === undefined ? "must be true or false" : undefined);
const mapping: Rule = (node) => (isObject(node) ? undefined : "must hold keys and values");
const regex: Rule = (node) =>
  text(node) ?? (isRegex(textOf(node) ?? "") ? undefined : "is no regular expression");
const oneOf =
  (names: readonly string[]): Rule =>
  (node) => {
    const near = nearestName(String(node.value), names);
    if (names.includes(String(node.value))) return undefined;
    return text(node) ?? `cannot be "${node.value}"${near ? ` (did you mean ${near}?)` : ""}`;
  };
const listOf =
  (rule: Rule): Rule =>
  (node) =>
    Array.isArray(node.value) ? node.value.map(rule).find(Boolean) : "must be a list";

const stages = listOf(oneOf([...STAGES, ...OLD_STAGES]));
const language = oneOf([...INSTALLED_LANGUAGES, ...OWN_LANGUAGES]);
const [texts, mappings] = [listOf(text), listOf(mapping)];
const RULES = {
  top: {
    ...{ repos: mappings, files: regex, exclude: regex, default_stages: stages },
    default_install_hook_types: listOf(oneOf(STAGES.slice(0, -1))),
  },
  repo: { repo: text, rev: text, hooks: mappings },
  hook: {
    ...{ id: text, name: text, entry: text, language, files: regex, exclude: regex, stages },
    ...{ args: texts, types: texts, types_or: texts, exclude_types: texts },
    ...{ always_run: flag, pass_filenames: flag },
  },
};

function refuse({ line }: ConfigNode, why: string): never {
  throw new BrokenFile(`pre-commit fails on every run, as ${why}`, line);
}

function hold(node: ConfigNode, what: string, rules: Record<string, Rule>, needed: readonly string[]): void {
  for (const [key, rule] of Object.entries(rules)) {
    const value = fieldsOf(node).get(key);
    if (value === undefined && needed.includes(key)) refuse(node, `${what} has no \`${key}\``);
    const flaw = value && rule(value);
    if (value && flaw) refuse(value, `\`${key}\` ${flaw}`);
  }
}

/** Throws a BrokenFile for a config that pre-commit turns down. */
export function readPreCommitConfig(file: string): ConfigNode {
  const { root } = parseYaml(readText(file).replace(/\r\n?/g, "\n"), "it", { uniqueKeys: false });
  hold(root, "its config", RULES.top, ["repos"]);
  for (const repo of itemsOf(field(root, "repos"))) {
    const source = textOf(repo, "repo") ?? "";
    const isCloned = !["local", "meta"].includes(source);
    hold(repo, "a repository", RULES.repo, ["repo", "hooks", ...(isCloned ? ["rev"] : [])]);
    if (!isCloned && field(repo, "rev")) refuse(repo, `\`repo: ${source}\` takes no \`rev\``);
    for (const hook of itemsOf(field(repo, "hooks"))) {
      hold(hook, "a hook", RULES.hook, source === "local" ? ["id", "name", "entry", "language"] : ["id"]);
      const language = textOf(hook, "language") ?? "";
      const isInstalled =
        textsOf(field(hook, "additional_dependencies")).length > 0 ||
        (textOf(hook, "language_version") ?? "default") !== "default";
      if (OWN_LANGUAGES.includes(language) && isInstalled)
        refuse(hook, `${language} takes no \`additional_dependencies\` or \`language_version\``);
    }
  }
  return root;
}
