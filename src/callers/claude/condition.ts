// A handler's `if`: one permission rule, `Tool` or `Tool(pattern)`.

import { relative } from "node:path";
import { parse, type SyntaxNode } from "unbash";
import { regexPattern, selects } from "../../events/matcher.js";
import { fitsEvent, subjectsOf } from "../../events/matching.js";
import { argvOf, expandWord, shellNodes } from "../../source/shell-words.js";
import { entryOf, valueAt } from "../../support/json.js";
import { regexQuote } from "../../support/text.js";
import type { Caller, DeadName } from "../caller.js";
import { misspelling } from "../matcher-mistakes.js";
import { claudeCatalog } from "./catalog.js";

const RULE = /^([\w-]+(?:__\*)?)(?:\((.*)\))?$/s;

export const meetsCondition: Caller["meets"] = (condition, event, value, project) => {
  if (condition === "") return true;
  const [, tool, pattern = ""] = RULE.exec(condition) ?? [];
  if (tool === undefined || entryOf(claudeCatalog.events, event)?.tool === undefined) return false;
  const used = String(value.tool_name);
  const isItsServer = tool.startsWith("mcp__") && used.startsWith(`${tool.replace(/__\*$/, "")}__`);
  if (!isItsServer && !(used === tool || (tool === "Task" && used === "Agent"))) return false;
  if (pattern === "" || pattern === "*") return true;
  const [command, file] = ["command", "file_path"].map((key) => valueAt(value, ["tool_input", key]));
  if (tool === "Bash") return fitsCommand(pattern, String(command ?? ""));
  // The patterns of other tools are not measured.
  return typeof file === "string" ? fitsFile(pattern, file, project) : true;
};

/** A pattern is held against each simple command of the line, and each command that one of them wraps. */
function fitsCommand(pattern: string, line: string): boolean {
  const script = parse(line);
  if (script.errors?.some(({ message }) => /^unterminated .*(?:quote|backtick)$/.test(message))) return false;
  const nodes = shellNodes(script);
  const commands = nodes.filter((node) => node.type === "Command").map(argvOf);
  const hasUnknownWords = [...commands.flat(), ...nodes.filter(({ type }) => type === "TestCommand")].some(
    isUnknown,
  );
  if (nodes.some(isOpaque) || (hasUnknownWords && !/^[^\s*]+[ :]?\*$/.test(pattern))) return true;
  const stem = pattern.replace(/[ :]\*$/, "");
  const source = `^${stem.split("*").map(regexQuote).join(".*")}${stem === pattern ? "" : "(?: .*)?"}$`;
  const texts = commands.flatMap((words) => unwrapped(words.map((word) => expandWord(word).text)));
  return texts.some((text) => selects(regexPattern(source, "s"), text));
}

/** As in .gitignore, but whatever the case. `//` starts an absolute path. */
function fitsFile(pattern: string, file: string, project: string): boolean {
  const isAbsolute = pattern.startsWith("//");
  const path = isAbsolute || !file.startsWith("/") ? file.replace(/^\//, "") : relative(project, file);
  // The home folder is not known here, so any may be it.
  if (pattern.startsWith("~/")) return fitsFile(`//**/${pattern.slice(2)}`, file, project);
  const glob = pattern.replace(/^\.\/|\/$/g, "");
  const wildcards: Record<string, string> = { "**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]" };
  const body = glob
    .replace(/^\/+/, "")
    .replace(
      /\*\*\/?|\[[^\]]+\]|./gs,
      (part) => wildcards[part] ?? (part.length > 1 ? part.replace(/^\[!/, "[^") : regexQuote(part)),
    );
  return selects(regexPattern(`${glob.includes("/") ? "^" : "(?:^|/)"}${body}(?:/|$)`, "is"), path);
}

export function deadCondition(condition: string, event: string, matcher?: string): DeadName | undefined {
  const shape = entryOf(claudeCatalog.events, event);
  if (condition === "" || shape === undefined) return undefined;
  const quoted = `the condition ${JSON.stringify(condition)}`;
  const dead = (text: string, suggestion?: string): DeadName => ({ text, isCertain: true, suggestion });
  if (shape.tool === undefined) return dead(`${event} is about no tool, so ${quoted} is never met`);
  const [, tool, pattern = ""] = RULE.exec(condition) ?? [];
  if (tool === undefined || /\)\s*(?:\|+|,|or)\s*\w+\(/.test(pattern)) {
    const mended = [condition.trim(), `${condition})`].find((text) => tool === undefined && RULE.test(text));
    const asCommand = /^[a-z][^()|]*$/.test(condition) ? `Bash(${condition})` : undefined;
    return dead(`${quoted} is not one rule of the form Tool or Tool(pattern)`, mended ?? asCommand);
  }
  const tools = subjectsOf(claudeCatalog, shape);
  const used = tools.find(({ name, aliases }) => name === tool || aliases?.includes(tool));
  if (used === undefined && !tool.startsWith("mcp__")) {
    const meant = misspelling(
      tool,
      tools.flatMap(({ name, aliases = [] }) => [name, ...aliases]),
    );
    const text = `${claudeCatalog.title} has no tool that ${quoted} names`;
    return meant ? dead(text, meant + condition.slice(tool.length)) : { text, isCertain: false };
  }
  if (used !== undefined && !fitsEvent(claudeCatalog, matcher, event, { tool_name: used.name }))
    return dead(
      `the matcher ${JSON.stringify(matcher)} leaves out ${tool}, the only tool that ${quoted} takes`,
    );
  if (tool === "Bash" && / (?:&&|\|\|?) /.test(pattern))
    return { text: `${quoted} spans several commands, and is held against one at a time`, isCertain: false };
  const hasBraces = ["Read", "Write", "Edit"].includes(tool) && /\{.*,.*\}/.test(pattern);
  return hasBraces ? dead(`${quoted} has braces, which stand for themselves there`) : undefined;
}

const OPAQUE = /^(?:For|ArithmeticFor|Case|Function|BraceGroup|ParameterExpansion|ProcessSubstitution)$/;
const WRAPPERS = ["timeout", "env", "command", "nohup", "xargs", "sudo", "nice", "time"];
/** An option, a duration or a variable. */
const WRAPPER_ARGUMENT = /^(?:-|[\d.]+[smhd]?$|[A-Za-z_]\w*=)/;

/** It depends on a variable or on another command. */
function isUnknown(word: SyntaxNode): boolean {
  return shellNodes(word).some(
    (part) => part.type === "CommandExpansion" || (part.type === "SimpleExpansion" && part.text !== "$HOME"),
  );
}

/** Syntax that Claude Code does not look into. */
function isOpaque(node: SyntaxNode): boolean {
  if (node.type === "HereDoc") return !node.delimiter?.quoted;
  return node.type === "Command" ? node.name !== undefined && isUnknown(node.name) : OPAQUE.test(node.type);
}

function unwrapped(words: readonly string[]): string[] {
  const found: string[] = [];
  for (const [index, word] of words.entries()) {
    if (index > 0 && WRAPPER_ARGUMENT.test(word)) continue;
    found.push(words.slice(index).join(" "));
    if (!WRAPPERS.includes(word)) break;
  }
  return found;
}
