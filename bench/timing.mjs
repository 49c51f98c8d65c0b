// Shared by the benchmarks: each figure is a ratio of two commands, measured side by side.
import { withFile } from "tmp-promise";
import { $, fs } from "zx";

/** No inherited variable, such as NODE_EXTRA_CA_CERTS, may slow one side's start. */
export const bare = $({
  env: { PATH: "/usr/bin:/bin", HOME: "/nonexistent" },
  stdio: ["ignore", "pipe", "pipe"],
  quiet: true,
});

export const lineOf = (words) => words.map((word) => $.quote(word).replace(/^\$/, "")).join(" ");

/** The median over rounds that take turns, so that a change in the machine's load falls on both sides. */
export function timeRatio(ours, peer, { rounds, runs }) {
  return withFile(async ({ path: report }) => {
    const ratios = [];
    for (let round = 0; round < rounds; round++) {
      await bare`hyperfine --shell=none --runs ${runs} --export-json ${report} ${lineOf(ours)} ${lineOf(peer)}`;
      const [first, second] = (await fs.readJson(report)).results;
      ratios.push(first.median / second.median);
    }
    return ratios.sort((a, b) => a - b)[Math.floor(rounds / 2)];
  });
}

/** One run's time, and the resident size of its largest process. */
export async function timeAndMemory(words) {
  const { stderr } = await bare`/usr/bin/time --format ${"%e %M"} ${words}`;
  const [seconds, kibibytes] = stderr.trim().split("\n").at(-1).split(" ").map(Number);
  return { seconds, kibibytes };
}
