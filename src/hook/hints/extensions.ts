const EXTENSIONS =
  "py ts tsx js jsx go rs rb java kt swift c cpp cs php sh nix tf sql css html vue md json yaml yml toml".split(
    " ",
  );
const MOST_EXTENSIONS = 6;
const TAKES_EXTENSION = /suffix|extname|splitext|##\*\.|split\(["']\./;

/** The kinds of file that it names, as in `*.py`, `".py"` or `\.(ts|js)`, or as `"py"` where it takes a name apart. */
function extensionsIn(lines: readonly string[]): string[] {
  const text = lines.join("\n");
  const isBare = (name: string): boolean =>
    TAKES_EXTENSION.test(text) && new RegExp(`["']${name}["']|[{,]\\s*${name}:`).test(text);
  return EXTENSIONS.filter(
    (name) =>
      isBare(name) ||
      new RegExp(
        `(?:[*"'\\\\]\\.|/sample\\.|\\.\\((?:\\?:)?|\\.\\{|\\w\\||[ (]"?(?=${name}"?[|)]))${name}\\b(?![.(])`,
      ).test(text),
  );
}

/** A file of each of the first kinds that the source names. */
export function typedFilesIn(source: readonly string[]): string[] {
  return extensionsIn(source)
    .slice(0, MOST_EXTENSIONS)
    .map((name) => `src/sample.${name}`);
}
