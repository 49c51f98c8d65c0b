import { $, fs, path } from "zx";

/** What `probe HOOK` never loads, by the import that names it. */
const SUBCOMMANDS = ["audit", "caller", "explain", "init", "run", "scan", "wrap"].map(
  (name) => `./${name}.js`,
);

// The Nix package reads the same list.
const moduleFlags = await fs.readJson("scripts/esbuild-flags.json");
export const run = $({ preferLocal: true, stdio: "inherit" });

/** Bundles the command into `folder` and gives its path. launcher.cjs says why it has several files. */
export async function bundleCommand(folder) {
  const main = path.join(folder, "cli/main.cjs");
  await Promise.all([
    bundle(path.join(folder, "cli/probe.cjs"), [...SUBCOMMANDS, "ajv"], ["--shell", "cat >/dev/null"]),
    bundle(path.join(folder, "cli/commands.cjs"), [], ["scan", "--help"]),
    fs.copy("docs/findings", path.join(folder, "pages")),
  ]);
  await fs.outputFile(main, await fs.readFile("scripts/launcher.cjs"), { mode: 0o755 });
  return main;
}

/** The library imports its packages. */
export function bundleLibrary(folder) {
  return run`esbuild src/index.ts src/vitest.ts ${moduleFlags} --packages=external --outdir=${folder}/lib`;
}

async function bundle(file, externals, rehearsal) {
  const flags = [
    ...moduleFlags.filter((flag) => !/^--(splitting|format|banner)/.test(flag)),
    ...externals.map((name) => `--external:${name}`),
    ...["--format=cjs", "--minify", "--legal-comments=external", "--supported:dynamic-import=false"],
  ];
  await run`esbuild src/cli/main.ts ${flags} --outfile=${file}`;
  const text = `(function (require) {${(await fs.readFile(file, "utf8")).replace(/^#!.*/, "")}\n})`;
  await fs.writeFile(file, text, "utf8");
  await $({ quiet: true })`${process.execPath} scripts/rehearse.cjs ${file} ${rehearsal}`;
}
