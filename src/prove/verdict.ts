import type { Evidence, Fault } from "../checks/check.js";
import { climb, type Ladder } from "../checks/shared/ladder.js";
import { whyUndecided } from "../checks/wrong-decision.js";
import { readSources } from "../hook/hints/sources.js";
import { languageOf } from "../hook/scripts.js";
import type { Target } from "../hook/target.js";
import type { Finding, FindingCode, HookReport } from "../model/report.js";
import { fixFor } from "../report/fixes.js";
import { Lab, leftUnread } from "../run/runner.js";
import type { Deprivation } from "../run/sandbox/deprivation.js";
import { isInNixSandbox } from "../run/sandbox/nix-sandbox.js";
import { realVariables } from "../run/stage.js";
import { messageOf } from "../support/errors.js";
import { findFaults } from "./engine.js";
import type { Settings } from "./settings.js";

type Verdict = Pick<HookReport, "status" | "reason" | "findings" | "trials" | "notes">;

/** What a sound hook may show when something that it needs is taken away. */
const EXCUSABLE: readonly FindingCode[] = [
  "cannot-start",
  "hang",
  "unread-stdin",
  "wrong-decision",
  "bad-output",
];

export async function judge(target: Target, settings: Settings, onPause: () => void): Promise<Verdict> {
  const variables = realVariables(target, settings);
  const sources = settings.sourceHints || settings.isolate ? readSources(target, variables) : [];
  const isolation = settings.isolate ? await import("../run/sandbox/sandbox.js") : undefined;
  const sandbox = await isolation?.sandboxFor(target, variables, sources);
  // Values from a file that the sandbox hides must not reach the hook as guesses.
  const source = sources
    .filter(
      ({ path }) =>
        path === undefined || sandbox === undefined || isolation?.isExposed(sandbox.exposure, path),
    )
    .flatMap(({ lines }) => lines);

  const lab = new Lab(target, settings, { launcher: sandbox?.launcher, onPause });
  const sandboxForGuesses: Evidence["sandboxForGuesses"] = async () => {
    if (sandbox !== undefined || isInNixSandbox()) return null;
    const { sandboxFor } = await import("../run/sandbox/sandbox.js");
    return sandboxFor(target, variables, sources).catch(messageOf);
  };
  const hints = settings.sourceHints ? source : [];
  const { ladder, faults } = await examine({ lab, source: hints, sandboxForGuesses }).finally(() =>
    lab.tidy(),
  );
  const [deprivation] = ladder.flatMap(
    (run) => (sandbox && isolation?.deprivationOf(run, sandbox.exposure, source)) ?? [],
  );

  const all = faults.map((fault) => findingOf(fault, target, settings));
  const findings = all.filter((finding) => !isExcused(finding, deprivation, ladder));
  const details = { findings, trials: lab.runs.map(({ record }) => record), notes: [...lab.notes] };
  if (findings.some((finding) => finding.severity === "error")) return { status: "failed", ...details };
  if (findings.length < all.length) {
    return {
      status: "not-proven",
      reason: `the hook failed in isolation: ${deprivation?.reason}`,
      ...details,
    };
  }
  const unproven =
    faults.find((fault, index) => fault.unproven && all[index]?.severity !== "waived")?.unproven ??
    whyUndecided(lab);
  if (unproven !== undefined) return { status: "not-proven", reason: unproven, ...details };
  if (deprivation !== undefined)
    details.notes.push(`part of the hook did not run in isolation: ${deprivation.reason}`);
  return { status: "passed", ...details };
}

async function examine(
  given: Pick<Evidence, "lab" | "source" | "sandboxForGuesses">,
): Promise<{ ladder: Ladder; faults: Fault[] }> {
  const ladder = await climb(given.lab);
  return { ladder, faults: await findFaults({ ...given, ladder }) };
}

function isExcused(finding: Finding, deprivation: Deprivation | undefined, ladder: Ladder): boolean {
  if (deprivation === undefined || finding.severity === "waived" || !EXCUSABLE.includes(finding.code))
    return false;
  if (finding.code !== "unread-stdin") return true;
  // Offline or not, a hook that ends as though all were well should have read its event.
  return ladder.some((run) => leftUnread(run) && (deprivation.crippling || run.exitStatus !== 0));
}

function findingOf(
  { code, severity, message, explains: _explains, unproven: _unproven, ...details }: Fault,
  target: Target,
  settings: Settings,
): Finding {
  const { caller, checks, waivers } = settings;
  const waiver = waivers.find((candidate) => candidate.code === code)?.reason;
  const lenient = checks === "all" && caller.warnings.includes(code);
  return {
    code,
    severity: waiver !== undefined ? "waived" : (severity ?? (lenient ? "warning" : "error")),
    message,
    ...details,
    effect: details.effect ?? caller.effects[code],
    fix: details.fix ?? fixFor(code, languageOf(target, realVariables(target, settings))),
    waiver,
  };
}
