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
    external: ["ajv"],
  });
  return import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString("base64")}`);
}
