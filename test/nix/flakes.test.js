import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folderWith } from "../helpers/files.js";
import {
  copyOfSource,
  evaluate,
  isSecondNix,
  lacksNix,
  nixOnFlake,
  nixPath,
  onDisk,
  readDerivation,
  source,
} from "../helpers/nix.js";
import { lacks } from "../helpers/tools.js";

const checkExample = (project) =>
  nixOnFlake(["flake", "check", `path:${project}/examples/dotfiles`], { hookproof: source });

describe.skipIf(lacksNix || lacks("direnv", "jq", "shellcheck", "tmux"))("flakes", () => {
  // In an empty store it also fetches and bundles the probe.
  test("nix flake check passes for the project", { timeout: 400_000 }, async () => {
    const project = copyOfSource();
    // Nix 2.8 looks for a template in /nix/store even when its store is in another folder.
    if (onDisk("") !== "" && !isSecondNix) {
      const file = join(project, "flake.nix");
      writeFileSync(file, readFileSync(file, "utf8").replace(/templates\.default = \{[^}]*\};/, ""));
    }
    const { ok, log } = await nixOnFlake(["flake", "check", `path:${project}`]);
    expect(ok, log).toBe(true);
  });

  test("the overlay, lib.mkLib and a plain import give the same library", async () => {
    const libraries = await evaluate(`let
      flake = (import ${nixPath(`${source}/flake.nix`)}).outputs { self = flake; nixpkgs = null; };
    in map (library: [ (builtins.attrNames library) library.probe.drvPath ]) [
      (import ${nixPath(`${source}/nix`)} { inherit pkgs; })
      (flake.lib.mkLib pkgs)
      (pkgs.extend flake.overlays.default).hookproof
    ]`);
    expect(libraries[0][0]).toContain("mkHook");
    expect(libraries).toEqual(Array(3).fill(libraries[0]));
  });

  test.skipIf(process.arch !== "x64")("the template gives a flake whose checks pass", async () => {
    const folder = folderWith();
    const homeManager = folderWith({ "flake.nix": "{ inputs.nixpkgs = { }; outputs = _: { }; }" });
    const path = await evaluate(
      `toString ((import ${nixPath(`${source}/flake.nix`)}).outputs { self = null; nixpkgs = null; }).templates.default.path`,
    );
    cpSync(path, folder, { recursive: true });
    const inputs = { hookproof: source, "home-manager": homeManager };
    const { ok, stdout, log } = await nixOnFlake(
      ["build", "--no-link", "--json", `path:${folder}#checks.x86_64-linux.no-force-push`],
      inputs,
    );
    expect(ok, log).toBe(true);
    expect(readDerivation(JSON.parse(stdout)[0].drvPath).env).toHaveProperty("hookCheck");
  });

  test("nix flake check passes for the example", async () => {
    const { ok, log } = await checkExample(source);
    expect(ok, log).toBe(true);
  });

  test("it fails when one hook of the example is broken", async () => {
    const project = copyOfSource();
    const file = join(project, "examples/dotfiles/hooks.nix");
    const name = 'name = "agent-state";';
    writeFileSync(file, readFileSync(file, "utf8").replace(name, `${name} hookStdin = false;`));
    const { ok, log } = await checkExample(project);
    expect(ok).toBe(false);
    expect(log).toMatch(/agent-state-stdin-check> .*writer exited 141/);
  });
});
