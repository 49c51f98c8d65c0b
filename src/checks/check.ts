import type { Fixes } from "../describe/phrases.js";
import type { Proof, Threshold } from "../explore/proof.js";
import type { Mishap } from "../explore/session/situation.js";
import type { FindingCode } from "../model/names.generated.js";
import type { Consequence } from "../model/report.js";
import type { Scenario } from "../model/scenario.js";
import type { Location, Trace } from "../model/trace.js";
import type { Settings, Trial } from "../run/trial.js";
import type { Script } from "../source/script.js";

/** All about one finding: how it is found, and how it is told. `Evidence` is what passes between the two. */
export interface Check<Evidence = unknown> {
  /** Also runs under `--checks drain`. */
  drain?: true;
  /** Also runs when the first trial never started or never ended. */
  always?: true;
  /** Its faults lie in the config, so what the hook printed has no bearing. */
  isOfConfig?: true;
  /** The checks whose findings it asks about, which therefore run first. */
  after?: readonly FindingCode[];
  /** The first trial that `find` will ask for, if that can start beside the larger sizes. */
  early?(proof: Proof, baseline: Trial): Scenario | undefined;
  find(proof: Proof): Promise<Fault<Evidence>[]>;
  /** What shows only in a real session. It is asked where `find` has nothing. */
  inSession?(proof: Proof): Promise<Mishap[]>;
  /** Looks again, once every check has run. */
  lastly?(proof: Proof): Promise<Fault<Evidence>[]>;

  /** The hook's line at fault, from a trace of the fault's event, where `find` has not named one. */
  locate?(trace: Trace, scripts: readonly Script[], fault: Fault<Evidence>): Location | undefined;
  /** What happened. */
  message(fault: Fault<Evidence>, settings: Settings): string;
  consequence(fault: Fault<Evidence>, settings: Settings): Consequence | Promise<Consequence>;
  /** That consequence, in a sentence that is true of this caller and this event. */
  effect(fault: Fault<Evidence> & { consequence: Consequence }, settings: Settings): string | Promise<string>;
  /** What to do. The finding's page says it at length. */
  fix(fault: Fault<Evidence>, settings: Settings): string | Fixes | Promise<string | Fixes>;
  /** A shell line that shows the fault without the probe. */
  reproduce?(fault: Fault<Evidence>, settings: Settings): string;
}

export type Fault<Evidence = unknown> = Evidence & {
  /** The one that shows it. */
  trial: Trial;
  at?: Location;
  /** The pattern of the rule that it is about. */
  pattern?: string;
  /** The author could mean it. */
  isWarning?: boolean;
  /** The size from which it happens. */
  threshold?: Threshold;
  /** It may be this machine's fault, so the hook is not proven, for this reason. */
  doubt?: string;
  /** Other findings that only follow from this one. */
  explains?: readonly FindingCode[];
};
