/** A variable that a hook's source reads, and the names that stand for it there. */
export interface Reading {
  name: string;
  aliases: string[];
}

const QUOTED_NAME = String.raw`\s*["'\`](\w+)["'\`]`;
const PROGRAM_READS = [
  /\benv\??\.(?!get\b)([A-Za-z_]\w*)/g,
  new RegExp(String.raw`\b(?:env|environ|ENV)(?:\?\.)?\[${QUOTED_NAME}`, "g"),
  new RegExp(
    String.raw`\b(?:(?:env|environ|ENV)\.(?:get|fetch|pop)|[gG]etenv|env::var)\(${QUOTED_NAME}`,
    "g",
  ),
  new RegExp(String.raw`${QUOTED_NAME}\s+(?:not\s+)?in\s+(?:process\.env|(?:os\.)?environ)\b`, "g"),
  /\$ENV\{["']?(\w+)/g,
];
const SHELL_READ = /\$\{?([A-Za-z_]\w*)|(?:-v|printenv)\s+([A-Z_][A-Z\d_]*)\b|\(\(\s*!?\s*([A-Z_][A-Z\d_]*)/g;
const SHELL_TEST =
  /(?:^|[\s;(!]|-c ['"])(?:\[\[?|test|case|if|elif|while)\s|\(\(|(?:&&|\|\|)\s*\{?\s*(?:exit|return)\b/;
/** A variable that says which program to run, or where to go or write: no guess at it could work. */
const NAMES_A_PLACE = /(?:^\s*(?=\S{1,60}:?-(?!true|false|:))|\bcd\s+|>\s*(?=\S*\/))"?\$(?:\{[^}]*\}|\w+)/g;
const ASSIGNMENT = /(?:^|[\s;(])([A-Za-z_]\w*)\s*(?::\s*\w+\s*)?:?=(?![=~>])(.*)/;
/** The shell's own, and those that decide whether any program starts at all. */
const NOT_A_SWITCH =
  /^(?:PATH|HOME|TMPDIR|(?:OLD)?PWD|IFS|ENV|SHELL\w*|SHLVL|USER|LOGNAME|LANG|(?:LC|LD|DYLD)_\w+|(?:BASH|ZSH)\w*|S?RANDOM|SECONDS|LINENO|PPID|E?UID|OSTYPE|HOSTNAME|REPLY|OPT(?:ARG|IND)|PIPESTATUS|FUNCNAME|EPOCH\w+|TMOUT|NODE_(?:OPTIONS|PATH)|PYTHON(?:HOME|PATH)|PYENV\w*|_)$/;

/** The environment variables that shell, JavaScript or Python source reads to decide something. */
export function readingsIn(lines: readonly string[]): Reading[] {
  const text = lines.join("\n");
  const inPrograms = [
    ...PROGRAM_READS.flatMap((pattern) => namesIn(text, pattern)),
    ...destructured(text),
    ...indirect(text),
  ];
  const assigned = assignedInShell(lines);
  const inShell = namesIn(text, SHELL_READ).filter((name) => !assigned.has(name));
  const tests = lines.map((line) => line.replace(NAMES_A_PLACE, " ")).filter((line) => SHELL_TEST.test(line));
  const conditions = lines.filter((line) => /\b(?:if|elif|unless)\b/.test(line));
  const decides = ({ name, aliases }: Reading): boolean => {
    if (!inPrograms.includes(name)) return tests.some((line) => mentions(line, aliases));
    return !/(?:DIR|PATH|HOME|ROOT|FOLDER)$/.test(name) || conditions.some((line) => mentions(line, aliases));
  };
  return [...new Set([...inPrograms, ...inShell])]
    .filter((name) => /^[A-Za-z_]/.test(name) && !NOT_A_SWITCH.test(name))
    .slice(0, 200)
    .map((name) => ({ name, aliases: aliasesOf(name, lines) }))
    .filter(decides);
}

export function mentions(line: string, names: readonly string[]): boolean {
  return names.some((name) => line.includes(name) && new RegExp(String.raw`\b${name}\b`).test(line));
}

function namesIn(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].flatMap((match) => match.slice(1).filter(Boolean));
}

/** `const { A, B: b = "x" } = process.env` */
function destructured(text: string): string[] {
  return namesIn(text, /\{([^{}]{1,400})\}\s*=\s*(?:process\.)?env\b/g).flatMap((list) =>
    namesIn(list, /(?:^|,)\s*([A-Za-z_]\w*)/g),
  );
}

/** Where a name is looked up through a helper or a constant, any word in capitals may be one. */
function indirect(text: string): string[] {
  const looksUpByName =
    /\b(?:env|environ)(?:\[|\.get\()\s*[A-Za-z_]|getenv\(\s*[A-Za-z_]|\$\{![A-Za-z_]/.test(text);
  return looksUpByName ? namesIn(text, /(?<![$\w{])([A-Z][A-Z\d]*(?:_[A-Z\d]+)+)\b(?!\s*=)/g) : [];
}

/** Names that the script sets itself, unless from their own earlier value, as `X=${X:-1}` does. */
function assignedInShell(lines: readonly string[]): Set<string> {
  const text = lines.join("\n");
  const declared = [
    // A message may show an assignment too.
    ...namesIn(text.replace(/"[^"\n]*"|'[^'\n]*'/g, ""), /(?:^|[\s;(])([A-Za-z_]\w*)\+?=/gm),
    ...namesIn(text, /\b(?:for|local|read|mapfile)\s+((?:[-\w]+ *){1,10})/g).flatMap((words) =>
      words.split(" "),
    ),
  ];
  // A script also reads what it sets for its children, such as a guard against recursion.
  const inherited = new Set(namesIn(text, /\$\{([A-Z_][A-Z\d_]*):?[-=+]/g));
  return new Set(
    declared.filter(
      (name) => !inherited.has(name) && !new RegExp(`export +${name.replace(/\W/g, "")}=[^$]`).test(text),
    ),
  );
}

function aliasesOf(name: string, lines: readonly string[]): string[] {
  const aliases = [name];
  for (const line of lines) {
    if (aliases.length > 5 || !mentions(line, aliases)) continue;
    const renamed = new RegExp(String.raw`[{,]\s*${name}\s*:\s*([A-Za-z_]\w*)`).exec(line)?.[1];
    const [, left, right = ""] = ASSIGNMENT.exec(line) ?? [];
    const alias = renamed ?? (mentions(right, aliases) ? left : undefined);
    if (alias !== undefined && !aliases.includes(alias)) aliases.push(alias);
  }
  return aliases;
}
