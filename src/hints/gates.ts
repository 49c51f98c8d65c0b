import type { Environment } from "../trial/types.js";
import { valuesFor } from "./values.js";
import { readingsIn } from "./variables.js";

const SWITCH_NAME = /DISABLE|ENABLE|SKIP|OFF\b|QUIET|SILENT|MUTE|BYPASS|(?:^|_)NO_|DRY|OPT_?OUT|ACTIVE|^CI$/i;
const SWITCH_VALUES = ["true", "0", "false"];
const VALUES_PER_NAME = 8;

/**
 * Environments that may send a hook down a path that leaves early, likeliest first: one value for
 * every variable before a second for any, so that a limit on trials cuts the least.
 */
export function guessEnvironments(lines: readonly string[], fixed: Environment): Environment[] {
  const gates = readingsIn(lines)
    .filter(({ name }) => !Object.hasOwn(fixed, name))
    .map((reading) => {
      const isSwitch = SWITCH_NAME.test(reading.name);
      const compared = valuesFor(reading, lines);
      const asCommand = lines.some((line) =>
        new RegExp(String.raw`\$\{${reading.name}:?[-=](?:true|false)\}`).test(line),
      );
      const usual = (isSwitch && compared.length === 0) || asCommand ? SWITCH_VALUES : [];
      const values = [...new Set([...compared.slice(0, VALUES_PER_NAME), "1", ...usual])];
      return { name: reading.name, values, isSwitch };
    })
    .sort((a, b) => Number(b.isSwitch) - Number(a.isSwitch));

  const round = (index: number): Environment[] =>
    gates.flatMap(({ name, values }) => (values[index] === undefined ? [] : [{ [name]: values[index] }]));
  // Some paths need two switches at once.
  const together: Environment[] = gates.length > 1 ? [Object.assign({}, ...round(0))] : [];
  const later = Array.from({ length: VALUES_PER_NAME + SWITCH_VALUES.length }, (_, index) =>
    round(index + 1),
  );
  return [...round(0), ...later.flat(), ...together];
}
