import { isDeepStrictEqual } from "node:util";
import type { Scenario } from "../model/scenario.js";
import type { Trial } from "../run/trial.js";

/** Runs trials before they are asked for, one at a time. A trial that nobody asks for is no evidence. */
export class HeadStart {
  readonly #begun: { scenario: Scenario; trial: Promise<Trial> }[] = [];
  readonly #waiting: Scenario[] = [];
  #work: Promise<void> | undefined;

  constructor(private readonly run: (scenario: Scenario) => Promise<Trial>) {}

  begin(scenarios: readonly Scenario[]): void {
    this.#waiting.push(...scenarios);
    this.#work = this.#runWaiting();
  }

  /** An early trial is handed out once, so that a repeat is always a new run. */
  trialOf(scenario: Scenario): Promise<Trial> {
    const early = takeFrom(this.#begun, (one) => isDeepStrictEqual(one.scenario, scenario));
    if (early !== undefined) return early.trial;
    takeFrom(this.#waiting, (one) => isDeepStrictEqual(one, scenario));
    return this.run(scenario);
  }

  /** Starts no more, and waits for the one that is running. */
  async end(): Promise<void> {
    this.#waiting.length = 0;
    await this.#work;
  }

  async #runWaiting(): Promise<void> {
    for (let scenario = this.#waiting.shift(); scenario; scenario = this.#waiting.shift()) {
      const trial = this.run(scenario);
      this.#begun.push({ scenario, trial });
      // A failure belongs to whoever asks for the trial.
      await Promise.allSettled([trial]);
    }
  }
}

function takeFrom<Item>(items: Item[], isWanted: (item: Item) => boolean): Item | undefined {
  const index = items.findIndex(isWanted);
  return index === -1 ? undefined : items.splice(index, 1)[0];
}
