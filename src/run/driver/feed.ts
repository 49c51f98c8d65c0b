import type { Writable } from "node:stream";
import { within } from "../../support/within.js";
import type { Handover } from "./handover.js";
import type { Launch } from "./launch.js";

/** A small stretch goes in one write, so that a hook sees pieces only where a trial means it to. */
const ONE_WRITE_BYTES = 65_536;

export interface Feeding {
  /** Bytes that had not yet been sent when the hook exited during a pause. */
  withheldBytes: number;
  /** Bytes that could not be sent because the reader was gone. */
  refusedBytes: number;
}

/** Sends the payload a chunk at a time, so that memory does not grow with it, and then EOF. */
export async function feed(
  stream: Writable,
  { payload, pauses, onPause }: Launch,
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
    const exited = within(milliseconds, hookExit);
    handover.isPausing = true;
    onPause?.();
    if (await exited) withheldBytes ||= payload.bytes - sent;
    handover.isPausing = false;
  }
  stream.end();
  return { withheldBytes, refusedBytes: 0 };
}

function write(stream: Writable, chunk: Buffer): Promise<boolean> {
  if (chunk.length === 0) return Promise.resolve(true);
  return new Promise((resolve) => stream.write(chunk, (error) => resolve(!error)));
}
