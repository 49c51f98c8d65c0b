import { type Lab, leftUnread, type Plan, type Run } from "../run/runner.js";
import { grouped } from "../support/numbers.js";
import { type Difference, differenceOf } from "../checks/shared/difference.js";

/**
 * Whether each repeat is of the other run or of the base. A hook that chose at random would have to toss
 * the same way ten times, and one that counts its calls finds no period here.
 */
export const UNEVEN_TURNS: readonly boolean[] = [..."OOBBBOBOOB"].map((turn) => turn === "O");
const RACE_ATTEMPTS = 4;
/** Runs of the base in a row, none of which may break. */
const CONTROLS = { steady: 2, racy: 6 };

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
  const shows = async (plan: Plan): Promise<boolean> =>
    (await faultBetween(lab, base, await lab.repeat(plan)))?.kind === first.kind;
  if (first.kind === "timeout")
    return (await shows(otherPlan)) && !(await shows(base.plan)) ? first : undefined;
  if (!first.broken || first.kind === "decision") {
    for (const isOther of UNEVEN_TURNS)
      if ((await shows(isOther ? otherPlan : base.plan)) !== isOther) return undefined;
    return first;
  }
  // A race inside the hook may be won now and then. A breakage that shows twice, and never in the base, is no accident.
  const seen = [await shows(otherPlan), await shows(otherPlan)];
  while (!seen.includes(true) && seen.length < RACE_ATTEMPTS) seen.push(await shows(otherPlan));
  if (!seen.includes(true)) return undefined;
  const controls = seen.includes(false) ? CONTROLS.racy : CONTROLS.steady;
  for (let turn = 0; turn < controls; turn++) if (await shows(base.plan)) return undefined;
  return first;
}
