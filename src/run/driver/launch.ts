import type { Payload } from "../../events/payload.js";
import type { StdinKind } from "../../model/report.js";
import type { Environment } from "../../support/host.js";

export type OutputStream = "stdout" | "stderr";

/** A command that runs another in a sandbox. */
export interface Launcher {
  argv: readonly string[];
  /** Its pids mean nothing out here, and its processes end with it. */
  hasOwnPids: boolean;
  /** The folders out here that take its writes. */
  writes: readonly string[];
  /** Where it has file systems of its own, by their paths in there. */
  ownMounts: readonly string[];
}

/** How the driver starts and feeds a hook, with nothing left to decide. */
export interface Launch {
  argv: readonly string[];
  cwd: string;
  /** Handed down as an environment, so that its values never show in a process list. */
  inheritedEnv: Environment;
  /** Set for the hook alone: it cannot affect the driver or a sandbox's launcher. */
  env: Environment;
  launcher?: Launcher;
  payload: Payload;
  stdin: StdinKind;
  /** The writer waits this long once it has sent `afterBytes`, or until the hook exits. */
  pauses: readonly { afterBytes: number; milliseconds: number }[];
  /** Starts the hook only when the whole event is waiting. It must fit the buffer. */
  startWhenWritten?: boolean;
  /** Closes the read end when the hook exits, as a caller does, instead of counting what is left. */
  closeReadEnd?: boolean;
  /** Reads no output until the writer is done, or this long has passed. Pipes only. */
  holdOutputMs?: number;
  timeoutMs: number;
  /** How long the output may stay open after the hook has exited. */
  outputGraceMs: number;
  signal?: AbortSignal;
}

export interface Output {
  text: string;
  bytes: number;
  /** `text` lacks the middle, which was dropped to bound memory. */
  clipped: boolean;
}

export interface Observation {
  bytes: number;
  timedOut: boolean;
  /** As a shell reports it: 128 + n for signal n. Null after a timeout. */
  exitStatus: number | null;
  /** Null when the writer never finished. On a socket the probe writes, and EPIPE counts as 141. */
  writerStatus: number | null;
  /** Null after a timeout, and when the read end was closed. */
  unreadBytes: number | null;
  /** The hook exited while the writer was pausing. */
  exitedDuringPause: boolean;
  /** The writer got no further until the output was read. */
  writerBlocked: boolean;
  heldStream: OutputStream | null;
  stdout: Output;
  stderr: Output;
  durationMs: number;
  /** Without the time that it lost to other work on the machine. */
  ownMs: number;
  /** The machine's load drew the handover of the event out, beyond a deadline that a sound hook may set. */
  handedOverLate: boolean;
}
