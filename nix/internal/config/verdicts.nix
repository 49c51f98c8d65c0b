# What is made of many proofs' receipts. Each listing is as src/nix/build/verdicts.ts describes it.
{ runTask }:
given: configs:
let
  job = given // { inherit configs; };
in
rec {
  report = runTask { name = "hookproof-report.txt"; task = "list"; inherit job; };
  # The `report` of a proven config or project. It can be built while a hook fails, but what uses it cannot.
  reportOf = proven: report // { outPath = report.outPath + builtins.substring 0 0 "${proven}"; };
  # It fails with every refusal that the proofs have deferred.
  gate = runTask { name = "hookproof-verdicts"; task = "refuse"; inherit job; };
}
