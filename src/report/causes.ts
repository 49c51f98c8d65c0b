import type { Finding, HookReport } from "../model/report.js";
import { groupBy } from "../support/maps.js";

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

/** Errors before warnings, and the worst consequence first. */
export function causesAmong(hooks: readonly HookReport[], pick: (hook: HookReport) => Finding[]): Cause[] {
  const all = hooks.flatMap((hook) => pick(hook).map((finding) => ({ hook, finding })));
  const rankOf = ({ finding: { severity, consequence } }: Cause): number =>
    WORST_FIRST.indexOf(consequence) + (severity === "error" ? 0 : WORST_FIRST.length);
  const groups = [...groupBy(all, ({ finding }) => keyOf(finding)).values()];
  return groups
    .map((own) => ({ finding: own[0].finding, hooks: own.map(({ hook }) => hook) }) as Cause)
    .sort((a, b) => rankOf(a) - rankOf(b));
}

/** The same for findings that one entry can tell. A message opens with its cause, and details follow. */
function keyOf({
  code,
  severity,
  consequence,
  env,
  message,
  effect = "",
  fix = "",
  source,
}: Finding): string {
  const [cause = ""] = message.split(/\. (?=[A-Z])|\.$/);
  const gist = code === "unread-stdin" ? [effect] : [cause, effect, fix, source ?? ""].map(withoutFigures);
  return JSON.stringify([code, severity, consequence, env, gist]);
}

/** Without paths, or numbers outside quotes. */
function withoutFigures(text: string): string {
  return text.replace(/\S*\/\S*/g, "").replace(/("[^"]*")|\b\d[\d,]*\b/g, "$1");
}
