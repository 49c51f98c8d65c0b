import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";
import { bundles } from "./test/helpers/build-command.js";

const scriptsAsText = {
  name: "scripts-as-text",
  // As the loaders of scripts/esbuild-flags.json have it.
  transform: (source, id) =>
    /\.(?:sh|py|tracer\.cjs)$/.test(id) ? `export default ${JSON.stringify(source)};` : undefined,
};

const project = (test) => ({
  plugins: [scriptsAsText],
  // The library as users get it, which also loads a second sooner than its source, in each test file.
  resolve: { alias: [{ find: /^(?:\.\.\/)+src\/(index|vitest)\.js$/, replacement: `${bundles}/lib/$1.js` }] },
  test: {
    server: { deps: { external: [/\.cache\/command-/] } },
    // Tests wait on real processes, and no verdict may depend on how fast the machine is.
    testTimeout: 120_000,
    chaiConfig: { truncateThreshold: 400 },
    hookTimeout: 240_000,
    ...test,
  },
});

/** A fresh machine knows no durations, and a file's size says little of them. */
const LONGEST = [
  ...[
    "conformance/whole-way",
    "pins/pins",
    "projects",
    "release/install",
    "conformance/real",
    "explore/session",
  ],
  ...["nix/home-manager", "conformance/profiles", "nix/docs", "docs/findings", "explore/exploring"],
  ...["prove/git-hooks", "explore/twins", "nix/privateFiles", "corpus", "run/caches/caches"],
  ...["explore/one-fault", "nix/desktop", "nix/agent", "nix/proveProject", "prove/git-managers"],
  ...["nix/keeping", "nix/scale", "nix/flakes", "nix/whole-home", "conformance/replay", "conformance/pi"],
].map((name) => fileURLToPath(new URL(`test/${name}.test.js`, import.meta.url)));

/** So that no worker runs alone at the end. */
class LongestFirst extends BaseSequencer {
  async sort(files) {
    const rankOf = ({ moduleId }) =>
      LONGEST.includes(moduleId) ? LONGEST.indexOf(moduleId) : LONGEST.length;
    return (await super.sort(files)).sort((one, other) => rankOf(one) - rankOf(other));
  }
}

// From scripts/setup-nix-2.34.sh.
const secondNix = fileURLToPath(new URL(".cache/nix-2.34", import.meta.url));

export default defineConfig({
  test: {
    globalSetup: ["test/helpers/build-command.js"],
    maxWorkers: 3,
    sequence: { sequencer: LongestFirst },
    projects: [
      project({ name: "main", include: ["test/**/*.test.js"] }),
      project({
        name: "nix-2.34",
        // Only these depend on Nix's version.
        include: [
          "test/nix/arguments.test.js",
          "test/nix/audit/*.test.js",
          "test/nix/{flakes,keeping,privateFiles,proveProject}.test.js",
        ],
        env: {
          HOOKPROOF_NIX: `${secondNix}/nix`,
          HOOKPROOF_NIX_ROOT: `${secondNix}/root`,
          HOOKPROOF_SECOND_NIX: "1",
        },
      }),
    ],
  },
});
