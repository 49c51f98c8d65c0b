import { basename, dirname, join, resolve } from "node:path";
import type { Dialect } from "../../callers/configs.js";
import { type Agent, COMMAND_KEYS } from "../../callers/index.js";
import { NOWHERE } from "../../events/catalog.js";
import type { FoundHook } from "../../model/discovery.js";
import { credentialsOf } from "../../secrets/recognise.js";
import { shown } from "../../support/files.js";
import { shellLine } from "../../support/shell.js";
import { isNearMiss } from "../../support/text.js";
import { type Finder, LEADS_OUTSIDE } from "../find/finder.js";
import {
  type ConfigNode,
  childrenOf,
  field,
  fieldsOf,
  HANDLER_KEYS,
  isObject,
  itemsOf,
  textOf,
  textsOf,
  underKey,
} from "../syntax/node.js";
import { configKindOf } from "../syntax/read.js";
import type { ConfigFile } from "./loading.js";

/** The hooks in an object that maps events to lists of handlers, or of groups of them. */
export function hooksOfEvents(finder: Finder, source: ConfigFile, events: ConfigNode): FoundHook[] {
  const { file, agent } = source;
  const broken = (node: ConfigNode, message: string): [] => {
    finder.report("error", file, node.line, message);
    return [];
  };
  if (!isObject(events)) return broken(events, '"hooks" is not an object of events');
  const { events: known, title, configs } = agent;
  const { settings = [], strict } = configs.dialect;

  // What was meant as a list of one still gets its finding.
  const unlisted = (event: string, node: ConfigNode): FoundHook[] =>
    looksLikeHook(node) && source.loadResult?.dropped(node)
      ? hooksOfEvents(finder.aside(), source, underKey(event, { line: node.line, value: [node] }))
      : [];

  const ofEntry = (event: string, entry: ConfigNode): FoundHook[] => {
    if (!isObject(entry)) return broken(entry, `an entry of ${event} is not an object`);
    const group = field(entry, "hooks");
    if (group !== undefined && !Array.isArray(group.value))
      return [...broken(group, '"hooks" is not a list'), ...unlisted(event, group)];
    const matcher = field(entry, "matcher");
    if (matcher !== undefined && textOf(matcher) === undefined)
      finder.report("warning", file, matcher.line, '"matcher" is not text, so the probe leaves it out');
    // A group with no handlers yet.
    if (group === undefined && [...fieldsOf(entry).keys()].every((key) => key === "matcher")) return [];
    return (group === undefined ? [entry] : itemsOf(group)).flatMap((node) => {
      if (!isObject(node)) return broken(node, `a hook of ${event} is not an object`);
      const hook = hookOf(finder, source, event, node);
      if (hook === undefined) return [];
      const lack = group === undefined ? 'is not in a group\'s "hooks" list' : 'has no "type"';
      if (strict && (group === undefined || field(node, "type") === undefined)) {
        finder.report("warning", file, node.line, `${title} does not run a hook that ${lack}`);
      }
      return { ...hook, matcher: textOf(matcher) };
    });
  };

  return [...fieldsOf(events)].flatMap(([event, list]) => {
    if (settings.includes(event) || list.value === null) return [];
    if (known.includes(event) && !Array.isArray(list.value))
      return [...broken(list, `${event} is not a list`), ...unlisted(event, list)];
    // An unknown key is a new event if it holds hooks, and otherwise a remark or a setting.
    const entries = itemsOf(list)
      .filter((entry) => !reportMisspelt(finder, file, entry) || fieldsOf(entry).has("hooks"))
      .filter((entry) => known.includes(event) || looksLikeHook(entry));
    return entries.flatMap((entry) => ofEntry(event, entry));
  });
}

