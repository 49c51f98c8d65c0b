// Which settings make the installed Claude Code drop a file. Its schema says what each should be, but it
// forgives many, so each rule is broken in a file. `node conformance/claude-settings.mjs` rewrites the table.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { attempt } from "./attempt.mjs";

export const TABLE = fileURLToPath(new URL("../src/callers/claude/settings.generated.json", import.meta.url));
const SAMPLES = { string: "x", integer: 1, number: 1.5, boolean: false, array: [], object: {}, null: null };

async function run(options) {
  const folder = mkdtempSync(join(tmpdir(), "settings-"));
  return attempt("claude", { folder, ...options }).finally(() => rmSync(folder, { recursive: true }));
}

/** This skill shows the model the whole schema. */
export async function settingsSchema() {
  const { requests } = await run({ prompt: "/update-config" });
  const texts = requests.flatMap(({ body }) => body.messages ?? []).flatMap(({ content }) => content);
  const all = texts.map((part) => part.text ?? part).join("\n");
  return JSON.parse(/^## Full Settings JSON Schema\s+```json\n(.*?)^```/ms.exec(all)[1]);
}

/** Runs in the sandbox. Claude Code reads its files anew for each `get_settings`, so one session judges many. */
const ASKER = `
const { readFileSync, writeFileSync } = require("node:fs");
const files = JSON.parse(readFileSync(0, "utf8"));
const [program, ...args] = process.argv.slice(1);
const agent = require("node:child_process").spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });
function askNext() {
  if (files.length === 0) return agent.stdin.end();
  writeFileSync(".claude/settings.json", JSON.stringify(files.shift()));
  const request = { type: "control_request", request_id: String(files.length), request: { subtype: "get_settings" } };
  agent.stdin.write(JSON.stringify(request) + "\\n");
}
require("node:readline").createInterface({ input: agent.stdout }).on("line", (line) => {
  if (!line.includes('"control_response"')) return;
  const { errors = [] } = JSON.parse(line).response.response;
  console.log(JSON.stringify(errors.map(({ path }) => path)));
  askNext();
});
askNext();`;

/** For each of these, as a project's settings, the paths at which it finds an error. */
async function errorsInEach(files) {
  const { stdout, stderr } = await run({
    files: { project: { ".claude/settings.json": "{}" } },
    flags: ["--input-format", "stream-json"],
    argv: (program, args) => [process.execPath, "-e", ASKER, ...program, ...args],
    prompt: JSON.stringify(files),
  });
  const answers = stdout.split("\n").filter(Boolean);
  if (answers.length !== files.length)
    throw new Error(`Claude Code judged ${answers.length} of ${files.length} files: ${stderr.slice(-2000)}`);
  return answers.map((line) => JSON.parse(line));
}

/** Each setting with its path. The step 0 is an item of a list, and "*" any key. */
function settingsIn(schema, path = []) {
  const { properties = {}, items, additionalProperties: others } = schema;
  const children = [...Object.entries(properties), [0, items], ["*", others]];
  return children
    .filter(([step, child]) => (child?.type ?? child?.anyOf) && (path.length > 0 || step !== "hooks"))
    .flatMap(([step, child]) => [
      { path: [...path, step], schema: child, isRequired: schema.required?.includes(step) },
      ...settingsIn(child, [...path, step]),
    ]);
}

/** The values to try for one setting, by name. */
function trialsOf({ schema, isRequired }) {
  const kinds = (schema.anyOf ?? [schema]).flatMap(({ type }) =>
    type === "number" ? [type, "integer"] : type,
  );
  const { least, most, words, aliases } = boundsOf(schema);
  return {
    ...Object.fromEntries(Object.entries(SAMPLES).filter(([kind]) => !kinds.includes(kind))),
    ...(isRequired && { absent: undefined }),
    ...(least !== undefined && { below: least - 1 }),
    ...(most !== undefined && { above: most + 1 }),
    ...(words && { word: "x", ...Object.fromEntries(aliases.map((word) => [`alias ${word}`, word])) }),
  };
}

function boundsOf({ type, minimum, exclusiveMinimum, maximum, description = "", ...schema }) {
  const words = type === "string" ? (schema.enum ?? (schema.const && [schema.const])) : undefined;
  const quoted = [...description.matchAll(/['"`]([\w-]+)['"`]/g)].map(([, word]) => word);
  const least = type === "integer" && exclusiveMinimum !== undefined ? exclusiveMinimum + 1 : minimum;
  const bound = (value) => (Math.abs(value) < Number.MAX_SAFE_INTEGER ? value : undefined);
  const aliases = [...new Set(quoted)].filter((word) => !words?.includes(word));
  return { least: bound(least), most: bound(maximum), words, aliases };
}

export function withValue(holder, [step, ...rest], value) {
  if (step === undefined) return value;
  return step === 0
    ? [withValue(holder?.[0], rest, value)]
    : { ...holder, [step]: withValue(holder?.[step], rest, value) };
}

/** The names of the trials that each setting fails. A file takes one trial of every setting at one depth. */
async function failuresOf(settings) {
  const failed = new Map(settings.map((setting) => [setting, []]));
  const rounds = new Map();
  for (const setting of settings) {
    for (const [index, [name, value]] of Object.entries(trialsOf(setting)).entries()) {
      const key = `${setting.path.length} ${index}`;
      rounds.set(key, [...(rounds.get(key) ?? []), { setting, name, value }]);
    }
  }
  const fileOf = (round) =>
    round.reduce((all, { setting, value }) => withValue(all, setting.path, value), {});
  let open = [...rounds.values()];
  while (open.length > 0) {
    const errors = await errorsInEach(open.map(fileOf));
    open = open.flatMap((round, index) => {
      const hasFailed = ({ setting }) => errors[index].includes(setting.path.join("."));
      for (const { setting, name } of round.filter(hasFailed)) failed.get(setting).push(name);
      // One error can hide another.
      return round.some(hasFailed) ? [round.filter((trial) => !hasFailed(trial))] : [];
    });
  }
  return failed;
}

/** In the form of `Rule` in src/callers/claude/loading.ts. */
function ruleOf({ schema }, failed) {
  const { least, most, words, aliases } = boundsOf(schema);
  const ifFailed = (name, value) => (failed.includes(name) ? value : undefined);
  return {
    kinds: Object.keys(SAMPLES).filter((kind) => !failed.includes(kind)),
    words: ifFailed("word", words?.concat(aliases.filter((word) => !failed.includes(`alias ${word}`)))),
    least: ifFailed("below", least),
    most: ifFailed("above", most),
    isRequired: ifFailed("absent", true),
  };
}

/** The text of the table. */
export async function measureSettings() {
  const failures = await failuresOf(settingsIn(await settingsSchema()));
  const lines = [...failures]
    .filter(([, failed]) => failed.length > 0)
    .map(([setting, failed]) => {
      const key = setting.path.map((step) => step || "*").join(".");
      return `  ${JSON.stringify(key)}: ${JSON.stringify(ruleOf(setting, failed))}`;
    });
  return `{\n${lines.join(",\n")}\n}\n`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(TABLE, await measureSettings());
