/** A command line as Claude Code takes it apart for a handler's `if`. */
export interface CommandLine {
  /** The words of each simple command, without quotes, assignments and redirections. */
  commands: string[][];
  /** An argument depends on a variable or on another command. */
  hasUnknownWords: boolean;
  /** It has syntax that Claude Code does not look into. */
  isOpaque: boolean;
}

const SUBSTITUTION = String.raw`\$\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|\x60[^\x60]*\x60`;
const WORD = String.raw`(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|${SUBSTITUTION}|[^\s'"\\;&|<>()\x60])+`;
const TOKEN = new RegExp(
  String.raw`#[^\n]*|\\\n|(?:\d*[<>]+[&|]?|&>>?)[ \t]*(?:${WORD})?|([;&|()\n])|(${WORD})|(['"\x60])`,
  "gs",
);
const QUOTED_HEREDOC = /<<-?[ \t]*(['"])(\w+)\1([^\n]*)\n(?:.*?\n)??\t*\2[ \t]*(?=\n|$)/gs;
const ASSIGNMENT = /^[A-Za-z_]\w*=/;
const KEYWORDS = ["if", "then", "elif", "else", "fi", "while", "until", "do", "done", "!"];
const OPAQUE_KEYWORDS = ["for", "case", "function", "{"];

export function takeApart(text: string): CommandLine {
  const line: CommandLine = { commands: [], hasUnknownWords: false, isOpaque: false };
  let words: string[] = [];
  const commands = [words];
  for (const [token, separator, word, openQuote] of text.replace(QUOTED_HEREDOC, "$3").matchAll(TOKEN)) {
    if (openQuote !== undefined) return { commands: [], hasUnknownWords: false, isOpaque: false };
    if (/^\d*<<(?!<)/.test(token) || (separator === "(" && words.length > 0)) line.isOpaque = true;
    if (separator !== undefined) {
      words = [];
      commands.push(words);
    }
    if (word === undefined) continue;
    const live = word
      .replace(/("(?:[^"\\]|\\.)*")|'[^']*'|\\./gs, "$1")
      .replace(/\\.|\$\(\([^()]*\)\)|\$HOME\b/gs, "");
    for (const [inner] of live.matchAll(new RegExp(SUBSTITUTION, "g"))) {
      const nested = takeApart(inner.slice(inner.startsWith("$") ? 2 : 1, -1));
      commands.push(...nested.commands);
      line.isOpaque ||= nested.isOpaque;
      line.hasUnknownWords ||= nested.hasUnknownWords;
    }
    const isFirst = words.length === 0;
    if (isFirst && (ASSIGNMENT.test(word) || KEYWORDS.includes(word))) continue;
    const isUnknown = /\$[\w({@*?]|`/.test(live);
    line.isOpaque ||= live.includes("${") || (isFirst && (isUnknown || OPAQUE_KEYWORDS.includes(word)));
    line.hasUnknownWords ||= isUnknown;
    words.push(word.replace(/'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)/gs, "$1$2$3"));
  }
  return { ...line, commands: commands.filter(({ length }) => length > 0).flatMap(unwrappings) };
}

const WRAPPERS = ["timeout", "env", "command", "nohup", "xargs", "sudo", "nice", "time"];

/** A command, and what it runs if it is a wrapper. */
function unwrappings(words: string[]): string[][] {
  const found = [words];
  for (let rest = words; WRAPPERS.includes(rest[0] ?? ""); ) {
    const start = rest.findIndex(
      (word, index) => index > 0 && !/^(?:-|[\d.]+[smhd]?$)/.test(word) && !ASSIGNMENT.test(word),
    );
    if (start === -1) break;
    rest = rest.slice(start);
    found.push(rest);
  }
  return found;
}
