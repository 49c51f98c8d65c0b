import { type Lab, leftUnread, type Plan, type Run } from "../probe/lab.js";
import { grouped } from "../text/numbers.js";
import { type Difference, differenceOf } from "./outcome.js";

/** A hook that chose at random would have to toss the same way ten more times. */
const ROUNDS = { broken: 1, changed: 5 };

/** As `differenceOf`, with unread bytes as the first difference. */
export async function faultBetween(lab: Lab, base: Run, other: Run): Promise<Difference | undefined> {
  const difference = await differenceOf(lab, base, other);
  if (!leftUnread(other) || leftUnread(base)) return difference;
  const taken = `it takes ${grouped(other.bytes - (other.unreadBytes ?? 0))} of ${grouped(other.bytes)} bytes`;
  return {
    kind: "unread",
    text: difference?.broken ? `${difference.text}, and ${taken}` : taken,
    broken: true,
  };
}

/** The difference between two runs, if it shows again when both are repeated. */
export async function confirmedFault(
  lab: Lab,
  base: Run,
  other: Run,
  otherPlan: Plan = other.plan,
): Promise<Difference | undefined> {
  const first = await faultBetween(lab, base, other);
  if (first === undefined) return undefined;
  // A race inside the hook may be won now and then; a breakage that shows twice is no accident.
  let sparesLeft = first.broken && first.kind !== "timeout" && first.kind !== "decision" ? 2 : 0;
  let roundsLeft = sparesLeft > 0 || first.kind === "timeout" ? ROUNDS.broken : ROUNDS.changed;
  while (roundsLeft > 0) {
    const again = await faultBetween(lab, await lab.repeat(base.plan), await lab.repeat(otherPlan));
    if (again?.kind === first.kind) roundsLeft--;
    else if (sparesLeft-- === 0) return undefined;
  }
  return first;
}
