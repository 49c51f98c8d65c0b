// Which of a commit's files the pre-commit framework hands a hook.
import { basename, dirname, extname, join } from "node:path";
import { HARMLESS_FILE } from "../../events/catalog.js";
import type { FileFilter, Handling, Picking } from "../../model/discovery.js";
import type { ScenarioEvent } from "../../model/scenario.js";
import { examplesOf, GAP, matches, type TextPattern } from "../../source/patterns.js";
import { typedNames, typesOf } from "./file-types.js";

/** The explorer follows these words through a hook. */
const [FOLDER, STEM] = ["mydir", "myfile"];
const MOST_PATHS = 3000;

/** One of Python's expressions, without the spaces and comments of its verbose form. */
export function pythonPattern(source: string): TextPattern {
  const flags = /^\s*(?:\(\?[a-z]+\)\s*)+/.exec(source)?.[0] ?? "";
  const pattern = source.replace(
    /\\.|\[\^?\]?(?:\\.|[^\]])*\]|(\(\?#[^)]*\))|(\s|#.*)/g,
    (whole, note, loose) => (note || (loose && flags.includes("x")) ? "" : whole),
  );
  return { pattern, syntax: "regex", ignoresCase: flags.includes("i") };
}

const fits = (source: string, path: string): boolean => matches(pythonPattern(source), path);
const isNamed = ({ files }: FileFilter, path: string): boolean => files.every((one) => fits(one, path));
const isExcluded = ({ exclude }: FileFilter, path: string): boolean => exclude.some((one) => fits(one, path));

function isTyped({ types, typesOr, excludeTypes }: FileFilter, path: string): boolean {
  const own = typesOf(path);
  const has = (type: string): boolean => own.includes(type);
  return types.every(has) && (typesOr.length === 0 || typesOr.some(has)) && !excludeTypes.some(has);
}

export const takes = (filter: FileFilter, path: string): boolean =>
  isTyped(filter, path) && isNamed(filter, path) && !isExcluded(filter, path);

/** Those of an event's files that the hook is run for. */
export function pickedIn({ action, repository }: ScenarioEvent, picking: Picking): string[] {
  const usual = action?.push === undefined ? picking.sample.file : HARMLESS_FILE;
  const file = repository ? repository.change !== "deleted" && repository.file : !action?.staged && usual;
  const paths = [file || [], Object.keys((repository ?? action)?.staged ?? {})]
    .flat()
    .map((path) => join(path));
  return paths.filter((path) => takes(picking, path)).sort();
}

export const withPicked = (
  args: readonly string[] | undefined,
  event: ScenarioEvent,
  { picking }: Handling,
) => (picking ? [...(args ?? []), ...pickedIn(event, picking)] : args);

/** A file that the filter takes, or why there can be none, as a clause. Neither, where that cannot be told. */
export function sampleTakenBy(filter: FileFilter): { file?: string; never?: string } {
  const { files, exclude } = filter;
  const typed = typedNames(STEM).filter((name) => isTyped(filter, name));
  if (typed.length === 0)
    return { never: "no file is of all its `types` at once, and of none that it excludes" };
  const rooted = files.find((one) => /^\^(?:\\\.)?\/(?![?*])[^|]*$/.test(one));
  if (rooted !== undefined) return { never: `no path fits ${rooted}, as none starts with / or ./` };

  // `exclude: ^(?!src/)` is another way to write `files: ^src/`.
  const examples = [
    ...files,
    ...exclude.flatMap((one) => (one.includes("(?!") ? one.replace("(?!", "(?=") : [])),
  ]
    // A bare dot before a letter is meant as one.
    .flatMap((one) => examplesOf(pythonPattern(one.replace(/(?<!\\)\.(?=\w)/g, "\\.")), STEM))
    .map((one) => one.replaceAll(GAP, STEM));
  const names = typed.slice(0, 3);
  // An example may be a folder, an ending, a start or the whole path.
  const whole = examples.flatMap((one) => [
    ...(/\.\w+$/.test(one) ? [one.replace(/^\./, `${FOLDER}/${STEM}.`), one] : []),
    ...names
      .flatMap((name) => [join(one, name), one + name, join(dirname(one), name)])
      .filter((path) => path.includes(one)),
    ...[one, STEM + one, FOLDER + one, join(FOLDER, one)],
  ]);
  const plain = [FOLDER, "src", "."].flatMap((folder) => names.map((name) => join(folder, name)));
  const folders = new Set([...whole.map(dirname), FOLDER]);
  const mixed = [...folders].flatMap((folder) =>
    [...whole, ...typed].map((path) => join(folder, basename(path))),
  );
  const paths = [...new Set([...plain, ...whole, ...mixed])]
    .filter((path) => !/(?:^|\/)(?:\.{0,2}|\.git)(?:\/|$)|\p{Cc}/u.test(path))
    .slice(0, MOST_PATHS);
  const file = paths.find((path) => takes(filter, path));
  if (file !== undefined) return { file };

  const named = paths.filter((path) => isNamed(filter, path));
  // What a negation leaves over is in no example.
  if (
    named.length === 0 ||
    paths.length === MOST_PATHS ||
    [...files, ...exclude].some((one) => /\(\?[!<]|\[\^|\\[SWD]/.test(one))
  )
    return {};
  if (named.some((path) => isTyped(filter, path)))
    return { never: "`exclude` covers every file that it is for" };
  const hasEnding = files.some((one) => /^[^|]*\\\.(?:\w+|\([\w|]+\))\$$/.test(one));
  // A file of any other ending may have a type by its #! line.
  const isPlain = (path: string): boolean => typesOf(path).length > typesOf(STEM).length;
  return hasEnding && named.filter(extname).every(isPlain)
    ? { never: "no file that fits `files` is of its `types`" }
    : {};
}
