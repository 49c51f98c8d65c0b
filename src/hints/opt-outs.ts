import { type Condition, holdsWhenUnset, UNSET } from "./conditions.js";
import { mentions, type Reading } from "./variables.js";

const GATE_LINES = 12;
/** Saying why is all that may come before the exit. */
const REMARK = String.raw`(?:(?:echo|printf)\b[^;&|\`\n(]*(?:>&2)?|(?:console\.\w+|print|\w+\.std\w+\.write)\((?:[^()\n]|JSON\.stringify\([^()]*\)|json\.dumps\([^()]*\))*\))[;\s]+`;
const EXIT = String.raw`(?:exit\b|(?:process|sys|os|Deno)\._?exit\(|raise SystemExit)`;
const RETURN = String.raw`return(?: 0)?\s*(?:[;}\n]|$)`;
const FUNCTION = /^\s*(?:def |(?:export )?(?:async )?function\b|\w+\s*\(\)\s*\{)|=>/;

/**
 * Whether all that the source does with a variable is to leave, where it would go on without it.
 * No value of such a variable can switch anything on. Any form that is not understood counts as no.
 */
export function onlyOptsOut({ name, aliases }: Reading, lines: readonly string[]): boolean {
  const meanings = new Map([[name, `${UNSET}${UNSET}`]]);
  return lines.every((line, index) => {
    if (!mentions(line, aliases)) return true;
    if (/^\s*(?:const|let|var)\s*\{[\w\s,]+\}\s*=\s*process\.env;?\s*$/.test(line)) return true;
    const [, alias = "", value = ""] =
      /^\s*(?:(?:const|let|var|local|readonly)\s+)?(\w+)\s*=(?!=)\s*(.*?);?\s*$/.exec(line) ?? [];
    if (aliases.includes(alias)) {
      const meaning = unset(value, name, meanings);
      meanings.set(alias, meaning);
      return holdsWhenUnset({ text: meaning, leavesIf: true }).length > 0;
    }
    const leave = `(?:${REMARK})*(?:${EXIT}${isInMain(lines, index) ? `|${RETURN}` : ""})`;
    const statement = [unset(line, name, meanings), ...lines.slice(index + 1, index + GATE_LINES)].join("\n");
    const gates = gatesIn(statement.trimStart(), leave);
    return gates.length > 0 && gates.every(staysWhenUnset);
  });
}

function staysWhenUnset(gate: Condition): boolean {
  const values = holdsWhenUnset(gate);
  return values.length > 0 && values.every((value) => value !== gate.leavesIf);
}

/** Elsewhere a `return` hands an answer to code that may do anything with it. */
function isInMain(lines: readonly string[], index: number): boolean {
  return /\bmain\b/.test(lines.slice(0, index).findLast((line) => FUNCTION.test(line)) ?? "");
}

/** The text with each use of the variable replaced by what it gives when unset, between two marks. */
function unset(text: string, name: string, meanings: ReadonlyMap<string, string>): string {
  const quoted = `["'\`]${name}["'\`]`;
  const marked = (value = ""): string => `${UNSET}${value}${UNSET}`;
  const read = String.raw`process\.env(?:\.${name}\b|\[${quoted}\])|(?:os\.)?(?:environ\.get|getenv)\(${quoted}(?:,\s*["']([^"']*)["'])?\)|${quoted} in os\.environ|-v ${name}\b`;
  let result = text.replace(new RegExp(read, "g"), (_, fallback?: string) => marked(fallback));
  for (const [alias, meaning] of meanings) {
    const use = String.raw`("?)\$(?:${alias}\b|\{${alias}(?:,,|:?\+\w*|:?[-=]([\w.:-]*))?\})\1|(?<![\w."'$])${alias}\b(?!["'])`;
    result = result.replace(new RegExp(use, "g"), (_whole, _quote, fallback?: string) =>
      fallback !== undefined && meaning === marked() ? marked(fallback) : meaning,
    );
  }
  return result
    .replace(new RegExp(String.raw`${marked()}\s*(?:\?\?|\|\||or)\s*["']([^"']*)["']`, "g"), marked("$1"))
    .replace(
      new RegExp(
        String.raw`(?<![\w\s])\s?\((${marked("[^()]*?")})\)(?=\??\.)|\((${marked("[^()]*?")})\)(?=\??\.)`,
        "g",
      ),
      "$1$2",
    )
    .replace(/\??\.(?:lower|strip|trim|toLowerCase)\(\)/g, "");
}

/** The conditions under which a statement leaves, or none if it may do anything else. */
function gatesIn(statement: string, leave: string): Condition[] {
  const match = (pattern: string): string[] => new RegExp(pattern).exec(statement)?.slice(1) ?? [];
  const [subject, arms] = match(String.raw`^case (\S+) in\s([^]*?)\besac\b`);
  if (arms !== undefined) {
    return arms.split(";;").flatMap((arm) => {
      const [, labels = "", body = ""] = /^\s*\(?([^)]*)\)\s*(.*)/s.exec(arm) ?? [];
      if (arm.trim() === "" || (labels === "*" && /^:?\s*$/.test(body))) return [];
      const leaves = new RegExp(`^${leave}`).test(body);
      return labels
        .split("|")
        .map((label) => ({ text: leaves ? `${subject} = ${label}` : "", leavesIf: true }));
    });
  }
  const [condition] = [
    String.raw`^(?:el)?if ([^\n;]+)[;\n]\s*then\s+${leave}`,
    String.raw`^(?:\} else )?if \(([^\n{};]+?)\)\s*\{?\s*${leave}`,
    String.raw`^(?:el)?if ([^\n:]+):\s*${leave}`,
  ].flatMap(match);
  if (condition !== undefined) return [{ text: condition, leavesIf: true }];
  const [tests, operator] = match(String.raw`^([^\n;]+?)(&&|\|\|)\s*\{?\s*${leave}`);
  return tests === undefined ? [] : [{ text: tests, leavesIf: operator === "&&" }];
}
