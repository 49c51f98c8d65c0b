// Builds dist/. The command carries its packages, so that it starts quickly; the library imports them.
import { $, fs } from "zx";

// The Nix package reads the same list.
const flags = await fs.readJson("scripts/esbuild-flags.json");
const run = $({ preferLocal: true, stdio: "inherit" });

await fs.remove("dist");
await Promise.all([
  run`esbuild src/cli/main.ts ${flags} --minify --outdir=dist/cli`,
  run`esbuild src/index.ts src/vitest.ts ${flags} --packages=external --outdir=dist/lib`,
  run`tsc`,
]);
await fs.chmod("dist/cli/main.js", 0o755);
