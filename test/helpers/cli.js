import { execa } from "execa";
import { inject } from "vitest";

/** The bundled `probe` command's JavaScript file. */
export const command = inject("command");

export function runProbe(args, options = {}) {
  // Node reads extra certificates at every start, which triples its time.
  const env = { NODE_EXTRA_CA_CERTS: undefined, ...options.env };
  return execa(process.execPath, [command, ...args], { reject: false, stdin: "ignore", ...options, env });
}

/** Runs a command that takes `--format json`, and adds its parsed report to the result. */
export async function runProbeJson(args, options) {
  const result = await runProbe(["--format", "json", ...args], options);
  return { ...result, report: JSON.parse(result.stdout) };
}