/** The hook of one handler. A broken handler is reported. */
export function hookOf(
  finder: Finder,
  source: ConfigFile,
  event: string,
  node: ConfigNode,
): FoundHook | undefined {
  const { file, agent, site, disabled = [], loadResult } = source;
  const handler = readHandler(node, agent.configs.dialect);
  if (typeof handler === "string") return void finder.report("error", file, node.line, handler);
  const { line, cwd, ...rest } = handler;
  const origin = { file: shown(file), line };
  const hook: FoundHook = { ...rest, caller: agent.name, event, origin, ...site };
  const env = { ...source.env, ...handler.env };
  hook.env = Object.keys(env).length > 0 ? env : undefined;
  if (agent.configs.dialect.alwaysWaitsOn?.includes(event)) hook.isAsync = undefined;
  const name = textOf(node, "name") ?? hook.command;
  if (disabled.includes(name)) hook.skipped = "it is switched off";
  const dropped = loadResult?.dropped(node);
  // A misspelt type needs no refusal once it is known what the caller makes of it.
  if (dropped !== undefined) Object.assign(hook, dropped, { refused: undefined });
  hook.switchedOff = loadResult?.switchedOff(name);
  if (cwd !== undefined && (site.project !== undefined || cwd.startsWith("/"))) {
    const folder = resolve(site.project ?? "/", cwd);
    if (finder.holds(folder)) hook.cwd = folder;
    else hook.refused = `its "cwd" ${LEADS_OUTSIDE}`;
  }
  warnOfSurprises(finder, source, hook, node);
  return hook;
}

/** Where the agent reads a handler otherwise than its author is likely to mean it. */
function warnOfSurprises(finder: Finder, source: ConfigFile, hook: FoundHook, node: ConfigNode): void {
  const { file, agent, site } = source;
  const warn = (what: string, line = hook.origin.line): void =>
    finder.report("warning", file, line, `${agent.title} ${what}`);
  const condition = agent.isMeasured && !agent.configs.dialect.conditionKey && field(node, "if");
  if (condition) warn('ignores "if", so the hook runs whatever it says', condition.line);
  const expansion = site.pluginRoot === undefined ? agent.configs.expansion : undefined;
  // A default is fair for a variable of the user's. Others are set too late: the line's own, in lower case, and those for hooks.
  for (const { written, name } of expansion?.defaultsIn(hook.command) ?? []) {
    if (name === name.toUpperCase() && !(name in { ...agent.variables(NOWHERE), ...hook.env })) continue;
    const remedy = `write \${${name}}, or use a script`;
    warn(`replaces ${written} with its default as it loads the file, before ${name} is set; ${remedy}`);
  }
  const unit = hook.timeout === undefined ? undefined : mistakenUnit(hook.timeout, agent);
  const [timeout] = agent.configs.dialect.timeoutKeys.flatMap((key) => field(node, key) ?? []);
  if (unit !== undefined) warn(`counts this hook's timeout in ${unit}`, timeout?.line);
}

/** The caller's unit, where a timeout was plainly written in the other. People give long waits as 1800 or 3600. */
function mistakenUnit(seconds: number, { configs }: Agent): string | undefined {
  if (configs.dialect.countsMilliseconds) return seconds < 0.1 ? "milliseconds" : undefined;
  return seconds % 1000 === 0 ? `seconds, so ${seconds} is ${Math.round(seconds / 60)} minutes` : undefined;
}

function looksLikeHook(node: ConfigNode): boolean {
  return ["hooks", "type", ...COMMAND_KEYS].some((key) => fieldsOf(node).has(key));
}

/** The keys of a hook that its own entry gives, and the line of its command. */
type Handler = Omit<FoundHook, "caller" | "event" | "origin" | "line"> & { line: number };

const TYPES_WITHOUT_STDIN = ["http", "mcp_tool", "prompt", "agent"];

/** One entry of a list of hooks. Gives the reason instead where it registers nothing that could run. */
function readHandler(node: ConfigNode, dialect: Dialect): Handler | string {
  const text = (key: string): string | undefined => textOf(node, key);
  const type = text("type") ?? "command";
  const { asyncKeys = [], wakingKey, failsClosedBy, conditionKey } = dialect;
  const holds = (key?: string, value: unknown = true) =>
    (key && field(node, key)?.value === value) || undefined;
  const handling = {
    isAsync: asyncKeys.some((key) => holds(key)) || undefined,
    wakes: holds(wakingKey),
    failsClosed: failsClosedBy && holds(...failsClosedBy),
    condition: (conditionKey && text(conditionKey)) || undefined,
  };
  const hasCommand = dialect.commandKeys.some((key) => field(node, key) !== undefined);
  if (type !== "command" && (!hasCommand || TYPES_WITHOUT_STDIN.includes(type))) {
    const command = text("url") ?? text("prompt") ?? text("tool") ?? text("command") ?? type;
    const skipped = `a handler of type ${type} has no stdin`;
    return { command, line: node.line, ...handling, skipped };
  }
  const launch = launchOf(node, dialect);
  if (typeof launch === "string") {
    const command = text("powershell");
    return command === undefined ? launch : { command, line: node.line, skipped: "it is for PowerShell" };
  }
  const timeout = dialect.timeoutKeys
    .map((key) => field(node, key)?.value)
    .map((value) => Number(value === 0 ? dialect.zeroTimeout : value))
    .find((value) => value > 0);
  return {
    ...launch,
    ...handling,
    timeout: timeout === undefined ? undefined : timeout / (dialect.countsMilliseconds ? 1000 : 1),
    env: dialect.takes?.includes("env") ? variablesOf(field(node, "env")) : {},
    cwd: dialect.takes?.includes("cwd") ? text("cwd") : undefined,
    name: dialect.takes?.includes("name") ? text("name") : undefined,
    skipped: text("shell") === "powershell" ? "it is for PowerShell" : undefined,
    // Most likely a typo, and skipping it would let a guard that never runs go by.
    refused: type === "command" ? undefined : `its type is "${type}", not "command"`,
  };
}

