// Every Nix call of the tests goes through this file, which hides what differs between Nix releases.
import { randomUUID } from "node:crypto";
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { execa } from "execa";
import { nixLaunch } from "../host-pkgs/launch.js";
import { command } from "./cli.js";
import { folderWith } from "./files.js";
import { lacks, skipUnless } from "./tools.js";

const launch = nixLaunch();

/** For `skipIf`. */
export const lacksNix = launch.program.includes("/")
  ? skipUnless(existsSync(launch.program), `${launch.program} is missing; see scripts/setup-nix-2.34.sh`)
  : lacks(launch.program);

/** One version of Nix is enough for a slow test. */
export const isSecondNix = process.env.HOOKPROOF_SECOND_NIX === "1";

// All that Nix reads. A flake given by path is copied whole, and this leaves node_modules out of it.
const NIX_SOURCES = [
  ...["flake.nix", "flake.lock", "package.json", "package-lock.json", "tsconfig.json"],
  ...[
    "docs/findings",
    "examples",
    "nix",
    "schemas",
    "scripts/esbuild-flags.json",
    "shell",
    "src",
    "test/host-pkgs",
    "test/nix",
  ],
];

/** The project as it was when this test run first asked, so that an edit midway rebuilds nothing. */
export const source = snapshot(join(dirname(command), "source"));

function snapshot(folder) {
  if (existsSync(folder)) return folder;
  const draft = mkdtempSync(`${folder}-`);
  for (const path of NIX_SOURCES) cpSync(path, join(draft, path), { recursive: true });
  writeFileSync(join(draft, "test/host-pkgs/node.json"), launch.env.HOST_PKGS_NODE);
  // A proof that an earlier run left in the store would not be built again, and so would print nothing.
  appendFileSync(join(draft, "src/cli/main.ts"), `// ${randomUUID()}\n`);
  try {
    renameSync(draft, folder);
  } catch (error) {
    // Another test file was quicker.
    if (!existsSync(folder)) throw error;
    rmSync(draft, { recursive: true });
  }
  return folder;
}

/** A copy of the project for one test to change. */
export function copyOfSource() {
  const folder = folderWith();
  cpSync(source, folder, { recursive: true });
  return folder;
}

/** Runs `nix`, and gives its `log` whether or not it fails. It throws if Nix calls anything deprecated. */
export async function nix(args) {
  const options = { env: launch.env, reject: false, stdin: "ignore" };
  const { failed, stdout, stderr, message } = await execa(launch.program, args, options);
  const log = stripVTControlCharacters(stderr || message || "");
  if (/^warning: .*deprecated/m.test(log)) throw new Error(`nix ${args.join(" ")}\n${log}`);
  return { ok: !failed, stdout, log };
}

async function nixJson(args) {
  const result = await nix(args);
  if (!result.ok) throw new Error(result.log);
  return JSON.parse(result.stdout);
}

/** Any text as a Nix string. */
export function nixString(text) {
  return `"${text.replace(/["\\$]/g, "\\$&").replaceAll("\r", "\\r")}"`;
}

/** A file of this machine as a Nix path. */
export const nixPath = (path) => `(/. + ${nixString(path)})`;

// In an expression, `pkgs` is the stand-in, and the library's functions and test/nix/helpers.nix are in scope.
function withScope(expression, project = source) {
  const scope = `import ${nixPath(join(project, "test/nix/helpers.nix"))}`;
  return ["--impure", "--no-allow-import-from-derivation", "--expr", `with ${scope}; ${expression}`];
}

/** Runs `nix ARGS` on an expression. */
export const nixOn = (args, expression) => nix([...args, ...withScope(expression)]);

export function evaluate(expression, project) {
  return nixJson(["eval", "--json", ...withScope(expression, project)]);
}

/** The log of an evaluation that has to fail. */
export async function evaluationError(expression) {
  const result = await nix(["eval", "--json", ...withScope(expression)]);
  if (result.ok) throw new Error(`This evaluated, to ${result.stdout}: ${expression}`);
  // Later releases quote the source in a trace above the message.
  return result.log.slice(result.log.lastIndexOf("error:"));
}

/**
 * Builds each derivation of an attribute set, in one call, going on past failures. Gives, by name:
 * `built`, `path`, `drvPath`, and the `log` of the derivations whose names begin with that one's.
 */
export async function buildEach(expression, project) {
  const described = await evaluate(
    `builtins.mapAttrs (_: d: { inherit (d) name drvPath; path = d.outPath; }) (${expression})`,
    project,
  );
  const targets = Object.values(described);
  const { log } = await buildDerivations(targets.map(({ drvPath }) => drvPath));
  const built = await validPaths(targets.map(({ path }) => path));
  const lines = log.split("\n");
  const logOf = (name) => lines.filter((line) => line.match(/^(\S+)> /)?.[1].startsWith(name)).join("\n");
  const results = Object.entries(described).map(([key, target]) => [
    key,
    { ...target, built: built.has(target.path), log: logOf(target.name), wholeLog: log },
  ]);
  return Object.fromEntries(results);
}

async function buildDerivations(drvPaths) {
  const suffix = (await isAtLeast(2, 15)) ? "^*" : "";
  return nix([
    "build",
    "--no-link",
    "--keep-going",
    "--timeout",
    "100",
    "-L",
    ...drvPaths.map((path) => path + suffix),
  ]);
}

async function isAtLeast(major, minor) {
  const [, ...version] = (await nix(["--version"])).stdout.match(/(\d+)\.(\d+)/).map(Number);
  return version[0] > major || (version[0] === major && version[1] >= minor);
}

// A failed build can leave its output on disk, so ask Nix.
async function validPaths(paths) {
  const { ok, stdout, log } = await nix(["path-info", "--all"]);
  if (!ok) throw new Error(log);
  return new Set(stdout.split("\n").filter((path) => paths.includes(path)));
}

/** Where a store path is on this machine. */
export const onDisk = (path) => launch.root + path;

export const readStore = (path) => readFileSync(onDisk(path), "utf8");

export async function closureOf(path) {
  const result = await nix(["path-info", "--recursive", path]);
  if (!result.ok) throw new Error(result.log);
  return result.stdout.split("\n");
}

/** A .drv file's `outputs`, `inputDrvs` and `env`. Its own format is stable, which Nix's JSON for it is not. */
export function readDerivation(drvPath) {
  const json = readStore(drvPath)
    .slice("Derive".length)
    .replace(/"(?:[^"\\]|\\.)*"|[()]/gs, (token) => ({ "(": "[", ")": "]" })[token] ?? token);
  const [outputs, inputDrvs, , , , , env] = JSON.parse(json);
  return {
    outputs: Object.fromEntries(outputs),
    inputDrvs: inputDrvs.map(([path]) => path),
    env: Object.fromEntries(env),
  };
}

/** Runs `nix ARGS` on a flake, with the stand-in for nixpkgs and the given folders for other inputs. */
export function nixOnFlake(args, inputs = {}) {
  const overrides = Object.entries({ nixpkgs: join(source, "test/host-pkgs"), ...inputs });
  const flags = overrides.flatMap(([name, folder]) => ["--override-input", name, `path:${folder}`]);
  return nix([...args, "--offline", "--no-write-lock-file", "-L", ...flags]);
}

/** A log of `nix build -L` on one line, without the derivations' names. */
export const unwrapped = (log) => log.replace(/\n\S+> +/g, " ");
