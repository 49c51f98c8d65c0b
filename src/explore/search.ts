// Goes from traced run to traced run, as long as each shows something new.

import type { Scenario, ScenarioEvent } from "../model/scenario.js";
import { lineKey } from "../model/trace.js";
import { isHeldBack } from "../observe/meaning.js";
import { reactionIn } from "../observe/reactions.js";
import { LimitError } from "../run/driver/limits.js";
import { BusyError } from "../run/driver/stopwatch.js";
import { isSameLine } from "../source/script.js";
import { ProbeError } from "../support/errors.js";
import { fairSample } from "../support/maps.js";
import { firstOfEach } from "../support/order.js";
import { inParallel } from "../support/tasks.js";
import { isMarked } from "./inputs.js";
import { comparisonsIn, hasEffect, isMet, linesIn, type Move, metIn, type Run } from "./moves.js";
import { type Proof, scenarioOf } from "./proof.js";
import { toolOf } from "./seeds.js";

/** Another way to send each event than its caller's. */
export type Reshape = (event: ScenarioEvent) => Scenario;

export class Explorer {
  readonly runs: Run[] = [];
  readonly moves: Move[] = [];
  /** Those that went somewhere new, and from which it goes on. */
  readonly leads: Run[] = [];
  readonly #seen = new Set<string>();
  readonly #made = new Set<string>();
  #isStuck = false;

  constructor(
    private readonly proof: Proof,
    private readonly reshape: Reshape = (event) => scenarioOf(proof.settings, event),
  ) {}

  async start(seeds: readonly ScenarioEvent[]): Promise<Run[]> {
    const runs = (await inParallel(seeds, this.proof.settings.width, (event) => this.#run(event))).flat();
    for (const run of runs) this.#isNew(run);
    this.runs.push(...runs);
    this.leads.push(...runs);
    return runs;
  }

  /** Makes about `most` moves, in waves. The order of the runs does not depend on which ends first. */
  async goOn(from: readonly Run[], movesOf: (run: Run) => Move[], most: number): Promise<void> {
    const keyOf = (move: Move): string => this.#keyOf(move);
    for (let [wave, left] = [from, most]; wave.length > 0 && left > 0 && !this.#isStuck; ) {
      const open = wave
        .flatMap(movesOf)
        .filter((move) => move.events.length > 0 && !this.#made.has(keyOf(move)));
      // Some are kept for what lies behind this wave.
      const moves = fairSample(firstOfEach(open, keyOf), Math.ceil(left * 0.8));
      for (const move of moves) this.#made.add(keyOf(move));
      await inParallel(moves, this.proof.settings.width, (move) => this.#make(move));
      left -= moves.length;
      const runs = moves.flatMap((move) => move.runs);
      // What a refusal has stopped shows nothing more.
      wave = runs.filter(
        (run) =>
          (this.#isNew(run) || !run.move?.aim) && !run.trial.timedOut && !(run.holds && hasEffect(run)),
      );
      this.moves.push(...moves);
      this.runs.push(...runs);
      this.leads.push(...wave);
    }
  }

  /** A rule may lead elsewhere under another tool, but the rest of its table will lead to the same place. */
  #keyOf({ key, from, aim, events: [event] }: Move): string {
    const tool = event && toolOf(this.proof.settings, event);
    if (event !== undefined && tool !== from.tool) return `tool ${tool}`;
    const first = aim && comparisonsIn(from).find(({ at }) => isSameLine(at, aim.comparison.at));
    return first === undefined || first.pattern === aim?.comparison.pattern
      ? `${from.tool} ${from.holds} ${key}`
      : `${event?.rule?.input} ${from.holds} ${key}`;
  }

  async #make(move: Move): Promise<void> {
    for (const event of move.events) {
      move.runs.push(...(await this.#run(event, move)));
      if (move.runs.some(isMet)) return;
    }
  }

  /** None where the event cannot be set up, as with a path that leads through a file. */
  async #run(event: ScenarioEvent, move?: Move): Promise<Run[]> {
    const { settings } = this.proof;
    if (this.#isStuck) return [];
    const traced = await this.proof.trace(this.reshape(event)).catch(unlessBadGuess);
    if (traced === undefined) return [];
    this.#isStuck ||= traced.trial.timedOut;
    const reaction = await reactionIn(traced.trial, settings);
    const holds = await isHeldBack(traced.trial, settings);
    return [{ ...traced, event, move, tool: toolOf(settings, event), reaction, holds }];
  }

  #isNew(run: Run): boolean {
    // A comparison that now gets a text of the event can be met from here.
    const fed = comparisonsIn(run).flatMap(({ at, subject = "" }) => (isMarked(subject) ? lineKey(at) : []));

    const before = this.#seen.size;
    for (const key of [...linesIn(run.trace), ...metIn(run), ...fed, run.reaction])
      this.#seen.add(`${run.tool} ${key}`);
    return this.#seen.size > before;
  }
}

export function unlessBadGuess(error: unknown): undefined {
  if (error instanceof ProbeError && !(error instanceof LimitError || error instanceof BusyError))
    return undefined;
  throw error;
}
