import { type Action, kindOf } from "../model/action.js";
import type { Replayed, ReplayReport } from "../model/replay.js";
import { DECISIONS, holdsBack } from "../model/values.js";
import { type Dispatch, dispatchAction, type Reach } from "../prove/dispatch.js";
import type { Proving, Registration } from "../prove/settings.js";
import { firstFew } from "../report/terminal.js";
import { credentialsOf } from "../secrets/recognise.js";
import { MASK, maskedCommand, secretsOf } from "../secrets/secrets.js";
import { withTexts } from "../support/json.js";
import { groupBy } from "../support/maps.js";
import { listed, shortened } from "../support/text.js";
import type { Revision } from "./revision.js";
import { RuleFinder } from "./rule-finder.js";
import type { Past } from "./transcripts.js";

/** Of each kind, only so many go on to the hooks that follow an action, as those may run a whole test suite. No edit does: its file is not known. */
const MOST_FOLLOWED = 10;
const LONGEST_KEPT = 300;

/** A distinct action, and how often it was taken. */
export interface Tally extends Past {
  count: number;
  result?: Omit<Replayed, "action" | "count">;
  /** The time of each hook that ran. */
  times?: { one: Registration; ms: number }[];
}

/** Finds what the hooks make of each action. */
export class Replayer {
  readonly #rules: RuleFinder;
  readonly #followed = new Map<string, number>();
  readonly #untaken = new Set<string>();

  constructor(
    private readonly today: readonly Registration[],
    private readonly earlier: Revision | undefined,
    private readonly proving: Proving,
  ) {
    this.#rules = new RuleFinder(proving);
  }

  /** Gives the tally its result, and leaves of its action what a report may show. */
  async run(tally: Tally): Promise<void> {
    const { today, earlier } = this;
    const { action, caller } = tally;
    const kind = kindOf(action);
    const followed = this.#followed.get(kind) ?? 0;
    this.#followed.set(kind, followed + 1);
    const reach = !earlier && kind !== "edit" && followed < MOST_FOLLOWED ? "both" : "before";
    const { decision, invocations, isSkipped, unproven } = await this.#send(tally, today, reach);
    const before =
      earlier && (await this.#send({ caller, action: withTexts(action, earlier.moved) }, earlier.all));

    const broken = invocations.find((one) => one.obstacle && (!one.unproven || one.trial?.timedOut));
    const holder = invocations.find(({ answer }) => holdsBack(decision) && answer?.decision === decision);
    tally.result = {
      decision,
      before: before?.decision,
      rule: holder && (await this.#rules.firedIn(holder)),
      failure: broken && `${shortened(broken.run.command, 80)}: ${broken.obstacle}`,
      unproven: unproven ?? before?.unproven,
    };
    tally.times = invocations.flatMap(({ registration: one, trial }) =>
      trial ? { one, ms: trial.ownMs } : [],
    );
    if (isSkipped) this.#untaken.add(action.tool ?? kind);
    tally.action = this.#withoutSecrets(action);
    if (!holdsBack(decision) && !holdsBack(before?.decision) && !broken)
      tally.action = withTexts(tally.action, (text) => detached(shortened(text, LONGEST_KEPT)));
  }

  async summary(
    tallies: readonly Tally[],
  ): Promise<Pick<ReplayReport, "actions" | "idleRules" | "times" | "problems">> {
    const untaken = listed(firstFew([...this.#untaken].sort()), "or");
    const message = `no caller with hooks here has ${untaken}, so those calls met no hook`;
    const runs = tallies.flatMap(({ times = [], count }) => times.map((run) => ({ ...run, count })));
    return {
      actions: tallies
        .map(({ action, count, result }) => ({ action, count, ...result }) as Replayed)
        .filter(({ decision, before, failure, unproven }) => before !== decision || failure || unproven),
      idleRules: this.earlier ? [] : await this.#rules.idleAmong(this.today),
      times: [...groupBy(runs, ({ one }) => one)].map(([{ hook }, own]) => ({
        command: hook.command,
        event: hook.event,
        ms: Math.round(own.map(({ ms }) => ms).sort((a, b) => a - b)[own.length >> 1] ?? 0),
        calls: own.reduce((sum, { count }) => sum + count, 0),
      })),
      problems: this.#untaken.size > 0 ? [{ severity: "warning", message }] : [],
    };
  }

  /** Under the agent that did it or, where that has no hooks here, under each that has. */
  async #send({ action, caller }: Past, all: readonly Registration[], reach?: Reach) {
    const configured = new Set(all.map(({ hook }) => hook.caller));
    const dispatches: Dispatch[] = [];
    for (const name of configured.has(caller) ? [caller] : configured)
      dispatches.push(await dispatchAction({ action, isApart: true }, name, all, this.proving, reach));
    const outcomes = dispatches.map(({ outcome }) => outcome);
    return {
      decision: DECISIONS.find((decision) => outcomes.some((one) => one.decision === decision)) ?? "allow",
      isSkipped: outcomes.every(({ skipped }) => skipped !== undefined),
      unproven: outcomes.find(({ unproven }) => unproven)?.unproven,
      invocations: dispatches.flatMap(({ invocations }) => invocations),
    };
  }

  /** Whatever the key: a report spares some, as they hold only our own words. */
  #withoutSecrets(action: Action): Action {
    return withTexts(action, (text, key) => {
      const own = credentialsOf([key, text]).reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
      return maskedCommand(secretsOf(this.proving.host).masked(own));
    });
  }
}

/** A part of a string keeps the whole in memory. */
const detached = (text: string): string => Buffer.from(text).toString();
