import { probe } from "../../src/index.js";

/** The one hook's report. */
export async function examine(hook, options) {
  return (await probe(hook, options)).hooks[0];
}

export const drain = (hook, options) => examine(hook, { checks: "drain", ...options });

/** Each finding as "severity code". */
export const findingsOf = (report) => report.findings.map(({ severity, code }) => `${severity} ${code}`);
