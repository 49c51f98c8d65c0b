import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { $, fs, path } from "zx";

// The Nix package reads the same list.
const moduleFlags = await fs.readJson("scripts/esbuild-flags.json");
export const run = $({ preferLocal: true, stdio: "inherit" });

/** Bundles the command and its packages under `folder`, and gives the path of the file that starts it. */
export async function bundleCommand(folder) {
  const [main, bundle] = ["main.cjs", "bundle.js"].map((name) => path.join(folder, "cli", name));
  const flags = [
    ...moduleFlags.filter((flag) => !/^--(splitting|format|banner)/.test(flag)),
    ...["--format=cjs", "--minify", "--legal-comments=external", "--supported:dynamic-import=false"],
  ];
  await run`esbuild src/cli/main.ts ${flags} --outfile=${bundle}`;
  const text = `(function (require) {${(await fs.readFile(bundle, "utf8")).replace(/^#!.*/, "")}\n})`;
  await fs.writeFile(bundle, text);
  await fs.writeFile(
    path.join(folder, `cli/bundle.${process.platform}-${process.arch}.cache`),
    compiled(text),
  );
  await fs.outputFile(main, await fs.readFile("scripts/launcher.cjs"), { mode: 0o755 });
  await fs.copy("docs/findings", path.join(folder, "pages"));
  return main;
}

/** With every function, and not only those that run at once. A cache holds only under the flags that it was saved with. */
function compiled(text) {
  setFlagsFromString("--no-lazy");
  const script = new Script(text);
  setFlagsFromString("--lazy");
  return script.createCachedData();
}

/** The library imports its packages. */
export function bundleLibrary(folder) {
  return run`esbuild src/index.ts src/vitest.ts ${moduleFlags} --packages=external --outdir=${folder}/lib`;
}
