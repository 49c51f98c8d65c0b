import { readlinkSync, statSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import {
  buildEach,
  closureOf,
  evaluate,
  lacksNix,
  onDisk,
  readDerivation,
  readStore,
} from "../helpers/nix.js";

const PARTS = `
  first = outputOf "first" "echo first";
  second = outputOf "second" "echo second";
  package = runWith "package" { outputs = [ "out" "doc" ]; version = "1.2"; } ''
    mkdir -p $out/bin
    echo tool >$out/bin/tool; chmod +x $out/bin/tool; ln -s tool $out/bin/alias; echo hidden >$out/.hidden
    echo manual >$doc
  '' // { meta.mainProgram = "tool"; passthru.extra = 1; };
  proven = withProofs package { inherit first; };
`;

describe.skipIf(lacksNix)("withProofs", () => {
  let built;
  beforeAll(async () => {
    built = await buildEach(`rec {
      ${PARTS}
      doc = proven.doc;
      nested = withProofs proven { inherit second; skipped.waive = "no network"; };
      file = withProofs (builtins.toFile "settings.json" "{}") { inherit first; };
      refused = withProofs (outputOf "refused" ":") { inherit first; failing = runWith "failing" { } "exit 1"; };
    }`);
  });

  test("every output has the same files, modes and links", () => {
    const { path } = built.proven;
    expect(path).not.toBe(built.package.path);
    expect(readStore(`${path}/.hidden`)).toBe("hidden\n");
    expect(statSync(onDisk(`${path}/bin/tool`)).mode & 0o111).toBe(0o111);
    expect(readlinkSync(onDisk(`${path}/bin/alias`))).toBe("tool");
    expect(built.doc.drvPath).toBe(built.proven.drvPath);
    expect(readStore(built.doc.path)).toBe("manual\n");
  });

  test("a plain file stays a file", () => {
    expect(built.file.name).toBe("settings.json");
    expect(readStore(built.file.path)).toBe("{}");
  });

  test("a proof is a build input, and is not in the closure", async () => {
    expect(readDerivation(built.proven.drvPath).inputDrvs).toContain(built.first.drvPath);
    expect(await closureOf(built.proven.path)).toEqual([built.proven.path]);
  });

  test("one failing proof stops the build", () => {
    expect(built.first.built).toBe(true);
    expect(built.refused.built).toBe(false);
  });

  test("nesting keeps earlier proofs as direct inputs, and records a waiver", () => {
    const { inputDrvs, env } = readDerivation(built.nested.drvPath);
    expect(inputDrvs).toEqual(expect.arrayContaining([built.first.drvPath, built.second.drvPath]));
    expect(JSON.parse(env.hookproof)).toMatchObject({
      copyOf: { out: built.proven.path, doc: built.doc.path },
      proofs: ["first", "second"],
      waived: { skipped: "no network" },
    });
    expect(built.nested.built).toBe(true);
  });

  test("the package's own attributes are kept, and no route leads back to an unproven output", async () => {
    const facts = await evaluate(`let ${PARTS}
      versioned = withProofs proven { version = second; };
      chosen = withProofs (package.doc // { outputSpecified = true; }) { inherit first; };
    in {
      kept = [ versioned.name versioned.meta versioned.extra versioned.doc.extra versioned.version ];
      proof = versioned.proofs.version.name;
      chosen = [ chosen.outputName chosen.outputSpecified (proven ? outputSpecified) ];
      routes = map (output: output.drvPath == versioned.drvPath) (versioned.all ++ [ versioned.doc.out ]);
      unproven = versioned.unproven.drvPath == package.drvPath;
    }`);
    expect(facts).toEqual({
      kept: ["package", { mainProgram: "tool" }, 1, 1, "1.2"],
      proof: "second",
      chosen: ["doc", true, false],
      routes: [true, true, true],
      unproven: true,
    });
  });
});
