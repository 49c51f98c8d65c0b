/** The bytes of one event, made on demand so that a large one takes no memory. */
export interface Payload {
  bytes: number;
  /** Bytes at the end that a hook may leave unread: a caller's final newline. */
  spareBytes: number;
  /** The size of the text in the field that grows, once decoded. */
  fieldBytes: number;
  chunks(start: number, end: number): Iterable<Buffer>;
}

/** `block`, repeated and cut to `bytes`. */
export interface Stretch {
  block: Buffer;
  bytes: number;
}

const CHUNK_BYTES = 256 * 1024;

export function once(text: string | Buffer): Stretch {
  const block = typeof text === "string" ? Buffer.from(text) : text;
  return { block, bytes: block.length };
}

export function repeated(text: string, count: number): Stretch {
  const unitBytes = Buffer.byteLength(text);
  const perBlock = Math.max(1, Math.min(count, Math.floor(CHUNK_BYTES / unitBytes)));
  return { block: Buffer.alloc(perBlock * unitBytes, text), bytes: count * unitBytes };
}

export function payloadOf(stretches: readonly Stretch[], spareBytes: number, fieldBytes: number): Payload {
  return {
    bytes: stretches.reduce((sum, stretch) => sum + stretch.bytes, 0),
    spareBytes,
    fieldBytes,
    *chunks(start, end) {
      let offset = 0;
      for (const { block, bytes } of stretches) {
        const stop = Math.min(end - offset, bytes);
        for (let at = Math.max(start - offset, 0); at < stop; ) {
          const from = at % block.length;
          const chunk = block.subarray(from, Math.min(block.length, from + stop - at));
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
