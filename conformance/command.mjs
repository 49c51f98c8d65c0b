// The program behind `offlineCommand`.
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { runOffline } from "./offline.mjs";

const [planFile, hooks] = process.argv.slice(2);
const { stdout, stderr, exitCode } = await runOffline({
  ...JSON.parse(readFileSync(planFile, "utf8")),
  hooks: hooks && JSON.parse(hooks),
  prompt: (await text(process.stdin)) || undefined,
});
console.log(stdout);
console.error(stderr);
process.exitCode = exitCode ?? 1;
