const WORD = /#[^\n]*|((?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|\$\{[^}]*\}|[^\s'"\\;&|<>()`])+)/gs;
const PART = /'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|([^'"\\]+)/gs;
const VARIABLE = /\\([$`"\\])|\$(\w+)|\$\{(\w+)(?::?[-=]([^}]*))?\}/g;

/**
 * The words of a command line, unquoted, with `~` and known variables filled in. It is a guess that
 * leads to a hook's files; what runs is always the line itself.
 */
export function shellWords(line: string, variables: Readonly<Record<string, string>>): string[] {
  const lookUp = (name: string): string | undefined =>
    Object.hasOwn(variables, name) ? variables[name] : undefined;
  const expand = (text: string): string =>
    text.replace(
      VARIABLE,
      (whole, escaped?: string, bare?: string, braced?: string, fallback?: string) =>
        escaped ?? lookUp(bare ?? braced ?? "") ?? (fallback === undefined ? whole : expand(fallback)),
    );
  return [...line.matchAll(WORD)].flatMap(([, word]) => {
    if (word === undefined) return [];
    return word
      .replace(/^~(?=\/|$)/, "${HOME}")
      .replace(
        PART,
        (_, single?: string, double?: string, escaped?: string, plain?: string) =>
          single ?? escaped ?? expand(double ?? plain ?? ""),
      );
  });
}
