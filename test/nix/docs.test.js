import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { buildEach, lacksNix, nixPath, readDerivation, readStore, source } from "../helpers/nix.js";

test.skipIf(lacksNix).each(["docs/nix.md", "docs/nix-reference.md"])(
  "the examples of %s build",
  async (page) => {
    const examples = [...readFileSync(page, "utf8").matchAll(/^```nix\n(.*?)^```/gms)].map(([, code]) =>
      code.replace(/\.\/([\w.-]+)/g, (_, file) => nixPath(`${source}/examples/dotfiles/${file}`)),
    );
    expect(examples).not.toEqual([]);
    const built = await buildEach(
      `{ ${examples.map((code, index) => `example${index} = ${code};`).join("\n")} }`,
    );
    for (const example of Object.values(built)) expect(example.built, example.wholeLog).toBe(true);
  },
);

test.skipIf(lacksNix)("the home of docs/home-manager.md builds", async () => {
  const [, code] = [...readFileSync("docs/home-manager.md", "utf8").matchAll(/^```nix\n(.*?)^```/gms)].at(-1);
  const { home } = await buildEach(`{ home = homeWith "home" ${code}; }`);
  expect(home.built, home.wholeLog).toBe(true);
  expect(readDerivation(home.drvPath).env.checks).toContain("-settings.json");
});

describe.skipIf(lacksNix)("the recipe of docs/nix-modules.md for", () => {
  const recipe = (heading) =>
    readFileSync("docs/nix-modules.md", "utf8").match(
      new RegExp(`^## ${heading}\\n.*?^\`{3}nix\\n(.*?)^\`{3}`, "ms"),
    )[1];
  const flake = `(import ${nixPath(`${source}/flake.nix`)}).outputs { self = null; nixpkgs = null; }`;

  test("devenv proves the settings that devenv would write", async () => {
    const testOf = (change) => `let
      module = (${recipe("devenv")}) { inherit config pkgs; inherit (pkgs) lib; inputs.hookproof = ${flake}; };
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
    const built = await buildEach(`(${recipe("git-hooks.nix")}) {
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
