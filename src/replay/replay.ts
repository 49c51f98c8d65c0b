// Sends the agents' past actions through today's hooks, and through a revision's.

import { callerNamed } from "../callers/index.js";
import type { ReplayOptions, ReplayReport } from "../model/replay.js";
import { check } from "../model/validate.js";
import { widthOf } from "../prove/cases.js";
import { chooseIsolation, usualJobs } from "../prove/scan.js";
import { inWorkspace } from "../run/workspace.js";
import { secretsOf } from "../secrets/secrets.js";
import { ProbeError } from "../support/errors.js";
import { checkedFolder, realPath } from "../support/files.js";
import type { Host } from "../support/host.js";
import { remembered } from "../support/maps.js";
import { inParallel } from "../support/tasks.js";
import { sha256 } from "../support/text.js";
import { Replayer, type Tally } from "./replayer.js";
import { hooksAt, hooksIn } from "./revision.js";
import { Transcripts } from "./transcripts.js";

/** Distinct actions that are run before more are read. */
const BATCH = 200;

export async function replayPast(
  path: string,
  options: ReplayOptions,
  host: Host,
  onProgress?: (calls: number) => void,
): Promise<ReplayReport> {
  check("replay", options);
  const { from, against, trust, signal, jobs = usualJobs() } = options;
  const project = realPath(checkedFolder(path));
  const today = hooksIn(project, options, host);
  return inWorkspace(async (scratch) => {
    const earlier = against ? await hooksAt(against, project, scratch.project, options, host) : undefined;
    const all = [...today.all, ...(earlier?.all ?? [])];
    const isolate = await chooseIsolation(all, { trust });
    if (typeof isolate === "string") throw new ProbeError(isolate);
    const proving = { host, isolate, jobs, signal };
    const replayer = new Replayer(today.all, earlier, proving);
    const hearsPrompts = all.some(({ hook }) => callerNamed(hook.caller).roleOf(hook.event) === "prompt");

    const transcripts = new Transcripts(project, host, from);
    const tallies = new Map<string, Tally>();
    const waiting: Tally[] = [];
    let calls = 0;
    const runWaiting = () =>
      inParallel(waiting.splice(0), widthOf(proving), (one) =>
        replayer.run(one).then(() => onProgress?.(calls)),
      );
    for await (const past of transcripts.actions()) {
      signal?.throwIfAborted();
      if (past.action.prompt !== undefined && !hearsPrompts) continue;
      const tally = remembered(tallies, sha256(JSON.stringify(past)), () => ({ ...past, count: 0 }));
      if (++tally.count === 1 && waiting.push(tally) === BATCH) await runWaiting();
      if (++calls % 1000 === 0) onProgress?.(calls);
    }
    await runWaiting();

    const { actions, idleRules, times, problems } = await replayer.summary([...tallies.values()]);
    return secretsOf(host).masked({
      version: 1,
      transcripts: transcripts.count,
      skipped: transcripts.skipped,
      calls,
      distinct: tallies.size,
      against,
      actions,
      idleRules,
      times,
      problems: [...today.problems, ...(earlier?.problems ?? []), ...problems],
    });
  });
}
