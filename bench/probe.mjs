// Times the probe and the scan, and takes their peak memory.
import { fileURLToPath } from "node:url";
import { withDir } from "tmp-promise";
import { fs, path } from "zx";
import { lineOf, timeAndMemory, timeRatio } from "./timing.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));
const probe = [process.execPath, path.join(root, "dist/cli/main.cjs")];
const hook = path.join(root, "test/corpus/hooks/cat.sh");

export async function measure() {
  const node = [process.execPath, "-e", "0"];
  const startUp = async (what, flags, limit) => {
    const ratio = await timeRatio([...probe, ...flags, hook], node, { rounds: 25, runs: 2 });
    return { what, against: "node -e 0", ratio, limit };
  };
  const memoryAt = async (size) => (await timeAndMemory([...probe, "--size", size, hook])).kibibytes;
  return [
    await startUp("probe --checks drain", ["--checks", "drain"], 5),
    await startUp("probe, all checks", [], 15),
    ...(await withDir(({ path: folder }) => measureScans(folder), { unsafeCleanup: true })),
    {
      what: "probe --size 200M, memory",
      against: "--size 2M",
      ratio: (await memoryAt("200M")) / (await memoryAt("2M")),
      limit: 1.5,
    },
  ];
}

async function measureScans(folder) {
  const [fifty, fiveHundred] = [await projectOf(folder, 50), await projectOf(folder, 500)];
  const inARow = [
    "sh",
    "-c",
    `for hook in "$0"/hooks/*; do ${lineOf(probe).replaceAll("'", '"')} "$hook" || exit; done`,
    fifty,
  ];
  const singles = await timeAndMemory(inARow);
  const smalls = [];
  // One run can take half as long again as the next.
  for (let run = 0; run < 3; run++) smalls.push(await timeAndMemory([...probe, "scan", fifty]));
  const [, small] = smalls.sort((a, b) => a.seconds - b.seconds);
  const large = await timeAndMemory([...probe, "scan", fiveHundred]);
  return [
    {
      what: "probe scan of 50, isolated",
      against: "50 probes in a row",
      ratio: small.seconds / singles.seconds,
      limit: 0.6,
    },
    {
      what: "probe scan of 500, time",
      against: "the scan of 50",
      ratio: large.seconds / small.seconds,
      limit: 11,
    },
    {
      what: "probe scan of 500, memory",
      against: "the scan of 50",
      ratio: large.kibibytes / small.kibibytes,
      limit: 1.5,
    },
  ];
}

/** Each hook is a file of its own, so that no result can be shared. */
async function projectOf(folder, count) {
  const project = path.join(folder, String(count));
  const names = Array.from({ length: count }, (_, index) => `hooks/${index}.sh`);
  for (const name of names) await fs.copy(hook, path.join(project, name));
  const hooks = names.map((name) => ({ type: "command", command: path.join(project, name) }));
  await fs.outputJson(path.join(project, ".claude/settings.json"), { hooks: { PostToolUse: [{ hooks }] } });
  return project;
}
