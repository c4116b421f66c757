/** A stream's bytes as lines, however they are cut into chunks. */

import { MAX_EVENT_BYTES } from "./limits.js";

/** A `fetch` response or its body, any other source of chunks, or the whole text. */
export type ReadSource =
  { ok: boolean; status: number; body: ReadSource } | Stream | AsyncIterable<Chunk> | Chunk | null;

type Chunk = Uint8Array | string;

// Spelt out, so that a program with neither the DOM's types nor Node's still compiles.
interface Stream {
  getReader(): { read(): Promise<{ done: boolean; value?: Chunk | undefined }>; cancel(): Promise<void> };
}

export interface Line {
  /** Without its line end. Of a line that is too long, only the start. */
  bytes: Uint8Array;
  /** From 1. */
  number: number;
  isTooLong: boolean;
}

/** What is kept of a text that is too large. */
export const HEAD_BYTES = 200;
// With room for what stands before the event.
const LONGEST_LINE = MAX_EVENT_BYTES + 32;
const LF = 10;
const CR = 13;

export async function* chunksOf(source: ReadSource): AsyncIterable<Uint8Array> {
  if (typeof source === "string") {
    // UTF-8 cannot hold half of a surrogate pair, but JSON's escape can.
    const escaped = source.replace(/\p{Surrogate}/gu, (half) => `\\u${half.charCodeAt(0).toString(16)}`);
    yield new TextEncoder().encode(escaped);
  } else if (ArrayBuffer.isView(source)) {
    yield source;
  } else if (source === null) {
    return;
  } else if ("ok" in source) {
    if (source.ok) return yield* chunksOf(source.body);
    throw new Error(`the response has status ${source.status}, so it holds no events`);
  } else if ("getReader" in source) {
    // Not every browser can iterate a stream.
    const reader = source.getReader();
    try {
      for (let next; !(next = await reader.read()).done;) yield* chunksOf(next.value!);
    } finally {
      await reader.cancel();
    }
  } else {
    for await (const chunk of source) yield* chunksOf(chunk);
  }
}

/** A line ends with LF, CRLF or CR. Memory stays within one line. */
export class Splitter {
  private pending = new Uint8Array(0);
  private size = 0;
  private number = 0;
  private isAfterCr = false;

  /** A line's bytes are good until the next line is asked for. */
  *feed(chunk: Uint8Array): Iterable<Line> {
    let [start, lf, cr] = [0, chunk.indexOf(LF), chunk.indexOf(CR)];
    while (start < chunk.length) {
      if (lf >= 0 && lf < start) lf = chunk.indexOf(LF, start);
      if (cr >= 0 && cr < start) cr = chunk.indexOf(CR, start);
      const end = cr < 0 || (lf >= 0 && lf < cr) ? lf : cr;
      const completesCrlf = this.isAfterCr && lf === start;
      this.isAfterCr = end >= 0 && end === cr;
      if (end < 0) return this.keep(chunk.subarray(start));
      if (!completesCrlf) yield this.lineEndingWith(chunk.subarray(start, end));
      start = end + 1;
    }
  }

  /** The last line, if it has no line end. */
  close(): Line | undefined {
    return this.size ? this.lineEndingWith(new Uint8Array(0)) : undefined;
  }

  private lineEndingWith(bytes: Uint8Array): Line {
    const isTooLong = this.size + bytes.length > LONGEST_LINE;
    if (this.size) {
      this.keep(bytes);
      bytes = this.pending.subarray(0, this.size);
      this.size = 0;
    }
    return { bytes: isTooLong ? bytes.subarray(0, HEAD_BYTES) : bytes, number: ++this.number, isTooLong };
  }

  private keep(bytes: Uint8Array): void {
    const [start, end] = [this.size, Math.min(this.size + bytes.length, LONGEST_LINE + 1)];
    if (end > this.pending.length) {
      const grown = new Uint8Array(Math.min(2 * end, LONGEST_LINE + 1));
      grown.set(this.pending);
      this.pending = grown;
    }
    this.pending.set(bytes.subarray(0, end - start), start);
    this.size = end;
  }
}
