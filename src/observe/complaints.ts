import { basename } from "node:path";
import type { Location } from "../model/trace.js";
import { realVariables, type Setup, type Trial } from "../run/trial.js";
import { nodeTexts, type Script, sitesIn } from "../source/script.js";
import { nearestName, shortened } from "../support/text.js";
import { isAtGate, sourcesOf } from "./setup.js";

/** An interpreter's complaint about the hook's own code. */
export interface Crash {
  /** The line that names the error. */
  line: string;
  /** No other machine, project or environment would cure it. */
  isCertain: boolean;
  /** It does not depend on the event. */
  isOfCode: boolean;
  /** The package that it could not import. */
  lacks?: string;
  at?: Location;
}

const ERROR_LINE =
  /^(?:Uncaught )?(?:[\w.]*\.)??(\w*(?:Error|Exception)|re\.error)\b(?: \[\w+\])?(?::.*)?$/gm;
const TRACE = /^Traceback \(most recent|^ +File ".*", line \d+|^ +at .{1,300}:\d+:\d+\)?$/m;
const MISTAKES =
  /^(?:Key|Type|Attribute|Name|Index|Value|JSONDecode|UnboundLocal|ZeroDivision|Reference|Range|Syntax|Indentation|Tab|Import|Pattern)Error$|^re\.error$/;
const OF_CODE =
  /^(?:Indentation|Tab|Import)Error|^SyntaxError(?!.*JSON)|is not defined|syntax error|bad substitution|illegal option|not found|compile error|Undefined subroutine|Global symbol/i;
