import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { withPicked } from "../callers/git/picking.js";
import type { SampleEvent } from "../events/catalog.js";
import { type Payload, padEvent } from "../events/payload.js";
import { hasOwnArguments, type Target } from "../hook/target.js";
import { delivered, isDelayed, type Scenario } from "../model/scenario.js";
import type { Script } from "../source/script.js";
import { attempt } from "../support/errors.js";
import { isUnlinked, readStart, realPath } from "../support/files.js";
import { withTexts } from "../support/json.js";
import { type Caches, copyCaches } from "./caches/caches.js";
import type { Launch } from "./driver/launch.js";
import { observe } from "./driver/observe.js";
import { tooBusy } from "./driver/stopwatch.js";
import { LEAST_PAUSE_MS, PAUSE_AT, timingOf } from "./pacing.js";
import { sampleOf } from "./sample.js";
import type { Sandbox } from "./sandbox/sandbox.js";
import { wasRun } from "./search-path.js";
import { seenIn } from "./secrets.js";
import { Calls, runBefore } from "./session.js";
import { prepareStage, type Stage } from "./stage.js";
import { leftUnread, type Setup, type Trial, takenBy } from "./trial.js";
import { guessedFileOf } from "./trial-files.js";
import { inWorkspace, type Workspace } from "./workspace.js";

/** How long a hook's output may stay open after it has exited. */
export const OUTPUT_GRACE_MS = 700;
/** Once a hook is known to hold its output, waiting only has to let what it wrote arrive. */
const SHORT_GRACE_MS = 150;
const WATCHED_BYTES = 4_000_000;
const SMALLEST_EVENT: SampleEvent = { kind: "json", value: { p: "" }, grows: ["p"] };

/** Changes how a trial starts, and looks at its folders once it has ended. */
export type Watcher = (
  launch: Launch,
  workspace: Workspace,
  stage: Stage,
) => { launch: Launch; onEnd(): void };

/** Runs one hook's scenarios. Outside a sandbox, two runs at once could meet in a lock or a fixed path. */
export class Runner {
  /** What had to be assumed about the events. */
  readonly notes = new Set<string>();
  #holdsOutput = false;
  #sandbox: Promise<Sandbox> | undefined;
  #copying: Promise<Caches | undefined> | undefined;

  constructor(
    private readonly setup: Setup,
    private readonly sources: readonly Script[],
  ) {}

  /** Rejects where there can be none. Its code loads only when it is needed. */
  sandbox(): Promise<Sandbox> {
    this.#sandbox ??= import("../run/sandbox/sandbox.js").then(({ sandboxFor }) =>
      sandboxFor(this.setup, this.sources, () => this.#caches()),
    );
    return this.#sandbox;
  }

  /** A hook may give up on an event that the machine's load has made late. Such a trial is made again. */
  async run(scenario: Scenario, watcher?: Watcher): Promise<Trial> {
    const { pacing, closeReadEnd } = scenario.delivery;
    const brisk = pacing === "paused" ? delivered(scenario, { waitMs: LEAST_PAUSE_MS }) : scenario;
    let earlier: Trial | undefined;
    for (const tried of [scenario, scenario, brisk, brisk, brisk]) {
      const trial = await this.#runOnce(tried, watcher);
      if (!trial.handedOverLate || closeReadEnd || !(isDelayed(scenario) || leftUnread(trial))) return trial;
      // Stopping at the same byte again, where nothing held the event up, is the hook's own doing.
      const isAtPause = pacing === "paused" && takenBy(trial) === Math.floor(trial.bytes * PAUSE_AT);
      if (!isDelayed(scenario) && !isAtPause && trial.unreadBytes === earlier?.unreadBytes) return trial;
      earlier = trial;
    }
    if (isDelayed(scenario) && earlier !== undefined) return earlier;
    throw tooBusy();
  }

  /** Removes the copy of its packages. Call it when the last trial has ended. */
  async tidy(): Promise<void> {
    (await this.#copying?.catch(() => undefined))?.remove();
  }

  #caches(): Promise<Caches | undefined> {
    this.#copying ??= copyCaches(this.setup, this.sources);
    return this.#copying;
  }

