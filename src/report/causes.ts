import type { Finding, HookReport } from "../model/report.js";

/** One finding, and all the hooks that have it. */
export interface Cause {
  finding: Finding;
  hooks: [HookReport, ...HookReport[]];
}

const WORST_FIRST: readonly unknown[] = [
  "guard-open",
  "blocks-work",
  "stalls",
  "no-effect",
  undefined,
  "none",
];

/** What is not waived: errors before warnings, and the worst consequence first. */
export function causesAmong(hooks: readonly HookReport[]): Cause[] {
  const causes = new Map<string, Cause>();
  for (const hook of hooks) {
    for (const finding of hook.findings.filter(({ severity }) => severity !== "waived")) {
      const known = causes.get(causeKeyOf(finding));
      if (known === undefined) causes.set(causeKeyOf(finding), { finding, hooks: [hook] });
      else known.hooks.push(hook);
    }
  }
  const rankOf = ({ finding: { severity, consequence } }: Cause): number =>
    WORST_FIRST.indexOf(consequence) + (severity === "error" ? 0 : WORST_FIRST.length);
  return [...causes.values()].sort((a, b) => rankOf(a) - rankOf(b));
}

/** The same for findings that one entry can tell, whatever their sizes, paths and events. */
export function causeKeyOf({ code, severity, consequence, message, fix = "" }: Finding): string {
  const plain = (text: string): string =>
    text
      .replace(
        / The event: .*| This happens from [^.]*\.|(?<=^Under the real [^,]*), .*(?= \w+ hook ran)/g,
        "",
      )
      .replace(/[\d,]+ bytes|line \d+|\S*\/\S*/g, "");
  const gist = code === "unread-stdin" ? [message.replace(/hook .*/s, "")] : [plain(message), plain(fix)];
  return JSON.stringify([code, severity, consequence, gist]);
}