const IMPORT = /(?:No module named|Cannot find (?:module|package)) '([^']+)'/;
const OF_SHELL =
  /^(\S[^:]*|.*\/[^:]*): (?:-c: )?(?:line )?\d+: (?:.*: )?(?:syntax error|bad substitution|unbound variable|parameter (?:null or )?not set|illegal option|unexpected EOF|can only be used in a function|not in a function|(?:\[\[|source|function|declare|shopt|pushd|mapfile): not found|[a-z]+_\w+: (?:command )?not found|unexpected operator|integer expression expected|unary operator expected)/i;
/** A filter or a pattern that no input would cure. */
const OF_PATTERN =
  /^(?:jq: (?:error: syntax error|\d+ compile error)|e?grep: (?:Unmatched|Invalid|Trailing backslash|missing closing|unrecognized option)|sed: -e expression #)/;
/** Outside a repository, `git diff` turns down sound options too. */
const OF_GIT =
  /^(?:error: invalid option: --|fatal: unrecognized argument: --|error: unknown option `(?=.*\nusage: git (?!diff --no-index)))([\w-]+).*/m;
const OF_ZEROS = /^fatal: .{0,40}\b0{40}\b.*/m;
/** Python's argparse, which exits 2. */
const OF_ARGUMENTS =
  /^(\S+): error: (?:unrecognized arguments|the following arguments are required|argument )/;
const OF_PERL =
  /^(?:Undefined subroutine|syntax error|Global symbol|Illegal division|Can't (?:use|call|locate object) |Not an? [A-Z]+ reference|Unmatched |Missing right curly).* at (.+?) line \d+/;
const OF_RUBY = /^(.+?):\d+:.*(?:\((?:NoMethod|Name|Type|Key|Argument|Syntax)Error\)$|: ?syntax error)/;
const OF_JQ_INPUT = /^jq: error \(at <stdin>/;
const OF_A_FIELD =
  /^KeyError|NoneType|\b(?:undefined|null|nil)\b|is not iterable|string indices|'str' object|not supported between/;
const END_OF_TRACE = /(?:Error|Exception)\b.*$|^Node\.js v|^\s|^}/;
const MAY_COMPLAIN = /error|exception|^e?grep: |^sed: |^fatal: | line \d+|: \d+: |: line \d+: /im;
/** A variable in capitals may be one that the user's own environment has. */
const USERS_VARIABLE =
  /\b(?!\w*TOOL_)([A-Z][A-Z\d_]+)(?:': *$|'$|: (?:unbound variable|parameter (?:null or )?not set))/;
const INLINE = ['"<string>"', '"<stdin>"', "[eval]"];

/** The hook may rightly count on a field of its tool that the probe does not know. */
export function missesUnknownField(line: string, { sample, scenario: { event } }: Trial): boolean {
  return (
    OF_A_FIELD.test(line) &&
    sample.kind === "json" &&
    sample.hasUnknownTool === true &&
    (event.guessed === true || event.given === undefined)
  );
}

/** A complaint counts only where it names the hook's own code, since a linter or a test run may print one too. */
export function crashIn(trial: Trial, setup: Setup): Crash | undefined {
  const { exitStatus } = trial;
  const { text } = trial.stderr;
  if (!MAY_COMPLAIN.test(text)) return undefined;
  const sources = sourcesOf(setup);
  const own = sources.flatMap(({ path }) => (path === undefined ? [] : basename(path)));
  const assigned = nodeTexts(sources, "assign");
  const has = (words: string): boolean => nodeTexts(sources, "string").some((one) => one.includes(words));
  const lines = text.split("\n");
  const isUsers = (line: string): boolean => {
    const name = USERS_VARIABLE.exec(line)?.[1];
    return name !== undefined && nearestName(name, assigned) === undefined;
  };
  const crash = (line: string, isCertain: boolean): Crash => ({
    line: shortened(line.trim(), 200),
    isCertain: isCertain && !isUsers(line) && !missesUnknownField(line, trial),
    isOfCode: OF_CODE.test(line),
    at: placeIn(text, line, sources),
  });

  const speakers = [...own, "sh", "bash", "dash"];
  const ofShell = lines.find(
    (line) => OF_PATTERN.test(line) || speakers.includes(basename(OF_SHELL.exec(line)?.[1] ?? "")),
  );
  // A test that fails for an empty word only takes the other branch, which may be the right one.
  if (ofShell !== undefined) return crash(ofShell, !/ expected$/.test(ofShell));
  const ofOther = lines
    .map((line) => line.slice(0, 500))
    .find((line) => own.includes(basename((OF_PERL.exec(line) ?? OF_RUBY.exec(line))?.[1] ?? "")));
  if (ofOther !== undefined) return crash(ofOther, true);
  const ofArguments = lines.find((line) => own.includes(OF_ARGUMENTS.exec(line)?.[1] ?? ""));
  const isSet = ([, name = ""]: string[]): boolean => name === "PWD" || name in realVariables(setup);
  if (ofArguments !== undefined) {
    // A variable of the user's, which is empty here, may explain an argument too few but not one too many.
    const isComplete = [...setup.target.command.matchAll(/\$\{?([A-Z]\w*)/g)].every(isSet);
    return { ...crash(ofArguments, isComplete || ofArguments.includes("unrecognized")), isOfCode: true };
  }
  const [ofGit, option] = OF_GIT.exec(text) ?? [];
  if (ofGit !== undefined && has(`--${option}`)) return { ...crash(ofGit, true), isOfCode: true };
  // git's list gives zeros for a branch that is new.
  const [ofZeros] = (setup.caller.sendsLines && OF_ZEROS.exec(text)) || [];
  const hasFallback = (): boolean =>
    sitesIn(sources, "branch").some(
      ({ node }) => /^git .*\$[^|]*$/.test(node.text) && node.children[0]?.line === node.line,
    );
  if (ofZeros !== undefined && (exitStatus !== 0 || !hasFallback())) return crash(ofZeros, exitStatus !== 0);
  const ofJq = lines.find((line) => OF_JQ_INPUT.test(line));
  // A guard gives jq its event. Another hook may give it anything.
  if (ofJq !== undefined) return crash(ofJq, isAtGate(setup));
  // A script may run a one-liner to see whether it fails, and then refuse in its own words.
  const isHandled = exitStatus === 2 && !END_OF_TRACE.test(text.trimEnd().split("\n").at(-1) ?? "");
  const [line, type = ""] = [...text.matchAll(ERROR_LINE)].at(-1) ?? [];
  const frames = lines.filter((frame) =>
    /^ +File "|^ +at |^(?:file:\/)?\/.*:\d+$|^\[eval\]|imported from|^- \//.test(frame),
  );
  if (line === undefined || !TRACE.test(text)) return undefined;
  const places = line.includes("imported from") ? [...frames, line] : frames;
  const names = isHandled ? own : [...own, ...INLINE];
  if (!names.some((name) => places.some((place) => place.includes(name)))) return undefined;
  // To git every failure is a refusal, so a hook may well throw one in its own words.
  const words = /^(?:Error|Exception|RuntimeError): (.{8,20})/.exec(line)?.[1];
  if (setup.caller.sendsLines && words && has(words)) return undefined;
  const imported = importMissedIn(line);
  const lacks = imported && !/^[./]/.test(imported) ? imported : undefined;
  if (imported) return { ...crash(line, true), isOfCode: true, isCertain: !isUsers(line), lacks };
  return crash(line, MISTAKES.test(type) && !/fetch failed|environment|not set/i.test(line));
}

/** The innermost line of the hook's own that a complaint names. Python names it last, and the others first. */
export function placeIn(said: string, complaint: string, scripts: readonly Script[]): Location | undefined {
  const places = [
    ...`${complaint}\n${said}`.matchAll(/([^\s"/(]+?)(?:", line |: line |: | line |:)(\d+)\b/g),
  ].flatMap(([, name, line]) => {
    const file = scripts.find(({ path }) => path !== undefined && basename(path) === name)?.path;
    return file === undefined ? [] : { file, line: Number(line) };
  });
  return said.includes("Traceback") ? places.at(-1) : places[0];
}

/** No value of a variable and no file's text could be the cause of it. */
export function isMistakeInCode(error: string, scripts: readonly Script[]): boolean {
  const missed = /(\w+): (?:command )?not found/.exec(error)?.[1];
  if (missed !== undefined) return nearestName(missed, nodeTexts(scripts, "function")) !== undefined;
  return /is not defined|is not a function|bad substitution|Undefined subroutine|^re\.error|Invalid regular exp|^Unbound|^grep exits|^jq exits 3|^a promise is|, which is always true|^a number is compared with the text "(?!my)/i.test(
    error,
  );
}

/** The package or module that an error says is missing. */
export const importMissedIn = (error: string): string | undefined => IMPORT.exec(error)?.[1];

export const failsToOpenStdin = ({ stderr }: Trial): boolean => stderr.text.includes("/dev/stdin");
