import { build } from "esbuild";

export const NOTICE = "Written by `npm run generate`. Do not edit.";

/** The exports of a TypeScript file of src. */
export async function load(path) {
  const { outputFiles } = await build({
    entryPoints: [path],
    bundle: true,
    write: false,
    format: "esm",
    platform: "node",
    // A module from a data: URL cannot find packages, so ajv is named by its file.
    plugins: [
      {
        name: "ajv",
        setup: ({ onResolve }) =>
          onResolve({ filter: /^ajv$/ }, () => ({ path: import.meta.resolve("ajv"), external: true })),
      },
    ],
  });
  return import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString("base64")}`);
}
