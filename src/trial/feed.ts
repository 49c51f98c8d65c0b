import type { Writable } from "node:stream";
import type { Payload } from "../event/payload.js";
import type { Pause } from "./types.js";
import { within } from "./within.js";

export interface Feeding {
  /** Bytes that had not yet been sent when the hook exited during a pause. */
  withheldBytes: number;
  /** Bytes that could not be sent because the reader was gone. */
  refusedBytes: number;
}

/** Sends the payload a chunk at a time, so that memory does not grow with it, and then EOF. */
export async function feed(
  stream: Writable,
  payload: Payload,
  pauses: readonly Pause[],
  hookExit: Promise<boolean>,
): Promise<Feeding> {
  let sent = 0;
  let withheldBytes = 0;
  for (const { afterBytes, milliseconds } of [...pauses, { afterBytes: payload.bytes, milliseconds: 0 }]) {
    for (const chunk of payload.chunks(sent, afterBytes)) {
      if (!(await write(stream, chunk))) return { withheldBytes, refusedBytes: payload.bytes - sent };
      sent += chunk.length;
    }
    if (milliseconds > 0 && (await within(milliseconds, hookExit))) withheldBytes ||= payload.bytes - sent;
  }
  stream.end();
  return { withheldBytes, refusedBytes: 0 };
}

function write(stream: Writable, chunk: Buffer): Promise<boolean> {
  return new Promise((resolve) => stream.write(chunk, (error) => resolve(!error)));
}
