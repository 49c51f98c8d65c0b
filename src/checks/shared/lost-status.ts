// A hook says that it refuses, and then exits 0.

import { bareLineOf } from "../../hook/bare-line.js";
import { stepAfter } from "../../hook/hints/next-step.js";
import { readSources } from "../../hook/hints/sources.js";
import { realVariables } from "../../run/setup.js";
import type { Trial } from "../../run/trial.js";
import type { Proof } from "../proof.js";
import { suspectCommitOf } from "./staged-names.js";
import { explorationOf } from "./triggers.js";

const FLAT_REFUSAL = /^[^\p{L}\n]*(?:blocked|denied|refused|refusing)\b/imu;
const REFUSING_STATUS = /\b(?:exit|return|exitCode *=)[ ($]*(?:2|[\w.]*(?:BLOCK|DENY)\w*)\b/;
const SHRUGS = /^\s*(?:done\b|\)).*\|\|/;
const EXIT = /^(?:exit|(?:sys|process)\.exit|raise SystemExit)[ (]+(\d)\b/;

/** It is certain where the very next step of its source is the exit that refuses. */
export async function lostStatusIn(proof: Proof): Promise<{ trial: Trial; isCertain: boolean } | undefined> {
  const { source } = proof;
  const { remarks, triggers } = await explorationOf(proof);
  const statusAfter = ({ text }: Trial["stderr"]): number =>
    Number(EXIT.exec(stepAfter(text, ownLinesOf(proof)) ?? "")?.[1] ?? 0);
  const commit = await suspectCommitOf(proof);
  const certain =
    commit?.exitStatus === 0 && statusAfter(commit.stderr) + statusAfter(commit.stdout) > 0
      ? commit
      : remarks.find(({ stderr }) => statusAfter(stderr) === 2);
  if (certain !== undefined) return { trial: certain, isCertain: true };
  const isSuspect =
    triggers.every((trial) => remarks.includes(trial)) && source.some((line) => REFUSING_STATUS.test(line));
  const trial = isSuspect ? remarks.find(({ stderr }) => FLAT_REFUSAL.test(stderr.text)) : undefined;
  return trial && { trial, isCertain: false };
}

/** Those whose exit is meant to end the hook. Another script's failure, or one before `||`, may be put up with on purpose. */
function ownLinesOf({ settings }: Proof): string[] {
  const scripts = readSources(settings.target, realVariables(settings));
  const lines = scripts.slice(0, 2).flatMap((script) => script.lines);
  return bareLineOf(settings.target) !== undefined || lines.some((line) => SHRUGS.test(line)) ? [] : lines;
}
