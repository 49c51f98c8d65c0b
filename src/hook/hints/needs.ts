import { join } from "node:path";

// What a hook's source suggests that it looks for before it does any work.

const DATA_FILE =
  /(?<=^|[\s"'`=(}/])(?<![~/]\/)(?:[\w.-]+\/)*[\w.*-]*\w\.(?:md|txt|json|ya?ml|toml|lock|flag)\b/g;
const NO_DATA =
  /\.\.|settings|hooks?\.json|plugin\.json|^(?:SKILL|README)\b|^(?:tmp|var|etc|usr|dev)\/|\bgit\//;
const LOOKED_UP = /(?:\b(?:command -v|which|type -[pP]|hash) +|\bwhich\(["'])([a-z][\w+-]+)/g;
const SILENCED = /^\s*([a-z][a-z\d-]+) [^=].*(?:\/dev\/null|\|\| *(?:true|:))/;
const MOST = 8;

/** The paths of data files, as from the project's folder. */
export function dataFilesIn(lines: readonly string[]): string[] {
  const text = lines.filter((line) => !/\$\{?HOME|homedir|expanduser|https?:/.test(line)).join("\n");
  const paths = (text.replace(/\$\w+/g, " ").match(DATA_FILE) ?? []).map((path) =>
    join(path.replaceAll("*", "sample")),
  );
  return [...new Set(paths)].filter((path) => !NO_DATA.test(path)).slice(0, MOST);
}

/** The programs that it can do without: it asks whether they are there, or throws their errors away. */
export function optionalProgramsIn(lines: readonly string[]): string[] {
  const names = lines.flatMap((line) =>
    [...[...line.matchAll(LOOKED_UP)].map(([, name = ""]) => name), SILENCED.exec(line)?.[1] ?? ""].filter(
      Boolean,
    ),
  );
  return [...new Set(names)];
}
