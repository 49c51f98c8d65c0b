import { fixedPayload } from "../events/payload.js";
import type { Control } from "../model/report.js";
import { ProbeError } from "../support/errors.js";
import { requireTool } from "../support/host.js";
import type { Launch } from "./driver/launch.js";
import { observe } from "./driver/observe.js";
import type { Setup } from "./trial.js";

const BYTES = 1000;
const RETRIES = 5;
const PATIENCE_MS = 20_000;

/** Shows that both instruments work here, the counter and the writer, or refuses to give a verdict. */
export async function runControl(setup: Partial<Pick<Setup, "isolate" | "signal">>): Promise<Control> {
  const launch: Launch = {
    launcher: setup.isolate
      ? (await (await import("./sandbox/choice.js")).requireBackend()).launcher()
      : undefined,
    signal: setup.signal,
    argv: [requireTool("sh"), "-c", ":"],
    cwd: "/",
    inheritedEnv: {},
    env: {},
    payload: fixedPayload(Buffer.alloc(BYTES, " ")),
    stdin: "pipe",
    pauses: [],
    timeoutMs: PATIENCE_MS,
    outputGraceMs: 0,
  };
  // Writing only after the hook has gone breaks the pipe whatever its capacity.
  const afterExit = [{ afterBytes: 0, milliseconds: PATIENCE_MS }];
  const write = () => observe({ ...launch, pauses: afterExit, closeReadEnd: true });
  let [{ unreadBytes }, { writerStatus }] = await Promise.all([observe(launch), write()]);
  // On a busy machine, the shell that made the pipe may not yet have closed its own copy of the read end.
  for (let again = 0; again < RETRIES && writerStatus === 0; again++) ({ writerStatus } = await write());
  if (writerStatus !== 141 || unreadBytes !== BYTES) {
    throw new ProbeError(
      `the control failed, so no verdict can be trusted: a hook that reads nothing gave writer status ` +
        `${writerStatus} (not 141) and left ${unreadBytes} of ${BYTES} bytes`,
    );
  }
  return { bytes: BYTES, writerStatus, unreadBytes };
}