  async #runOnce(scenario: Scenario, watcher: Watcher | undefined): Promise<Trial> {
    const { isolate, timeoutMs, signal } = this.setup;
    const { delivery, world } = scenario;
    const sandbox = isolate || world.sandboxed ? await this.sandbox() : undefined;
    const caches = await this.#caches();
    return inWorkspace(async (workspace) => {
      const setup = { ...this.setup, isolate: sandbox !== undefined };
      const stage = await prepareStage(setup, scenario, workspace, sandbox);
      const { inward, outward = (text: string) => text } = stage.relocation ?? {};
      const sampleAt = (sent = scenario.event, sessionId = workspace.sessionId): SampleEvent => {
        const event = seenIn(sandbox, inward ? withTexts(sent, inward) : sent);
        return sampleOf(
          this.setup,
          setup.desktop?.translated(event) ?? event,
          { ...stage.place, sessionId },
          world.isShortened,
        );
      };
      const sample = sampleAt();
      for (const [path, text] of Object.entries(sample.files ?? {}))
        workspace.seed(resolve(workspace.root, path), text);
      for (const note of (!scenario.event.shapedAs && !scenario.event.guessed && sample.notes) || [])
        this.notes.add(note);
      const payload = this.#payloadOf(sample, scenario);
      const desktop = await setup.desktop?.open(setup, stage.env);
      const env = { ...seenIn(sandbox, stage.env), ...desktop?.env };
      const launch: Launch = {
        ...stage,
        env: { ...caches?.prepare(workspace, sandbox !== undefined), ...env },
        ...{ payload, stdin: delivery.stdin, closeReadEnd: delivery.closeReadEnd, timeoutMs, signal },
        ...timingOf(delivery, payload.bytes),
        argv: withArguments(
          stage.argv,
          this.setup.target,
          withPicked(sample.args, scenario.event, setup.handling),
        ),
        launcher: sandbox?.launcher(workspace, stage.cwd),
        outputGraceMs: this.#holdsOutput && !delivery.awaitsOutput ? SHORT_GRACE_MS : OUTPUT_GRACE_MS,
      };
      const watched = watcher?.(launch, workspace, stage);
      const session =
        world.past && new Calls(world, workspace, (...sent) => this.#payloadOf(sampleAt(...sent), scenario));
      const own = session?.present(watched?.launch ?? launch) ?? watched?.launch ?? launch;
      // Nothing is laid out from here on, when the hook has had its hands on the folders.
      if (world.secondRun) await runBefore(launch, workspace);
      await session?.playPast(launch);
      const file = guessedFileOf(scenario.event);
      const stampOfFile = (): unknown => file && attempt(() => statSync(join(stage.writes, file)).mtimeMs);
      const stamp = stampOfFile();
      const textsNow = () => (scenario.event.watched ?? []).map((path) => textWithin(stage.writes, path));
      const texts = textsNow();
      const observation = await observe(own);
      const use = await desktop?.close();
      for (const note of use?.notes ?? []) this.notes.add(note);
      watched?.onEnd();
      const missed = caches?.missIn(workspace, observation.stderr.text);
      if (missed && sandbox === undefined && caches?.letFetch(missed))
        return await this.#runOnce(scenario, watcher);
      this.#holdsOutput = observation.heldStream !== null;
      const { spareBytes, fieldBytes } = payload;
      const staysSmall = sample.kind === "json" && sample.staysSmall === true;
      // A trial tells of the user's paths, wherever it ran.
      const stderr = { ...observation.stderr, text: outward(observation.stderr.text) };
      return {
        ...observation,
        stdout: { ...observation.stdout, text: outward(observation.stdout.text) },
        stderr,
        denial: sandbox?.denialIn?.(stderr.text),
        spareBytes,
        fieldBytes,
        scenario,
        sample:
          inward && sample.kind === "json" ? { ...sample, value: withTexts(sample.value, outward) } : sample,
        changedFile: stampOfFile() !== stamp,
        written: Object.fromEntries(
          textsNow().flatMap((text, index) =>
            text === texts[index] ? [] : [[scenario.event.watched?.[index], text]],
          ),
        ),
        ranStandIn: scenario.event.standIns?.findLast((one) => wasRun(one, workspace)),
        staysSmall,
        uncached: missed?.need,
        rejections: use?.rejections,
        leftovers: workspace.leftovers(),
        session: session?.outcome(),
      };
    });
  }

  #payloadOf(sample: SampleEvent, { event, delivery: { bytes } }: Scenario): Payload {
    const { name, finalNewline } = this.setup.caller;
    const payload = padEvent(sample, bytes, finalNewline);
    const mayShrink = name === "generic" && event.given === undefined && bytes > 0;
    return mayShrink && payload.bytes > bytes ? padEvent(SMALLEST_EVENT, bytes, false) : payload;
  }
}

export function withArguments(
  argv: readonly string[],
  target: Target,
  args: readonly string[] = [],
): readonly string[] {
  if (args.length === 0 || hasOwnArguments(target)) return argv;
  // After a command line, the first word is the shell's name for itself.
  return [...argv, ...(target.launch.kind === "shell" ? argv.slice(0, 1) : []), ...args];
}

function textWithin(folder: string, path: string): string | undefined {
  const file = join(realPath(folder), path);
  return isUnlinked(file) ? readStart(file, WATCHED_BYTES)?.toString() : undefined;
}
