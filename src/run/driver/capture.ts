import type { Readable } from "node:stream";
import type { Output } from "./launch.js";

const TAIL_BYTES = 16_000;

/** Reads a stream to its end, keeping its first `limit` bytes and a short tail. */
export class Capture {
  readonly closed: Promise<true>;
  isClosed = false;
  bytes = 0;
  #head: Buffer[] = [];
  #headBytes = 0;
  #tail: Buffer = Buffer.alloc(0);

  constructor(stream: Readable, limit: number) {
    stream.on("data", (chunk: Buffer) => this.#take(chunk, limit));
    this.closed = new Promise((resolve) => {
      const close = (): void => {
        this.isClosed = true;
        resolve(true);
      };
      stream.once("end", close).once("close", close);
    });
  }

  output(): Output {
    return {
      text: Buffer.concat([...this.#head, this.#tail]).toString("utf8"),
      bytes: this.bytes,
      clipped: this.#headBytes + this.#tail.length < this.bytes,
    };
  }

  #take(chunk: Buffer, limit: number): void {
    this.bytes += chunk.length;
    if (this.#headBytes < limit) {
      this.#head.push(chunk);
      this.#headBytes += chunk.length;
    } else {
      const recent = chunk.length >= TAIL_BYTES ? chunk : Buffer.concat([this.#tail, chunk]);
      this.#tail = recent.subarray(-TAIL_BYTES);
    }
  }
}
