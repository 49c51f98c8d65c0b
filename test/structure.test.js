import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { layerFaults } from "../scripts/layers.mjs";
import { CALLERS } from "../src/callers/index.js";

const filesUnder = (folder, ending) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => [`${folder}/${name}`, readFileSync(`${folder}/${name}`, "utf8")]);
const sources = new Map(filesUnder("src", ".ts"));
const written = [...sources].filter(([file]) => !file.includes(".generated."));

test("imports go down only, and never round in a circle", () => {
  expect(layerFaults(sources)).toEqual([]);
});

test.each([
  [{ "src/model/a.ts": 'import type { B } from "../run/b.js";', "src/run/b.ts": "" }, "not below it"],
  [{ "src/checks/a.ts": 'await import("../discover/b.js");', "src/discover/b.ts": "" }, "not below it"],
  [
    { "src/run/a.ts": 'export { b } from "./b.js";', "src/run/b.ts": 'import type { A } from "./a.js";' },
    "a circle",
  ],
  [{ "src/misc/a.ts": "" }, "in no layer"],
])("the check of imports refuses %j", (files, fault) => {
  expect(layerFaults(new Map(Object.entries(files)))).toEqual([expect.stringContaining(fault)]);
});

test("no code outside src/callers names an agent", () => {
  const words = CALLERS.filter(({ name }) => name !== "git").flatMap(({ name, title }) => [name, title]);
  const naming = new RegExp(`(?<![a-z])(?:${words.join("|")})`, "i");
  const others = [...written, ...filesUnder("nix", ".nix")].filter(
    ([file]) => !/^(?:src\/callers|nix\/templates)\//.test(file),
  );
  expect(others.filter(([, text]) => naming.test(text)).map(([file]) => file)).toEqual([]);
});

test("each exported name has one meaning", () => {
  const names = written
    .filter(([file]) => !file.startsWith("src/cli/"))
    .flatMap(([, text]) => [...text.matchAll(/^export (?:async )?\w+\*? (\w+)/gm)].map(([, name]) => name));
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});

test("below the command line, only the host reads the process's environment", () => {
  const readers = written.filter(
    ([file, text]) => !file.startsWith("src/cli/") && /^(?! *\/\*\*).*\bprocess\.env\b/m.test(text),
  );
  expect(readers.map(([file]) => file)).toEqual(["src/support/host.ts"]);
});
