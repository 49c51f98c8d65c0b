// Compiles product.ts, so that plain Node can run command.mjs and the benchmark.
import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

// A file in the project, from which its packages are found.
const outfile = fileURLToPath(new URL(`../.cache/product-${randomUUID()}.mjs`, import.meta.url));
await build({
  entryPoints: [fileURLToPath(new URL("product.ts", import.meta.url))],
  ...{ outfile, bundle: true, packages: "external", format: "esm", platform: "node" },
});

export const product = await import(outfile).finally(() => rmSync(outfile));
