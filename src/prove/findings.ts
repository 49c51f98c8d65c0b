import { CHECKS, tellerOf } from "../checks/index.js";
import { phraseOf } from "../describe/phrases.js";
import { languageOf } from "../hook/sources.js";
import type { Finding } from "../model/report.js";
import type { Location } from "../model/trace.js";
import { sourcesOf } from "../observe/setup.js";
import { realVariables, type Settings, type Trial } from "../run/trial.js";
import { secretsOf } from "../secrets/secrets.js";
import { readStart, shown } from "../support/files.js";
import { grouped, shortened } from "../support/text.js";
import type { CodedFault } from "./engine.js";
import { rerunOf } from "./rerun.js";

const STDERR_LINES = 4;

/** Puts a fault into words. */
export async function findingOf(fault: CodedFault, settings: Settings): Promise<Finding> {
  const { code, severity, consequence, trial, threshold, at } = fault;
  const { event, world } = trial.scenario;
  const check = tellerOf(code, fault);
  const fixes = await check.fix(fault, settings);
  const isFurther = event !== settings.events[0];
  const tellsEvent = check === CHECKS["content-sensitive"] || code === "wrong-decision";
  const sentences = [
    check.message(fault, settings),
    threshold && `This happens from ${threshold.exact ? "" : "about "}${grouped(threshold.bytes)} bytes.`,
    isFurther && event.label !== undefined && `The case: "${event.label}".`,
    event.guessed && !tellsEvent && phraseOf(event) !== phraseOf({}) && `It was sent ${phraseOf(event)}.`,
    isFurther &&
      event.expect &&
      event.label === undefined &&
      `The event: ${shortened(JSON.stringify(event.given), 160)}`,
  ];
  return {
    code,
    severity,
    message: sentences
      .filter(Boolean)
      .reduce((all, next) => `${String(all).replace(/(?<![.?!])$/, ".")} ${next}`) as string,
    consequence,
    ...(at && sourceAt(at, settings)),
    causes: fault.causes,
    fromBytes: threshold?.bytes,
    env: (world.env ?? event.env) && { ...event.env, ...world.env },
    rerun: rerunOf(fault, settings),
    reproduce: check.reproduce?.(fault, settings),
    stderr: check.isOfConfig ? undefined : stderrOf(trial),
    effect: await check.effect(fault, settings),
    fix:
      typeof fixes === "string"
        ? fixes
        : (fixes[languageOf(settings.target, realVariables(settings))] ?? fixes.other),
    waiver: settings.waivers.find((waiver) => waiver.code === code)?.reason,
  };
}

/** A few lines of a trial's stderr: those that name an error, or else the last. */
function stderrOf({ stderr }: Trial): string | undefined {
  const lines = stderr.text.split("\n").filter((line) => line.trim() !== "");
  const errors = lines.filter((line) => /^[\w.]{0,80}(?:Error|Exception)\b/.test(line));
  const shown = (errors.length > 0 ? errors : lines).slice(-STDERR_LINES);
  return shown.map((line) => shortened(line, 200)).join("\n") || undefined;
}

/** A line of the command stands where its config has that. */
export function shownPlace({ file, line }: Location, { target, front }: Settings): Location | undefined {
  // A Nix job turns each whole path that it has staged back into the user's own.
  return file === "" ? target.origin : { file: front === "nix" ? file : shown(file), line };
}

export function sourceAt(at: Location, settings: Settings): Pick<Finding, "at" | "source"> {
  const script = sourcesOf(settings).find(({ file }) => file === at.file);
  const text =
    script?.text ??
    (secretsOf(settings.host).files.has(at.file) ? "" : String(readStart(at.file, 64_000) ?? ""));
  return {
    at: shownPlace(at, settings),
    source: shortened(text.split(/\r?\n/)[at.line - 1]?.trim() ?? "", 200) || undefined,
  };
}
