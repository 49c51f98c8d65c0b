const EXTENSIONS =
  "py ts tsx js jsx go rs rb java kt swift c cpp cs php sh nix tf sql css html vue md json yaml yml toml".split(
    " ",
  );
const MOST_EXTENSIONS = 6;

/** The kinds of file that it names, as in `*.py`, `".py"` or `\.(ts|js)`. */
function extensionsIn(lines: readonly string[]): string[] {
  const text = lines.join("\n");
  return EXTENSIONS.filter((name) =>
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
