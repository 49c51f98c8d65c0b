// Nix cannot read the schema of options, so it gets each option's type from here.
import { load, NOTICE } from "./load.mjs";

function forNix(options) {
  const entries = Object.entries(options)
    .filter(([, { instanceOf }]) => instanceOf === undefined)
    .map(([name, { description, flag, ...schema }]) => [name, schema]);
  return Object.fromEntries(entries);
}

export async function options() {
  const { PROBE_OPTIONS } = await load("src/model/options.ts");
  const { RULE_OPTIONS } = await load("src/model/rules.ts");
  const all = { notice: NOTICE, probe: forNix(PROBE_OPTIONS), rule: forNix(RULE_OPTIONS) };
  return { "nix/internal/options.generated.json": `${JSON.stringify(all, null, 2)}\n` };
}
