// The rules of the source's structure. docs/contributing.md has the map.
import { posix } from "node:path";

/** From the bottom up. A file may import from its own folder and from any row above this one. */
const LAYERS = [
  ["support"],
  ["model"],
  ["source"],
  ["events", "platforms", "secrets"],
  ["callers", "hook"],
  ["run"],
  ["observe"],
  ["describe"],
  ["explore"],
  ["checks", "discover"],
  ["report"],
  ["prove"],
  ["real", "replay"],
  ["nix", "spy"],
  ["library.ts"],
  ["cli", "index.ts"],
  ["vitest.ts"],
];

const folderOf = (file) => file.split("/")[1];
const layerOf = (file) => LAYERS.findIndex((folders) => folders.includes(folderOf(file)));

/** What breaks the layers in `sources`, a map from paths under src/ to text. Type imports count. */
export function layerFaults(sources) {
  const importsOf = (file) =>
    [...sources.get(file).matchAll(/\b(?:from|import) ?\(?"(\.[^"]*)\.js"/g)]
      .map(([, path]) => posix.join(posix.dirname(file), `${path}.ts`))
      .filter((path) => sources.has(path));
  const faults = [];
  const done = new Set();
  const visit = (file, way) => {
    if (way.includes(file)) faults.push(`a circle: ${[...way.slice(way.indexOf(file)), file].join(" -> ")}`);
    if (done.has(file)) return;
    done.add(file);
    if (layerOf(file) < 0) faults.push(`${file} is in no layer`);
    for (const other of importsOf(file)) {
      if (folderOf(other) !== folderOf(file) && layerOf(other) >= layerOf(file))
        faults.push(`${file} imports ${other}, which is not below it`);
      visit(other, [...way, file]);
    }
  };
  for (const file of sources.keys()) visit(file, []);
  return faults;
}