function launchOf(node: ConfigNode, { commandKeys, programKey }: Dialect): Handler | string {
  const keys = programKey === undefined ? commandKeys : [...commandKeys, programKey];
  const key = keys.find((name) => field(node, name) !== undefined) ?? commandKeys.at(-1) ?? "";
  const source = field(node, key);
  const command = textOf(source);
  if (source === undefined) return `this hook has no "${key}"`;
  if (command === undefined || command.includes("\0")) return `this hook's "${key}" is not text`;
  if (command.trim() === "") return { command, line: source.line, skipped: "its command is empty" };

  const args = field(node, "args");
  const usesShell = key !== programKey || (args === undefined && commandKeys.includes(key));
  if (usesShell) return { command, line: source.line };
  const argv = [command, ...itemsOf(args).map((item) => textOf(item))];
  const isList = args === undefined || Array.isArray(args.value);
  if (!isList || !argv.every((word): word is string => word !== undefined && !word.includes("\0"))) {
    return `this hook's "args" is not a list of strings`;
  }
  return { command: shellLine(argv), argv, line: source.line };
}

/** Reports each key of `node` that holds hooks and is nearly `right`. Says whether there was one. */
export function reportMisspelt(finder: Finder, file: string, node?: ConfigNode, right = "hooks"): boolean {
  const typos = [...fieldsOf(node)].filter(([key, value]) => isNearMiss(key, right) && holdsHooks(value));
  for (const [key, { line }] of typos)
    finder.report("error", file, line, `"${key}" should be "${right}": the hooks under it are never loaded`);
  return typos.length > 0;
}

/** A handler at any depth, or the path of a config, as a plugin's manifest has it. */
function holdsHooks(node: ConfigNode): boolean {
  return textsOf(node).some((text) => text.endsWith(".json")) || commandsUnder(node).length > 0;
}

/** What each handler runs or asks, at any depth. */
export function commandsUnder(node: ConfigNode | undefined): ConfigNode[] {
  const command = HANDLER_KEYS.map((key) => field(node, key)).find((value) => textOf(value) !== undefined);
  return command ? [command] : childrenOf(node).flatMap(commandsUnder);
}

/** An address may hold a secret in any part. */
const ADDRESS_NAME = /(?:HEADERS|PROXY|_UR[LI])(?:_|$)/i;

/** A config's `env`. */
export function variablesOf(node: ConfigNode | undefined): Record<string, string> {
  const settable = [...fieldsOf(node)].filter(
    ([name, { value }]) => /^[A-Za-z_]\w*$/.test(name) && typeof value !== "object" && !/\0/.test(`${value}`),
  );
  return Object.fromEntries(settable.map(([name, { value }]) => [name, `${value}`]));
}

/** The `env` that every hook of a file gets, which is also where people keep API keys. */
export function settingsVariables(finder: Finder, { file, site, agent }: ConfigFile, root: ConfigNode) {
  const pooled = agent.configs.dialect.envFiles;
  if (!pooled || site.pluginRoot !== undefined || configKindOf(file) === "markdown") return {};
  const isPooled = site.project !== undefined && pooled.includes(basename(file));
  const roots = isPooled
    ? pooled.map((name) => finder.aside().read(join(dirname(file), name))?.root)
    : [root];
  const variables = roots.flatMap((node) => Object.entries(variablesOf(field(node, "env"))));
  return Object.fromEntries(
    variables.filter((pair) => !ADDRESS_NAME.test(pair[0]) && credentialsOf(pair).length === 0),
  );
}
