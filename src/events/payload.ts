import { randomUUID } from "node:crypto";
import { valueAt, withValueAt } from "../support/json.js";
import type { JsonEvent, LinesEvent, SampleEvent } from "./catalog.js";

/** The bytes of one event, made on demand so that a large one takes no memory. */
export interface Payload {
  bytes: number;
  /** Bytes at the end that a hook may leave unread: a caller's final newline. */
  spareBytes: number;
  /** The size of the text in the field that grows, once decoded. */
  fieldBytes: number;
  chunks(start: number, end: number): Iterable<Buffer>;
}

/** A part of a payload. `from` gives some of its bytes from an offset on, and may go past its end. */
interface Stretch {
  bytes: number;
  from(offset: number): Buffer;
}

const CHUNK_BYTES = 256 * 1024;

function once(text: string | Buffer): Stretch {
  const block = Buffer.from(text);
  return { bytes: block.length, from: (offset) => block.subarray(offset) };
}

function repeated(text: string, count: number): Stretch {
  const unitBytes = Buffer.byteLength(text);
  const perBlock = Math.max(1, Math.min(count, Math.floor(CHUNK_BYTES / unitBytes)));
  const block = Buffer.alloc(perBlock * unitBytes, text);
  return { bytes: count * unitBytes, from: (offset) => block.subarray(offset % block.length) };
}

function payloadOf(stretches: readonly Stretch[], spareBytes: number, fieldBytes: number): Payload {
  return {
    bytes: stretches.reduce((sum, stretch) => sum + stretch.bytes, 0),
    spareBytes,
    fieldBytes,
    *chunks(start, end) {
      let offset = 0;
      for (const { from, bytes } of stretches) {
        const stop = Math.min(end - offset, bytes);
        for (let at = Math.max(start - offset, 0); at < stop; ) {
          const chunk = from(at).subarray(0, stop - at);
          yield chunk;
          at += chunk.length;
        }
        offset += bytes;
      }
    },
  };
}

export function fixedPayload(content: string | Buffer): Payload {
  return payloadOf([once(content)], 0, 0);
}

// Many lines, because `grep -q` only leaves early at a line's end. Comments, because the field may
// be a command. Multi-byte text, because characters are not bytes.
export const FILLER_LINE = "\n# filler for a larger event, naïve café 日本語 ✓ and nothing else";
/** What one such line adds to an event. */
export const FILLER_LINE_BYTES = Buffer.byteLength(JSON.stringify(FILLER_LINE)) - 2;
const LINES_PER_CHUNK = 1000;

/** The event at exactly `bytes`, or as it is where that is already as large. */
export function padEvent(event: SampleEvent, bytes: number, finalNewline: boolean): Payload {
  if (event.kind === "none") return fixedPayload("");
  if (event.kind === "lines") return padLines(event, bytes);
  return (event.staysSmall ? padWithSpaces : padJson)(event, bytes, finalNewline ? "\n" : "");
}

/** An event with no field that grows stays the same JSON value, so that it stays one that its caller could send. */
function padWithSpaces({ value }: JsonEvent, bytes: number, ending: string): Payload {
  const [head, tail] = [once(JSON.stringify(value).slice(0, -1)), once(`}${ending}`)];
  const spaces = repeated(" ", Math.max(0, bytes - head.bytes - tail.bytes));
  return payloadOf([head, spaces, tail], ending.length, 0);
}

function padJson({ value, grows, nestedJson, frame }: JsonEvent, bytes: number, ending: string): Payload {
  const mark = randomUUID();
  const text = String(valueAt(value, grows) ?? "");
  const isFramed = frame !== undefined && text.endsWith(frame.ending);
  const cut = text.length - (isFramed ? frame.ending.length : 0);
  const line = isFramed ? `\n${frame.linePrefix}${FILLER_LINE.slice(1)}` : FILLER_LINE;
  let marked = withValueAt(value, grows, text.slice(0, cut) + mark + text.slice(cut));
  let filler = JSON.stringify(line).slice(1, -1);
  if (nestedJson !== undefined) {
    marked = withValueAt(marked, nestedJson, JSON.stringify(valueAt(marked, nestedJson)));
    if (nestedJson.every((key, depth) => grows[depth] === key)) filler = JSON.stringify(filler).slice(1, -1);
  }
  const [before = "", after = ""] = JSON.stringify(marked).split(mark);
  const [head, tail] = [once(before), once(after + ending)];

  const room = Math.max(0, bytes - head.bytes - tail.bytes);
  const lines = Math.floor(room / Buffer.byteLength(filler));
  const spaces = room % Buffer.byteLength(filler);
  const fieldBytes = Buffer.byteLength(text) + lines * Buffer.byteLength(line) + spaces;
  return payloadOf([head, repeated(filler, lines), repeated(" ", spaces), tail], ending.length, fieldBytes);
}

/** Whole lines only: the last one's name is stretched to reach the size. */
function padLines({ text = "", line }: LinesEvent, bytes: number): Payload {
  const head = once(text);
  const lineBytes = Buffer.byteLength(line(0, 0));
  const room = Math.max(bytes - head.bytes, text === "" ? lineBytes : 0);
  const count = Math.floor(room / lineBytes);
  const from = (offset: number): Buffer => {
    const first = Math.floor(offset / lineBytes);
    const lines = Array.from({ length: LINES_PER_CHUNK }, (_, index) => line(first + index, 0));
    return Buffer.from(lines.join("")).subarray(offset % lineBytes);
  };
  const body =
    count === 0 ? [] : [{ bytes: (count - 1) * lineBytes, from }, once(line(count - 1, room % lineBytes))];
  return payloadOf([head, ...body], 0, head.bytes + (count === 0 ? 0 : room));
}
