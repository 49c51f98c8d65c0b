// Writes the files that follow from the source. With --check it writes nothing, and names those that are stale.
import { argv, fs } from "zx";
import { callers } from "./generate/callers.mjs";
import { callerTables } from "./generate/callerTables.mjs";
import { names } from "./generate/names.mjs";
import { options } from "./generate/options.mjs";
import { schemas } from "./generate/schemas.mjs";
import { validators } from "./generate/validators.mjs";

let stale = 0;
for (const generate of [names, validators, schemas, options, callers, callerTables]) {
  for (const [path, text] of Object.entries(await generate())) {
    if ((await fs.readFile(path, "utf8").catch(() => "")) === text) continue;
    if (argv.check) console.error(`${path} is stale; run \`npm run generate\``);
    else await fs.writeFile(path, text);
    stale++;
  }
}
process.exitCode = argv.check && stale > 0 ? 1 : 0;
