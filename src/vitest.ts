import { expect } from "vitest";
import { formatReport, type Hook, type ProbeOptions, probe } from "./index.js";

declare module "vitest" {
  // biome-ignore lint/suspicious/noExplicitAny: a merged declaration must repeat vitest's own parameter
  interface Matchers<T = any> {
    /** Passes when `probe` finds no error in the hook. It must be awaited. */
    toPassProbe(options?: ProbeOptions): Promise<void>;
  }
}

expect.extend({
  async toPassProbe(hook: Hook, options?: ProbeOptions) {
    const report = await probe(hook, options);
    const text = formatReport(report);
    // Without a verdict, `.not` must not succeed either.
    if (report.hooks.some(({ status }) => status === "not-proven")) throw new Error(text);
    return {
      pass: report.ok,
      message: () => `expected the hook ${report.ok ? "to fail" : "to pass"} the probe\n\n${text}`,
    };
  },
});
