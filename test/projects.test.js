import { cpSync, readFileSync } from "node:fs";
import { execa } from "execa";
import { describe, test } from "vitest";
import { lacksSandbox, scanJson } from "./discover/support.js";
import { folderWith } from "./helpers/files.js";
import { outcomeOf } from "./helpers/outcome.js";
import { lacks } from "./helpers/tools.js";

// The verdicts are model-labelled. VERDICTS says what each means.
const rows = readFileSync("test/projects/expected.tsv", "utf8")
  .trimEnd()
  .split("\n")
  .slice(1)
  .map((line) => line.split("\t"));

const findingsIn = ({ hooks }) => hooks.flatMap(({ findings }) => findings);
// A drain cures none of these projects, so unread-stdin would be the wrong cause.
const causesIn = (report) => findingsIn(report).filter(({ code }) => code !== "unread-stdin");
const isHarmful = ({ severity, consequence }) => severity === "error" && consequence !== "none";
const onHarm = async (folder) => (await scanJson(folder, ["--fail-on", "harm"])).exitCode;
// A hook that was never reached has no findings either.
const wasSeen = ({ hooks }) => hooks.every(({ status, seen }) => status === "skipped" || seen?.length > 0);

const VERDICTS = {
  error: (report) => report.exitCode === 1 && causesIn(report).some(isHarmful),
  flagged: (report) => causesIn(report).length > 0 || (report.exitCode !== 2 && report.problems.length > 0),
  red: async (report, folder) => report.hooks.length > 0 && (await onHarm(folder)) !== 0,
  harmless: async (report, folder) => report.exitCode === 1 && (await onHarm(folder)) === 0,
  unproven: (report) => report.exitCode === 2 && report.hooks.some(({ status }) => status === "not-proven"),
  clean: (report) => report.exitCode === 0,
  quiet: (report) => report.exitCode === 0 && findingsIn(report).length === 0 && wasSeen(report),
};

describe.skipIf(lacksSandbox || lacks("git", "jq", "python3", "mawk")).concurrent("a bare scan", () => {
  test.for(rows)("of %s", async ([project, , verdict], { expect }) => {
    const folder = folderWith();
    cpSync(`test/projects/${project}`, folder, { recursive: true });
    await execa("git", ["init", "--quiet", "--initial-branch=main", folder]);
    const report = await scanJson(folder);

    expect(outcomeOf(report)).toMatchSnapshot();
    expect(await VERDICTS[verdict](report, folder), `${verdict}: ${outcomeOf(report)}`).toBe(true);
  });
});
