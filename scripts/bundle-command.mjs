import { $, fs, path } from "zx";

/** What `probe HOOK` loads only when it needs it, by the import that names it. */
const LAZY_PARTS = {
  "./audit.js": "src/cli/audit.ts",
  "./caller.js": "src/cli/caller.ts",
  "./run.js": "src/cli/run.ts",
  "./scan.js": "src/cli/scan.ts",
  "./wrap.js": "src/cli/wrap.ts",
  "../run/repository.js": "src/run/repository.ts",
  "../run/sandbox/sandbox.js": "src/run/sandbox/sandbox.ts",
};

// The Nix package reads the same list.
export const moduleFlags = await fs.readJson("scripts/esbuild-flags.json");
export const run = $({ preferLocal: true, stdio: "inherit" });

/**
 * Bundles the command into `folder` and gives its path. `probe HOOK` is one CommonJS file, which
 * starts about 15 ms sooner than the same code as split ES modules.
 */
export async function bundleCommand(folder) {
  const main = path.join(folder, "cli/main.cjs");
  const commonFlags = moduleFlags.filter((flag) => !/^--(splitting|format|banner)/.test(flag));
  const externals = [...Object.keys(LAZY_PARTS), "ajv"].map((name) => `--external:${name}`);
  const layout = ["--outbase=src", "--chunk-names=chunks/[name]-[hash]", `--outdir=${folder}`];
  await Promise.all([
    run`esbuild src/cli/main.ts ${commonFlags} ${externals} --format=cjs --minify --outfile=${main}`,
    run`esbuild ${Object.values(LAZY_PARTS)} ${moduleFlags} ${layout} --minify`,
  ]);
  await fs.chmod(main, 0o755);
  return main;
}
