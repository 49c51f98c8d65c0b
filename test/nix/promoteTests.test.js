import { beforeAll, describe, expect, test } from "vitest";
import { buildEach, lacksNix, readDerivation } from "../helpers/nix.js";

const CASES = `let
  tool = outputOf "tool" "echo 1.0";
  withTests = tests: tool // { passthru = { inherit tests; }; };
in rec {
  runs = outputOf "runs" "cat \${tool}";
  version = outputOf "version" "[[ $(<\${tool}) == 1.0 ]]";
  fails = runWith "fails" { } "[[ $(<\${tool}) == 2.0 ]]";

  before = withTests { inherit runs version; };
  after = promoteTests before;
  stopped = promoteTests (withTests { inherit runs; nested.deep = { inherit fails; }; });
  shapes = promoteTests (withTests {
    system = runs;
    set = { inherit version; recurseForDerivations = true; override = { __functor = _: _: null; }; };
    list = [ runs ];
  });
  single = promoteTests (withTests runs);
  named = promoteNamedTests [ "set" "other.runs" ] (withTests {
    set = { inherit version; };
    other = { inherit runs fails; };
    broken = throw "for another platform";
  });
}`;

describe.skipIf(lacksNix)("promoteTests", () => {
  let built;
  beforeAll(async () => {
    built = await buildEach(CASES);
  });
  const inputsOf = (name) => readDerivation(built[name].drvPath).inputDrvs;
  const proofsOf = (name) => JSON.parse(readDerivation(built[name].drvPath).env.hookproof).proofs;

  test("two tests are no inputs before it, and both are after", () => {
    const tests = [built.runs.drvPath, built.version.drvPath];
    expect(inputsOf("before").filter((path) => tests.includes(path))).toEqual([]);
    expect(inputsOf("after")).toEqual(expect.arrayContaining(tests));
    expect(built.after.built, built.after.wholeLog).toBe(true);
  });

  test("a failing one, however deep, stops the build", () => {
    expect(proofsOf("stopped")).toEqual(["nested.deep.fails", "runs"]);
    expect(built.stopped.built).toBe(false);
  });

  test("it takes the shapes and names that nixpkgs has", () => {
    expect(proofsOf("shapes")).toEqual(["list.0", "set.version", "tests.system"]);
    expect(proofsOf("single")).toEqual(["tests"]);
    expect(built.shapes.built, built.shapes.wholeLog).toBe(true);
  });

  test("promoteNamedTests leaves the others unevaluated", () => {
    expect(proofsOf("named")).toEqual(["other.runs", "set.version"]);
    expect(built.named.built).toBe(true);
  });
});
