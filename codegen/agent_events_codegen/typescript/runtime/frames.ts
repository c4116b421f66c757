/** Lines as the texts of events, in JSON Lines or Server-Sent Events. Each line is a text, a fault or framing. */

import { type InvalidEvent, refusal } from "./errors.js";
import { nesting, NOT_UTF8, tooLarge, UTF8 } from "./jsontext.js";
import { MAX_DEPTH, MAX_EVENT_BYTES } from "./limits.js";
import { chunksOf, HEAD_BYTES, type Line, type ReadSource, Splitter } from "./lines.js";

export interface Frame {
  /** It stands where an event should, though it may not be JSON. */
  text: string;
  line: number;
  /** What its SSE `event:` line says. */
  name?: string | undefined;
  /** Why it is no event, whatever the text says. */
  fault?: InvalidEvent | undefined;
}

const KEEP_ALIVES = ["ping", "keepalive", "keep-alive", "heartbeat"];
const NUL = "NUL bytes stand here, as a crash or a rotated log leaves them; events may be missing";
const NO_FIELD = "neither JSON nor SSE: a line starts with {, data:, event:, id:, retry: or a colon";
const CUT = "the input is cut off in the middle of an event";

/** The frames that each chunk completes. Exhaust them before asking for the next. */
export async function* framesOf(source: ReadSource): AsyncIterable<Iterable<Frame>> {
  const framer = new Framer();
  try {
    for await (const chunk of chunksOf(source)) yield framer.feed(chunk);
  } catch (error) {
    yield framer.close(); // a broken connection loses nothing that had arrived
    throw error;
  }
  yield framer.close();
}

class Framer {
  private readonly splitter = new Splitter();
  /** The SSE block that is open. */
  private block: Frame | undefined;
  /** Whether the block's text stops where a value must follow. */
  private expectsValue = false;
  /** The open block's name if it ends on a blank line, and else the next one's. */
  private nextName: string | undefined;
  private isSse = false;

  *feed(chunk: Uint8Array): Iterable<Frame> {
    for (const line of this.splitter.feed(chunk)) yield* this.add(line);
  }

  /** The standard drops a last block that has no blank line, but people save files that way. */
  close(): Frame[] {
    const line = this.splitter.close();
    const frames = line ? this.add(line) : [];
    if (line && this.block?.text === "") this.block.fault ??= refusal("cut_off", CUT, "");
    frames.push(...this.end());
    const last = frames.at(-1);
    const open = last && !last.fault ? nesting(last.text) : 0;
    if (0 < open && open <= MAX_DEPTH) last!.fault = refusal("cut_off", CUT, last!.text);
    return frames;
  }

  private add(line: Line): Frame[] {
    const frame = decoded(line);
    const afterNul = frame.text.lastIndexOf("\0") + 1;
    if (!afterNul) return this.addText(frame);
    const damage = { ...frame, fault: refusal("not_json", NUL, frame.text.slice(0, afterNul)) };
    return [...this.end(), damage, ...this.addText({ ...frame, text: frame.text.slice(afterNul) })];
  }

  private addText(frame: Frame): Frame[] {
    // A byte order mark is white space to `trim`.
    const text = (frame.text = frame.text.trim());
    const field = /^(data|event|id|retry|):|^data$/.exec(text);
    if (!field) {
      if (/^[^{[]/.test(text)) frame.fault ??= refusal("not_json", NO_FIELD, text);
      return text || frame.fault ? [...this.end(), frame] : this.end();
    }
    const value = text.slice(field[0].length).trimStart();
    if (text.startsWith("data")) return this.addData({ ...frame, text: value });
    // An event may have been appended to a field that was cut off, or have lost its own field's name.
    if (this.isSse && this.block?.text !== "" ? /data:\s*\{/.test(value) : value.includes("{"))
      frame.fault ??= refusal("not_json", "an event may be hidden in this SSE field or comment", text);
    if (frame.fault) return [...this.end(), frame];
    this.isSse = true;
    if (field[1] === "event") this.nextName = value || undefined;
    return [];
  }

  private addData(frame: Frame): Frame[] {
    // Where this line cannot continue the last, a blank line is missing, and both are events.
    const done = !this.expectsValue && /^(\{|\[DONE]$)/.test(frame.text) ? this.take() : [];
    const { block } = this;
    if (block) {
      if (block.text.length <= MAX_EVENT_BYTES) block.text += `\n${frame.text}`;
      block.fault ??= frame.fault;
    } else {
      this.block = { ...frame, name: this.nextName };
      this.nextName = undefined;
    }
    if (frame.text) this.expectsValue = ":[,".includes(frame.text.at(-1)!);
    this.isSse = true;
    return done;
  }

  private end(): Frame[] {
    if (this.block) this.block.name = this.nextName ?? this.block.name;
    this.nextName = undefined;
    return this.take();
  }

  private take(): Frame[] {
    const { block } = this;
    [this.block, this.expectsValue] = [undefined, false];
    if (!block) return [];
    if (block.text.length > MAX_EVENT_BYTES) block.fault ??= tooLarge(block.text.slice(0, HEAD_BYTES));
    const text = block.text.trim();
    const isFraming =
      !text || text === "[DONE]" || (KEEP_ALIVES.includes(block.name!) && !text.includes("{"));
    return isFraming && !block.fault ? [] : [block];
  }
}

function decoded({ bytes, number, isTooLong }: Line): Frame {
  const lossy = () => new TextDecoder().decode(bytes);
  if (isTooLong) return { text: lossy(), line: number, fault: tooLarge(lossy()) };
  try {
    return { text: UTF8.decode(bytes), line: number };
  } catch {
    return { text: lossy(), line: number, fault: refusal("not_json", NOT_UTF8, Uint8Array.from(bytes)) };
  }
}
