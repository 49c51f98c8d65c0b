// The calls of a hook before a trial's own and beside it, and the files that they leave.

import { isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import { lutimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import callsScript from "../../shell/calls.sh";
import type { Payload } from "../events/payload.js";
import type { ScenarioEvent, World } from "../model/scenario.js";
import { attempt } from "../support/errors.js";
import { isInside, isUnlinked, readStart } from "../support/files.js";
import { requireTool } from "../support/host.js";
import { mapValues } from "../support/json.js";
import type { Launch, Observation, Output } from "./driver/launch.js";
import { LimitError } from "./driver/limits.js";
import { observe } from "./driver/observe.js";
import type { Workspace } from "./workspace.js";

export interface CallsOutcome {
  /** The texts of the files that the calls have written. */
  state: string[];
  /** The calls before the trial's own. */
  past: Observation[];
  beside?: Pick<Observation, "exitStatus" | "stdout" | "stderr">;
}

/** More processes than most calls start. */
const IDS_PER_CALL = 24;
const STATE_BYTES = 256_000;
const MOMENT = /\b1\d{9}(?:\d{3})?\b|\b20\d\d-\d\d-\d\d(?:[T ]\d\d:\d\d:\d\d)?/g;
const DAY_MS = 86_400_000;

/** A run that another follows in the same folders. The next sandbox would mount whatever a link there leads to. */
export async function runBefore(launch: Launch, { root }: Workspace): Promise<Observation> {
  const mounted = (launch.launcher?.argv ?? []).filter((word) => isInside(word, root) && isUnlinked(word));
  const observation = await observe(launch);
  if (!mounted.every(isUnlinked)) throw new LimitError("it has replaced a folder of its sandbox");
  return observation;
}

export class Calls {
  readonly #stamps: Map<string, number>;
  readonly #gate: string;
  readonly #past: Observation[] = [];

  constructor(
    private readonly world: World,
    private readonly workspace: Workspace,
    /** An event as it is sent in this trial, or in the session with this id. */
    private readonly payloadOf: (event: ScenarioEvent | undefined, sessionId: string) => Payload,
  ) {
    this.#stamps = workspace.stamps();
    this.#gate = join(workspace.root, "trace/gate");
  }

  async playPast(launch: Launch): Promise<void> {
    const { calls = 0, event, secondsAgo, isOtherSession } = this.world.past ?? {};
    const { sessionId } = this.workspace;
    const id = isOtherSession ? randomUUID() : sessionId;
    const env = mapValues(launch.env, (value) => value.replaceAll(sessionId, id));
    const earlier = { ...launch, env, payload: this.payloadOf(event, id) };
    for (let call = 0; call < calls; call++)
      this.#past.push(await runBefore(this.#asCall(earlier, call), this.workspace));
    for (const path of secondsAgo ? this.#changed() : []) attempt(() => age(path, secondsAgo ?? 0));
  }

  /** The trial's own call, with the one beside it. */
  present(launch: Launch): Launch {
    const { event, pause } = this.world.beside ?? {};
    const call = this.world.past?.calls ?? 0;
    if (event === undefined) return this.#asCall(launch, call);
    const payload = this.payloadOf(event, this.workspace.sessionId);
    this.workspace.seed(`${this.#gate}-event`, Buffer.concat([...payload.chunks(0, payload.bytes)]));
    const env = { HOOKPROOF_GATE: this.#gate, HOOKPROOF_PAUSE: pause ? `${pause.line}:${pause.word}` : "" };
    const timeoutMs = 2 * launch.timeoutMs + 1000 * (pause?.mostSeconds ?? 0);
    return this.#asCall({ ...launch, timeoutMs, env: { ...launch.env, ...env } }, call, pause?.mostSeconds);
  }

  outcome(): CallsOutcome {
    const [status, stdout = "", stderr = ""] = ["status", "stdout", "stderr"].map((name) =>
      textIn(`${this.#gate}-${name}`),
    );
    const outputOf = (text: string): Output => ({ text, bytes: text.length, clipped: false });
    return {
      past: this.#past,
      state: this.#changed().flatMap((path) => textIn(path) ?? []),
      ...(status && {
        beside: { exitStatus: Number(status), stdout: outputOf(stdout), stderr: outputOf(stderr) },
      }),
    };
  }

  #asCall(launch: Launch, call: number, seconds = 0): Launch {
    const tools = (launch.env.HOOKPROOF_GATE ? ["mkfifo", "rm", "sleep"] : []).map((name) =>
      dirname(requireTool(name)),
    );
    const args = [IDS_PER_CALL * call, tools.join(":"), seconds].map(String);
    return { ...launch, argv: [requireTool("sh"), "-c", callsScript, "sh", ...args, ...launch.argv] };
  }

  #changed(): string[] {
    return [...this.workspace.stamps()].flatMap(([path, stamp]) =>
      this.#stamps.get(path) === stamp ? [] : path,
    );
  }
}

function textIn(path: string): string | undefined {
  const bytes = isUnlinked(path) ? readStart(path, STATE_BYTES) : undefined;
  return bytes && bytes.length < STATE_BYTES && isUtf8(bytes) ? bytes.toString() : undefined;
}

/** Sets its time back, and each moment of today that it holds. */
function age(path: string, seconds: number): void {
  const text = textIn(path);
  const aged = text?.replace(MOMENT, (moment) => {
    const unitMs = moment.length === 10 ? 1000 : 1;
    const isNumber = !moment.includes("-");
    const [date, time = "00:00:00"] = moment.split(/[T ]/);
    const ms = isNumber ? Number(moment) * unitMs : Date.parse(`${date}T${time}Z`);
    const backMs =
      moment === date && !isNumber ? Math.floor((seconds * 1000) / DAY_MS) * DAY_MS : seconds * 1000;
    if (!(Math.abs(ms - Date.now()) < 2 * DAY_MS)) return moment;
    if (isNumber) return String((ms - backMs) / unitMs);
    return new Date(ms - backMs)
      .toISOString()
      .replace("T", moment[10] ?? "")
      .slice(0, moment.length);
  });
  if (aged !== text) writeFileSync(path, aged ?? "");
  const then = Date.now() / 1000 - seconds;
  lutimesSync(path, then, then);
}
