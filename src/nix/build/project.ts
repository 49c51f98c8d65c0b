import { chmodSync, cpSync, lstatSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { ANYWHERE, Finder } from "../../discover/find/finder.js";
import { RULES_FILE_NAME, readRulesFile } from "../../discover/rules-file.js";
import { standInFor, withLaunchTexts } from "../../hook/target.js";
import type { ScanOptions } from "../../model/options.js";
import { hasError, type Problem, type Report } from "../../model/report.js";
import { sourcesOf } from "../../observe/setup.js";
import { type Review, scanPaths } from "../../prove/scan.js";
import type { Settings } from "../../run/trial.js";
import { survey } from "../../run/workspace.js";
import { exists, isInside, realPath } from "../../support/files.js";
import { entriesUnder } from "../../support/folders.js";
import type { Host } from "../../support/host.js";
import { withTexts } from "../../support/json.js";
import { sha256 } from "../../support/text.js";
import { casesOfJob, reviewOfJob } from "./job-inputs.js";
import type { Mirror } from "./mirror.js";

/** From nix/proveProject.nix. */
export interface ProjectJob {
  src: string;
  leftOut: LeftOut;
  searchPath: string;
  standIns: string[];
  options: Pick<ScanOptions, "env" | "failOn" | "platforms">;
  cases: unknown[];
  agents: string[];
}

const ABSOLUTE_PROGRAM = /(?<![\w./$}"'-])\/[\w/-]*bin\/[\w.+-]+/g;

/** Copies the project to `folder`, where it can be written in and its scripts can start. */
export function stageProject({ src }: ProjectJob, folder: string, mirror: Mirror): void {
  cpSync(realPath(src), folder, { recursive: true, verbatimSymlinks: true });
  for (const path of [folder, ...[...entriesUnder(folder)].map(([path]) => path)]) {
    const entry = lstatSync(path);
    if (entry.isSymbolicLink()) continue;
    chmodSync(path, entry.mode | 0o200);
    const text = mirror.changedText(path);
    if (text !== undefined) writeFileSync(path, text, "latin1");
  }
}

/** The scan of the staged project, which is the current folder. Nix's sandbox takes the place of the scan's. */
export async function scanProject(
  job: ProjectJob,
  folder: string,
  home: string,
  mirror: Mirror,
): Promise<Report> {
  const { searchPath, cases } = job;
  const startable = (text: string): string =>
    text.replace(ABSOLUTE_PROGRAM, (program) => standInFor(program, searchPath) ?? program);
  const words = new Set<string>();
  const adapt = (settings: Settings): Settings => {
    for (const { lines } of sourcesOf(settings))
      for (const word of lines.join(" ").split(/[^\w.+-]+/)) words.add(word);
    return mirror.settle({
      ...settings,
      target: withLaunchTexts(settings.target, startable),
      copiesProject: survey(folder).isSmall && survey(folder).bulk.length === 0,
    });
  };
  const options = { ...job.options, trust: true, jobs: 1 };
  const host = { home, env: { PATH: searchPath } };
  const scan = (review?: Review): Promise<Report> =>
    scanPaths(["."], options, host, { adapt, cases: casesOfJob(cases), review });
  const first = await scan(reviewOfJob(job.agents));
  const { configs, own, rest } = job.leftOut;
  const names = new Map([...words].map((word) => [sha256(word), word]));
  const named = rest.flatMap(({ folder, digest, isFolder }) =>
    names.has(digest) ? join(folder, `${names.get(digest)}${isFolder ? "/" : ""}`) : [],
  );
  const report = await withLeftOut(first, configs, [...new Set([...own, ...named])].sort(), host, scan);
  return withTexts(report, (text) => mirror.unstaged(text).replaceAll(folder, "."));
}

/** The private files that a project's proof lacks, from nix/internal/projectSource.nix. */
interface LeftOut {
  /** They register hooks, and git may track them in spite of its rules. */
  configs: string[];
  /** The user's own configs. */
  own: string[];
  /** Any other is known only by the SHA-256 of its name, unless a hook names it. */
  rest: { folder: string; digest: string; isFolder: boolean }[];
}

const LACKING = `the proof lacks it, because git ignores it or its name is a private one, and anyone can read the Nix store. If it holds no secret, add it to \`include\`. To prove the hooks without it, add it to "exclude" in ${RULES_FILE_NAME}`;

/** Says what the project in the current folder was proven without, and fails it where that is seen to matter. */
async function withLeftOut(
  report: Report,
  configs: readonly string[],
  others: readonly string[],
  host: Host,
  scanAgain: () => Promise<Report>,
): Promise<Report> {
  const excluded = readRulesFile(new Finder(host, ANYWHERE), resolve(RULES_FILE_NAME))?.exclude ?? [];
  const isUnsettled = (file: string): boolean => !excluded.some((path) => isInside(resolve(file), path));
  const matter = async (files: readonly string[]): Promise<boolean> =>
    files.length > 0 && conductIn(await withStandIns(files, scanAgain)) !== conductIn(report);

  const named = others.filter(isUnsettled);
  const failures = JSON.stringify(report.hooks.filter(({ ok }) => !ok));
  const needed = [...configs, ...named.filter((file) => failures.includes(basename(file)))];
  if (report.ok && (await matter(named))) {
    const culprits: string[] = [];
    for (const file of named) if (named.length === 1 || (await matter([file]))) culprits.push(file);
    needed.push(...(culprits.length > 0 ? culprits : named));
  }
  const problems = [...configs.filter(isUnsettled), ...named].map(
    (file): Problem => ({ severity: needed.includes(file) ? "error" : "warning", file, message: LACKING }),
  );
  return {
    ...report,
    ok: report.ok && !hasError(problems),
    problems: [...(report.problems ?? []), ...problems],
  };
}

function conductIn({ hooks }: Report): string {
  return JSON.stringify(
    hooks.map(({ status, findings, trials }) => [
      status,
      findings.map(({ code }) => code),
      trials[0]?.exitStatus,
    ]),
  );
}

/** Runs a scan with an empty file or folder in each one's place. */
async function withStandIns(files: readonly string[], scan: () => Promise<Report>): Promise<Report> {
  const absent = files.filter((file) => !exists(file));
  for (const file of absent) {
    mkdirSync(file.endsWith("/") ? file : dirname(file), { recursive: true });
    if (!file.endsWith("/")) writeFileSync(file, "", { mode: 0o755 });
  }
  const report = await scan();
  for (const file of absent) rmSync(file, { recursive: true, force: true });
  return report;
}
