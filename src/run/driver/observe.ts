import { setMaxListeners } from "node:events";
import type { Writable } from "node:stream";
import { ProbeError } from "../../support/errors.js";
import { within } from "../../support/tasks.js";
import { Driver } from "./driver.js";
import type { Launch, Observation, OutputStream } from "./launch.js";
import { Handover } from "./stopwatch.js";

/** Counting what is left is the probe's own work, so it is not held to the hook's timeout. */
const COUNT_WAIT_MS = 20_000;
/** With the read end closed, only a child of the hook that holds it can keep the writer waiting. */
const WRITER_WAIT_MS = 2000;

/** Runs one trial and says what happened. The only code that starts a hook. */
export async function observe(launch: Launch): Promise<Observation> {
  launch.signal?.throwIfAborted();
  const driver = await Driver.start(launch);
  const stop = (): void => void driver.stop();
  // Node would warn of a leak, since many trials listen at once.
  if (launch.signal) setMaxListeners(0, launch.signal);
  launch.signal?.addEventListener("abort", stop);
  try {
    launch.signal?.throwIfAborted();
    // Passing a limit explains whatever else came of the trial.
    return await watch(driver, launch).finally(() => driver.limits?.throwIfPassed());
  } finally {
    launch.signal?.removeEventListener("abort", stop);
    await driver.stop();
    // Whatever an interrupted trial saw is no evidence.
    launch.signal?.throwIfAborted();
  }
}

async function watch(driver: Driver, launch: Launch): Promise<Observation> {
  const { reports } = driver;
  const exit = reports.arrival("exit");
  const handover = new Handover();
  const feeding = feed(driver.event, launch, exit, handover);
  const written = launch.stdin === "pipe" ? reports.arrival("writer") : feeding.then(() => true);

  const writerBlocked = await holdGate(driver, launch, written);
  handover.start(written);
  const pausedMs = launch.pauses.reduce((sum, pause) => sum + pause.milliseconds, 0);
  const timed = await driver.stopwatch.within(launch.timeoutMs + pausedMs, exit, handover);
  const { value: exited, wallMs: durationMs, ownMs } = timed;
  const handedOverLate = handover.wasLate(durationMs, ownMs, pausedMs);
  if (exited === false) throw lostDriver(driver);

  let heldStream: OutputStream | null = null;
  if (exited) {
    if (launch.closeReadEnd) await within(WRITER_WAIT_MS, written);
    else if (!(await within(COUNT_WAIT_MS, Promise.all([reports.arrival("counted"), written])))?.[0]) {
      throw lostDriver(driver);
    }
    heldStream = await findHeldStream(driver, launch.outputGraceMs);
  }
  // A hook may have passed a limit since the last look, and ended.
  driver.limits?.look(driver.child.pid);
  const pipeWriterStatus = reports.number("writer");
  await driver.stop();
  const fed = await feeding;

  const socketWriterStatus = !exited ? null : fed.refusedBytes > 0 ? 141 : 0;
  // A child of the hook may race the counter, but not for bytes sent after the hook was gone.
  const unreadBytes = Math.max(driver.unread.bytes + fed.refusedBytes, fed.withheldBytes);
  return {
    bytes: launch.payload.bytes,
    timedOut: !exited,
    exitStatus: exited ? reports.number("exit") : null,
    writerStatus: launch.stdin === "pipe" ? pipeWriterStatus : socketWriterStatus,
    unreadBytes: exited && !launch.closeReadEnd ? unreadBytes : null,
    exitedDuringPause: fed.withheldBytes > 0,
    writerBlocked,
    heldStream,
    stdout: driver.stdout.output(),
    stderr: driver.stderr.output(),
    durationMs,
    ownMs,
    handedOverLate,
  };
}

/** Keeps the trial's gate shut until the event is written, and says whether that never happened. */
async function holdGate(driver: Driver, launch: Launch, written: Promise<boolean>): Promise<boolean> {
  const holdMs = launch.startWhenWritten ? COUNT_WAIT_MS : launch.holdOutputMs;
  if (holdMs === undefined) return false;
  const blocked = (await driver.stopwatch.within(holdMs, written)).value === undefined;
  driver.openGate(launch.startWhenWritten ? 1 : 2);
  return blocked;
}

async function findHeldStream(driver: Driver, graceMs: number): Promise<OutputStream | null> {
  const closed = Promise.all([driver.stdout.closed, driver.stderr.closed]);
  if ((await driver.stopwatch.within(graceMs, closed)).value) return null;
  // On pipes the driver itself keeps stdout open for as long as stderr is, so stderr comes first.
  return driver.stderr.isClosed || driver.reports.has("stderr") ? "stdout" : "stderr";
}

function lostDriver(driver: Driver): ProbeError {
  const said = driver.diagnostics.output().text.trim().split("\n")[0];
  const cause = driver.reports.has("pid") ? "the hook killed or stopped the shell that watches it" : said;
  return new ProbeError(`the trial ended without a count: ${cause || "its shell exited early"}`);
}

/** A small stretch goes in one write, so that a hook sees pieces only where a trial means it to. */
const ONE_WRITE_BYTES = 65_536;

interface Feeding {
  /** Bytes that had not yet been sent when the hook exited during a pause. */
  withheldBytes: number;
  /** Bytes that could not be sent because the reader was gone. */
  refusedBytes: number;
}

/** Sends the payload a chunk at a time, so that memory does not grow with it, and then EOF. */
async function feed(
  stream: Writable,
  { payload, pauses }: Launch,
  hookExit: Promise<boolean>,
  handover: Handover,
): Promise<Feeding> {
  let sent = 0;
  let withheldBytes = 0;
  for (const { afterBytes, milliseconds } of [...pauses, { afterBytes: payload.bytes, milliseconds: 0 }]) {
    const chunks = payload.chunks(sent, afterBytes);
    for (const chunk of afterBytes - sent <= ONE_WRITE_BYTES ? [Buffer.concat([...chunks])] : chunks) {
      if (!(await write(stream, chunk))) return { withheldBytes, refusedBytes: payload.bytes - sent };
      sent += chunk.length;
      handover.moved();
    }
    if (milliseconds === 0) continue;
    handover.isPausing = true;
    if (await within(milliseconds, hookExit)) withheldBytes ||= payload.bytes - sent;
    handover.isPausing = false;
  }
  stream.end();
  return { withheldBytes, refusedBytes: 0 };
}

function write(stream: Writable, chunk: Buffer): Promise<boolean> {
  if (chunk.length === 0) return Promise.resolve(true);
  return new Promise((resolve) => stream.write(chunk, (error) => resolve(!error)));
}
