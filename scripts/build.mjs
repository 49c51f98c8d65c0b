// Builds dist/. The command carries its packages, so that it starts quickly; the library imports them.
import { fs } from "zx";
import { bundleCommand, moduleFlags, run } from "./bundle-command.mjs";

await fs.remove("dist");
await Promise.all([
  bundleCommand("dist"),
  run`esbuild src/index.ts src/vitest.ts ${moduleFlags} --packages=external --outdir=dist/lib`,
  run`tsc`,
]);
