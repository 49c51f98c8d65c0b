import { dirname, join, resolve } from "node:path";
import { type Case, type CaseEntry, caseOf, flawInCase } from "../model/cases.js";
import type { FoundHook } from "../model/discovery.js";
import type { Pin } from "../model/pins.js";
import { caseOfPin, PINS_NAME, PINS_VERSION } from "../model/pins.js";
import type { Origin, Problem } from "../model/report.js";
import type { FileMatch, KnownFinding, RULES_FILE, Rule, Rules, RuleWaiver } from "../model/rules.js";
import { BASELINE_NAME, BASELINE_VERSION } from "../model/rules.js";
import { violationIn } from "../model/validate.js";
import { parseSize } from "../model/values.js";
import { messageOf } from "../support/errors.js";
import { isInside, realPath, shown } from "../support/files.js";
import type { Host } from "../support/host.js";
import type { JsonPath } from "../support/json.js";
import type { ValueOf } from "../support/schema.js";
import { Finder } from "./find/finder.js";
import { type ConfigNode, type Document, field, itemsOf, nodeAt, plainOf } from "./syntax/node.js";

export const RULES_FILE_NAME = "hookproof.json";

/** A hookproof.json. */
export interface RulesFile extends Rules {
  file: string;
  /** Absolute paths. */
  exclude: string[];
  rules: (Rule & { line: number })[];
  waivers: (RuleWaiver & { line: number })[];
  cases: Case[];
}

const NEWEST = { rulesFile: 1, baseline: BASELINE_VERSION, pins: PINS_VERSION };

type Flaw = [line: number, message: string];

/** A file of ours. Undefined for one that is absent, and for one that is broken, which is reported. */
function readOwnFile(finder: Finder, file: string, input: keyof typeof NEWEST): ConfigNode | undefined {
  const document = finder.read(file);
  const flaws = document ? flawsIn(input, document) : [];
  for (const [line, message] of flaws) finder.report("error", file, line, message);
  return flaws.length > 0 ? undefined : document?.root;
}

export function readRulesFile(finder: Finder, file: string): RulesFile | undefined {
  const root = readOwnFile(finder, file, "rulesFile");
  const pins = readPins(finder, pinsFileBeside(file)).map(({ pin, origin }) => caseOfPin(pin, origin));
  if (root === undefined)
    return pins.length > 0 ? { file, exclude: [], rules: [], waivers: [], cases: pins } : undefined;
  const content = plainOf(root) as ValueOf<typeof RULES_FILE>;
  const { exclude = [], hooks = [], waivers = [], cases = [] } = content;
  const folder = dirname(file);
  const placed = <T extends { match?: FileMatch }>(key: string, entries: readonly T[]) =>
    entries.map((entry, index) => ({
      ...entry,
      line: lineAt(root, [key, index]),
      fits: (hook: FoundHook) => fits(hook, entry.match ?? {}, folder),
    }));
  return {
    file,
    exclude: exclude.map((path) => resolve(folder, path)),
    rules: [
      ...(["failOn", "platforms"] as const).flatMap((key) =>
        key in content ? { [key]: content[key], line: lineAt(root, [key]), fits: () => true } : [],
      ),
      ...placed("hooks", hooks),
    ],
    cases: cases
      .map((entry, index) => caseOf(entry, { file: shown(file), line: lineAt(root, ["cases", index]) }))
      .concat(pins),
    waivers: placed("waivers", waivers),
  };
}

export const pinsFileBeside = (rulesFile: string): string => join(dirname(rulesFile), PINS_NAME);

export function readPins(finder: Finder, file: string): { pin: Pin; origin: Origin }[] {
  return itemsOf(field(readOwnFile(finder, file, "pins"), "pins")).map((node) => ({
    pin: plainOf(node) as Pin,
    origin: { file: shown(file), line: node.line },
  }));
}

function fits(hook: FoundHook, { command = "", file, ...exact }: FileMatch, folder: string): boolean {
  return (
    hook.command.includes(command) &&
    Object.entries(exact).every(([key, value]) => (hook[key as keyof typeof exact] ?? "") === value) &&
    (file === undefined || isInside(resolve(hook.origin.file), resolve(folder, file)))
  );
}

/** How a file of ours falls short of its version and its schema. */
function flawsIn(input: keyof typeof NEWEST, { root, repeats }: Document): Flaw[] {
  const newest = NEWEST[input];
  if (repeats.length > 0) return repeats.map(({ path, line }) => [line, `"${path.at(-1)}" is given twice`]);
  const version = field(root, "version");
  if (typeof version?.value === "number" && version.value > newest) {
    return [[version.line, `it is of version ${version.value}, and this hookproof reads version ${newest}`]];
  }
  const violation = violationIn(input, plainOf(root));
  return violation === undefined ? flawsBeyondSchema(root) : [[lineAt(root, violation.path), violation.text]];
}

function flawsBeyondSchema(root: ConfigNode): Flaw[] {
  const sizes = itemsOf(field(root, "hooks")).flatMap((rule) => itemsOf(field(rule, "sizes")));
  const ofCases = ["cases", "pins"].flatMap((list) =>
    itemsOf(field(root, list)).flatMap((node, index): Flaw[] => {
      const flaw = flawInCase(plainOf(node) as CaseEntry);
      return flaw === undefined ? [] : [[node.line, `${list}[${index}]: ${flaw}`]];
    }),
  );
  const ofSizes = sizes.flatMap(({ line, value }): Flaw[] => {
    try {
      parseSize(String(value));
      return [];
    } catch (error) {
      return [[line, messageOf(error)]];
    }
  });
  return [...ofCases, ...ofSizes];
}

/** Or else the line of as much of the path as is there. */
function lineAt(root: ConfigNode, path: JsonPath): number {
  return nodeAt(root, path)?.line ?? lineAt(root, path.slice(0, -1));
}

export type BaselineEntry = KnownFinding & { line: number; version: number };

/** The entries of a folder's baseline. Undefined for one that is absent, and for one that is broken, which is reported. */
export function readBaseline(folder: string, host: Host, problems: Problem[]): BaselineEntry[] | undefined {
  const finder = new Finder(host, [realPath(folder)], undefined, undefined, { hooks: [], problems });
  const root = readOwnFile(finder, join(folder, BASELINE_NAME), "baseline");
  if (root === undefined) return undefined;
  const version = Number(field(root, "version")?.value);
  const entryOf = (node: ConfigNode) => ({ ...(plainOf(node) as KnownFinding), line: node.line, version });
  return itemsOf(field(root, "findings")).map(entryOf);
}
