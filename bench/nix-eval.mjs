// Times the evaluation of 500 mkHooks against that of 50, with the nixpkgs stand-in. Nothing is built.
import { fileURLToPath } from "node:url";
import { withDir } from "tmp-promise";
import { $, fs, path } from "zx";
import { nixLaunch } from "../test/host-pkgs/launch.js";

const ROUNDS = 5;
const root = fileURLToPath(new URL("..", import.meta.url));

// A hook's drvPath stands for all its derivations, which Nix also writes to the store.
const hooks = (count) => `let
  pkgs = import ./test/host-pkgs { };
  hookproof = import ./nix { inherit pkgs; };
  hook = n: hookproof.mkHook { name = "hook-\${toString n}"; runtimeInputs = [ pkgs.jq ]; text = "jq .n\${toString n}"; };
in builtins.genList (n: (hook n).drvPath) ${count}`;

/** Rows of `{ what, against, ratio, limit }`. */
export function measure() {
  const { program, env } = nixLaunch();
  const bare = $({ cwd: root, env: { PATH: process.env.PATH, HOME: process.env.HOME, ...env }, quiet: true });
  const commands = [50, 500].map(
    (count) => `${$.quote(program)} eval --impure --expr ${$.quote(hooks(count))}`,
  );
  return withDir(
    async ({ path: folder }) => {
      const report = path.join(folder, "times.json");
      const ratios = [];
      // Short rounds take turns, so that a change in the machine's load falls on both sides.
      for (let round = 0; round < ROUNDS; round++) {
        await bare`hyperfine --shell bash --warmup ${round === 0 ? 1 : 0} --runs 2 --export-json ${report} ${commands}`;
        const [few, many] = (await fs.readJson(report)).results;
        ratios.push(many.median / few.median);
      }
      const ratio = ratios.sort((a, b) => a - b)[Math.floor(ROUNDS / 2)];
      return [{ what: "evaluating 500 mkHooks", against: "50", ratio, limit: 11 }];
    },
    { unsafeCleanup: true },
  );
}
