// Builds dist/. The command carries its packages, so that it starts quickly.
import { fs } from "zx";
import { bundleCommand, bundleLibrary, run } from "./bundle-command.mjs";

await fs.remove("dist");
await Promise.all([bundleCommand("dist"), bundleLibrary("dist"), run`tsc`]);
