// Times ten cases under a real agent, against one turn of that agent with no hooks and no tool.
import { fileURLToPath } from "node:url";
import { withDir } from "tmp-promise";
import { fs, path } from "zx";
import { AGENTS } from "../conformance/agents.mjs";
import { runOffline } from "../conformance/offline.mjs";
import { bare } from "./timing.mjs";

/** The one that conformance/install brings. */
const ID = "codex-0.145";
const ROUNDS = 3;
const probe = fileURLToPath(new URL("../dist/cli/main.cjs", import.meta.url));
const GUARD = `#!/bin/bash
case $(cat) in *"push --force"*) echo No. >&2; exit 2;; esac
`;
const CASES = ["a", "b", "c", "d", "e"].flatMap((branch) => [
  { command: `git push --force origin ${branch}`, expect: "deny" },
  { command: `git log ${branch}`, expect: "allow" },
]);

export function measure() {
  const { installed, program, offline, version } = AGENTS[ID];
  if (!installed) throw new Error("This benchmark needs an agent: run conformance/install");
  return withDir(
    async ({ path: folder }) => {
      const [project, empty, bin] = ["project", "empty", "bin"].map((name) => path.join(folder, name));
      const command = path.join(project, "guard");
      const hooks = { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command }] }] };
      await fs.outputFile(command, GUARD, { mode: 0o755 });
      await fs.outputJson(path.join(project, ".codex/hooks.json"), { hooks });
      await fs.outputJson(path.join(project, "hookproof.json"), { version: 1, cases: CASES });
      await fs.ensureDir(empty);
      await fs.ensureSymlink(program, path.join(bin, offline.program));
      await fs.ensureSymlink(process.execPath, path.join(bin, "node"));

      const scan = () =>
        bare`env PATH=${bin}:/usr/bin:/bin ${process.execPath} ${probe} scan ${project} --real`;
      const turn = async () => {
        const { turns, stderr } = await runOffline({ id: ID, folder, project: empty });
        if (turns !== 1) throw new Error(`The bare turn failed: ${stderr}`);
      };
      const ratios = [];
      for (let round = 0; round < ROUNDS; round++) ratios.push((await timeOf(scan)) / (await timeOf(turn)));
      const ratio = ratios.sort((a, b) => a - b)[Math.floor(ROUNDS / 2)];
      const against = `one offline turn of Codex ${version}`;
      return [{ what: "probe scan --real of ten cases", against, ratio, limit: 12 }];
    },
    { unsafeCleanup: true },
  );
}

async function timeOf(run) {
  const start = performance.now();
  await run();
  return performance.now() - start;
}
