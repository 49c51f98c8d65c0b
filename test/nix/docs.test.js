import { describe, expect, test } from "vitest";
import { blocksOf, missingFrom, read, stepsIn } from "../docs/pages.js";
import {
  buildEach,
  lacksNix,
  nixPath,
  readDerivation,
  readStore,
  source,
  unwrapped,
} from "../helpers/nix.js";

const flake = `(import ${nixPath(`${source}/flake.nix`)}).outputs { self = null; nixpkgs = null; }`;
const examplesOf = (page) => blocksOf(page).flatMap(({ language, text }) => (language === "nix" ? text : []));

describe.skipIf(lacksNix)("the examples of", () => {
  test("docs/nix.md build", async () => {
    const examples = examplesOf("docs/nix.md").map((code) =>
      code.replace(/\.\/([\w.-]+)/g, (_, file) => nixPath(`${source}/examples/dotfiles/${file}`)),
    );
    expect(examples).not.toEqual([]);
    const built = await buildEach(
      `{ ${examples.map((code, index) => `example${index} = ${code};`).join("\n")} }`,
    );
    for (const example of Object.values(built)) expect(example.built, example.wholeLog).toBe(true);
  });

  test("README.md are refused as it shows", async () => {
    const [[code], [{ shown }]] = [examplesOf("README.md"), stepsIn("README.md")];
    const { hook } = await buildEach(`{ hook = ${code}; }`);
    expect([hook.built, missingFrom(unwrapped(hook.wholeLog), shown)], hook.wholeLog).toEqual([false, []]);
  });

  test("docs/guides/dotfiles.md are a home that is refused, and one that builds", async () => {
    const page = "docs/guides/dotfiles.md";
    const [first, second] = examplesOf(page).map(
      (code) =>
        `((${code}) { hookproof = ${flake}; ${code.includes("pkgs") ? "inherit pkgs; inherit (pkgs) lib;" : ""} })`,
    );
    const { refused, report, home } = await buildEach(`{
      refused = homeWith "refused" ${first};
      report = (modules.home ${first}).report;
      home = homeWith "home" ${second};
    }`);
    expect([refused.built, report.built, home.built], home.wholeLog).toEqual([false, true, true]);
    expect(missingFrom(readStore(report.path), stepsIn(page)[0].shown), readStore(report.path)).toEqual([]);
    expect(readDerivation(home.drvPath).env.checks).toContain("-settings.json");
  });
});

describe.skipIf(lacksNix)("the recipe for", () => {
  test("devenv proves the settings that devenv would write", async () => {
    const testOf = (change) => `let
      module = (${read("examples/devenv/devenv.nix")}) { inherit config pkgs; inherit (pkgs) lib; inputs.hookproof = ${flake}; };
      hook = module.claude.code.hooks.guard // { ${change} };
      config = {
        devenv.root = "/project";
        packages = [ ];
        files."/project/.claude/settings.json".json.hooks.\${hook.hookType} = [
          { inherit (hook) matcher; hooks = [ { type = "command"; inherit (hook) command; } ]; }
        ];
      };
    in outputOf "devenv-test" module.enterTest`;
    const { sound, late } = await buildEach(
      `{ sound = ${testOf("")}; late = ${testOf('matcher = "Edit";')}; }`,
    );
    expect([sound.built, late.built], sound.wholeLog).toEqual([true, false]);
    expect(readStore(sound.path)).toMatch(/PASS .*no-force-push/);
  });

  test("git-hooks.nix proves the project, and has entries that run", async () => {
    const built = await buildEach(`(${read("examples/git-hooks/checks.nix")}) {
      inherit pkgs;
      inherit (pkgs) lib;
      hookproof = ${flake};
      self = ${nixPath(`${source}/examples/project`)};
      system = "any";
      git-hooks.lib.any.run = { src, hooks }: outputOf "entries" ''
        cd \${src}
        \${hooks.valid-json.entry} hookproof.json
        \${hooks.hookproof.entry} --list
      '';
    }`);
    for (const check of Object.values(built)) expect(check.built, check.wholeLog).toBe(true);
    expect(readStore(built["pre-commit"].path)).toContain("no-force-push.sh");
  });
});
