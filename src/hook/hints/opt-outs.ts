import { JOINT, resultsWhenUnset, UNSET } from "./conditions.js";
import { mentions, type Reading } from "./variables.js";

/** A condition, and the result for which the hook leaves. */
interface Gate {
  condition: string;
  isShell: boolean;
  leavesIf: boolean;
}

const GATE_LINES = 12;
/** Saying why, on stdout or stderr, is all that may come before the exit. */
const REMARK = String.raw`(?:(?:echo|printf)\b[^;&|<>\`\n(]*(?:>&2)?|(?:console\.\w+|print|\w+\.std\w+\.write)\((?:[^()=\n]|=sys\.std|(?:JSON\.stringify|json\.dumps)\([^()]*\))*\))[;\s]+`;
const EXIT = String.raw`(?:exit(?: 0)?|(?:(?:process|sys|os|Deno)\._?exit|exit|raise SystemExit)\(0?\))`;
const END = String.raw`\s*(?:[;}\n#]|//|$)`;
const FUNCTION = /^\s*(?:def |(?:export )?(?:async )?function\b|\w+\s*\(\)\s*\{)|=>\s*\{/;
const DEFINITION =
  /^\s*(?:(?:const|let|var|local|readonly|export)\s+)?(\w+)\s*=(?!=)\s*(?:\(\) => )?(.*?);?\s*$/;
/** A script's exit is then an answer, on which its parent may do anything. */
const ASKS_A_SCRIPT =
  /\b(?:if|while|until) (?:! )?(?:(?:ba|z)?sh |node |python3? |\S*\/\S)|\.(?:sh|py|[cm]?js)"? *(?:&&|\|\|) *(?!true|exit|:| )/;
const READS_STDIN = /\b(?:cat|read|jq|head|stdin|STDIN)\b|readFileSync\(0/;

const marked = (value = ""): string => `${UNSET}${value}${UNSET}`;

/**
 * Whether all that the source does with a variable is to leave, where it would go on without it.
 * No value of such a variable can switch anything on. Any form that is not understood counts as no.
 */
export function onlyOptsOut(reading: Reading, lines: readonly string[]): boolean {
  if (lines.some((line) => ASKS_A_SCRIPT.test(line))) return false;
  return usesOf(reading, lines).every(({ statement, index }) => {
    const exit = isInMain(lines, index) ? `(?:${EXIT}|return(?: 0)?)` : EXIT;
    return isOptOut(statement, `(?:${REMARK})*${exit}${END}`);
  });
}

/** Whether the variable seems to lead to an exit before the event is read, whatever is done on the way there. */
export function mayLeaveUnread(reading: Reading, lines: readonly string[]): boolean {
  const read = lines.findIndex((line) => READS_STDIN.test(line));
  const leave = String.raw`(?:(?!fi\b|else\b|\})[^;\n]*[;\n]\s*){0,4}?(?:exit(?: 0)?${END}|(?:process|sys)\.exit\((?![1-9]))`;
  return usesOf(reading, lines).some(
    ({ statement, index }) =>
      index < read &&
      (/^\S/.test(lines[index] ?? "") || isInMain(lines, index)) &&
      isOptOut(statement, leave),
  );
}

/** The statements that use the variable, with each use replaced by what it gives when unset. */
function usesOf(
  { name, aliases }: Reading,
  lines: readonly string[],
): { statement: string; index: number }[] {
  const meanings = new Map([[name, marked()]]);
  return lines.flatMap((line, index) => {
    if (
      !mentions(line, aliases) ||
      /^\s*(?:const|let|var)\s*\{[\w\s,]+\}\s*=\s*process\.env;?\s*$/.test(line)
    )
      return [];
    const [, alias = "", value = ""] = DEFINITION.exec(line) ?? [];
    if (!aliases.includes(alias)) {
      const statement = [unset(line, name, meanings), ...lines.slice(index + 1, index + GATE_LINES)]
        .join("\n")
        .trimStart();
      // A message may name the variable, or show its value.
      return /^(?:echo|printf) [^;&|<>`(]*(?:>&2)?$/.test(line.trim()) ? [] : { statement, index };
    }
    // A guard against recursion sets it for the hook's children.
    if (/^["']?\w*["']?$/.test(value) && !mentions(value, aliases)) return [];
    const meaning = unset(value, name, meanings);
    meanings.set(alias, meaning);
    return !JOINT.test(meaning) && resultsWhenUnset(meaning, false).length > 0
      ? []
      : { statement: "", index };
  });
}

function isOptOut(statement: string, leave: string): boolean {
  const gates = gatesIn(statement, leave);
  // The rest of the line may use the variable for something else.
  const [line = ""] = statement.replace(new RegExp(REMARK, "g"), "").split("\n");
  const isAll = /^case /.test(line) || line.split(UNSET).length === gates[0]?.condition.split(UNSET).length;
  return (
    isAll &&
    gates.length > 0 &&
    gates.every(({ condition, isShell, leavesIf }) => {
      const results = resultsWhenUnset(condition, isShell);
      return results.length > 0 && !results.includes(leavesIf);
    })
  );
}

/** Elsewhere a `return` hands an answer to code that may do anything with it. */
function isInMain(lines: readonly string[], index: number): boolean {
  return /\bmain\b|^\(async/.test(lines.slice(0, index).findLast((line) => FUNCTION.test(line)) ?? "");
}

function unset(text: string, name: string, meanings: ReadonlyMap<string, string>): string {
  const quoted = `["'\`]${name}["'\`]`;
  const read = String.raw`process\.env(?:\.${name}\b|\[${quoted}\])|(?:os\.)?(?:environ\.get|getenv)\(${quoted}(?:,\s*["']([^"']*)["'])?\)|${quoted} in os\.environ|-v ${name}\b`;
  let result = text.replace(new RegExp(read, "g"), (_, fallback?: string) => marked(fallback));
  for (const [alias, meaning] of meanings) {
    const use = String.raw`("?)\$(?:${alias}\b|\{${alias}(?:(,,)|:?\+\w*|:?[-=]([\w.:-]*))?\})\1|(?<![\w."'$])${alias}\b(?:\(\))?(?!["'=])`;
    result = result.replace(new RegExp(use, "g"), (_whole, _quote, lowers?: string, fallback?: string) => {
      if (lowers !== undefined) return meaning.toLowerCase();
      return fallback !== undefined && meaning === marked() ? marked(fallback) : meaning;
    });
  }
  const value = marked(`[^${UNSET}]*`);
  return result
    .replace(new RegExp(String.raw`${marked()}\s*(?:\?\?|\|\||or)\s*["']([^"']*)["']`, "g"), marked("$1"))
    .replace(new RegExp(String.raw`\((${value})\)(?=\??\.)`, "g"), "$1")
    .replace(
      new RegExp(String.raw`(${value})((?:\??\.(?:lower|strip|trim|toLowerCase)\(\))+)`, "g"),
      (_, given: string, calls: string) => (/lower/i.test(calls) ? given.toLowerCase() : given),
    );
}

/** The conditions under which a statement leaves, or none if it may do anything else. */
function gatesIn(statement: string, leave: string): Gate[] {
  const match = (pattern: string): string[] => new RegExp(pattern).exec(statement)?.slice(1) ?? [];
  const [subject, arms] = match(String.raw`^case (\S+) in\s([^]*?)\besac\b`);
  if (arms !== undefined) {
    return arms.split(";;").flatMap((arm) => {
      const [, labels = "", body = ""] = /^\s*\(?([^)]*)\)\s*(.*)/s.exec(arm) ?? [];
      if (arm.trim() === "" || (labels === "*" && /^:?\s*$/.test(body))) return [];
      const leaves = new RegExp(`^${leave}`).test(body);
      return labels.split("|").map((label) => ({
        condition: leaves ? `[ ${subject} = ${label.trim()} ]` : "",
        isShell: true,
        leavesIf: true,
      }));
    });
  }
  const [inProgram] = [
    String.raw`^(?:\} else )?if \(([^\n{};]+?)\)\s*\{?\s*${leave}`,
    String.raw`^(?:el)?if ([^\n:]+):\s*${leave}`,
  ].flatMap(match);
  const [inIf] = match(String.raw`^(?:el)?if ([^\n;]+)[;\n]\s*then\s+${leave}`);
  const [tests, operator] = match(String.raw`^([^\n;]+?)(&&|\|\|)\s*\{?\s*${leave}`);
  const condition = inIf ?? inProgram ?? tests;
  const isShell = inIf !== undefined || inProgram === undefined;
  return condition === undefined
    ? []
    : [{ condition, isShell, leavesIf: condition !== tests || operator === "&&" }];
}
