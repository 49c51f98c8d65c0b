import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import * as library from "../../src/index.js";
import { FINDING_CODES } from "../../src/model/names.generated.js";
import { runProbe } from "../helpers/cli.js";
import { shHook } from "../helpers/files.js";

// Programs are written against all of this. Add to these lists; never take away.
const FLAGS = {
  "": "--shell --checks --size --caller --event --matcher --payload --expect --fail-on --platform --ignore --env --env-case --timeout --cwd --real-home --real-env --isolate --find-interpreter --no-source-hints --explore --format --receipt",
  scan: "--list --verbose --user --caller --trust --config --no-config --jobs --only --cases --write-baseline --real --checks --fail-on --platform --size --env --timeout --no-source-hints --explore --format",
  run: "--command --read --write --content --edit --old --new --tool --input --prompt --commit-message --staged --push --event --payload --only --trace --user --caller --trust --config --env --timeout --verbose --no-config --format",
  init: "--update --trust --timeout --env --explore --jobs --size",
  replay: "--from --against --trust --config --env --timeout --jobs --format",
  explain: "",
  wrap: "--output --force --relative --cap --idle-seconds --no-idle --fail-closed",
  audit:
    "--require --recursive --file --expr --nix --format --arg --argstr --impure --include --inputs-from --no-write-lock-file --offline --option --override-input --refresh --show-trace --store",
  caller: "--install --save --input --timeout --idle --cwd --format",
};
const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

test.each(Object.keys(FLAGS))("probe %s has its flags, and its section has each", async (name) => {
  const { stdout } = await runProbe([name, "--help"].filter(Boolean));
  const flags = [...stdout.matchAll(/^ {2}(?:(-\w), )?(--[\w-]+)/gm)].filter(
    ([, , flag]) => !/help|version/.test(flag),
  );
  expect(flags.map(([, , flag]) => flag).join(" ")).toBe(FLAGS[name]);
  const page = readFileSync("docs/command.md", "utf8")
    .split(/^## /m)
    .find((section) => section.startsWith(`${`probe ${name}`.trim()}\n`));
  expect(flags.filter(([, short, flag]) => !page.includes(flag) && !page.includes(`${short} `))).toEqual([]);
});

test("the exit statuses", async () => {
  const hooks = [[shHook("cat >/dev/null")], [shHook("exit 0")], ["--size", "none", "x"]];
  const results = await Promise.all(hooks.map((args) => runProbe(["--checks", "drain", ...args])));
  expect(results.map(({ exitCode }) => exitCode)).toEqual([0, 1, 2]);
});

test("the package's entry points and exports", () => {
  expect(Object.keys(manifest.bin)).toEqual(["probe", "hookproof"]);
  expect(Object.keys(manifest.exports)).toEqual([".", "./vitest", "./schemas/*.json", "./package.json"]);
  expect(Object.keys(library).sort().join(" ")).toBe(
    "ProbeError audit discover examineCaller formatAudit formatReport probe run scan",
  );
});

test("the finding codes", () => {
  expect(FINDING_CODES.join(" ")).toBe(
    "unread-stdin cannot-start hang held-output socket-stdin late-input size-sensitive blocked-writer " +
      "bad-output wrong-decision unquoted-path never-runs cannot-block folder-sensitive misreads-event crashes content-sensitive stop-loop " +
      "dead-rule hidden-error lost-message not-portable state-sensitive",
  );
});

test("the report's properties", () => {
  const { properties, definitions } = readJson("schemas/report.schema.json");
  const namesOf = (schema) => Object.keys(schema.properties).join(" ");
  expect([{ properties }, definitions.hook, definitions.finding, definitions.trial].map(namesOf)).toEqual([
    "version ok hooks cases real configs problems",
    "command case ok status reason missingPrograms checks caller event matcher origin isolated interpreter control advice seen findings trials notes triggers rules ms",
    "code severity message consequence at source effect fix rerun reproduce causes fromBytes env stderr waiver",
    "bytes writerStatus unreadBytes exitStatus stdin pacing env guessed secondRun",
  ]);
});

test.each([
  ["receipt-v1.json", "report"],
  ["hookproof-v1.json", "config"],
])("the stored %s still fits its schema", (file, schema) => {
  const validate = new Ajv({ allowUnionTypes: true }).compile(readJson(`schemas/${schema}.schema.json`));
  const stored = readJson(`test/release/fixtures/${file}`);
  expect([validate(stored), validate({ ...stored, version: 0 })]).toEqual([true, false]);
});
