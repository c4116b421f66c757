/** Events of one family or of several, from one text or from a stream. */

import { Chooser, type Input } from "./choosing.js";
import { dataOf, type Envelope, envelopeOf } from "./envelope.js";
import { InvalidEvent, refusal } from "./errors.js";
import type { Family, Options } from "./family.js";
import { framesOf } from "./frames.js";
import { decode, textOf } from "./jsontext.js";
import type { ReadSource } from "./lines.js";
import { isObject, type JsonObject } from "./rules.js";

/** An event, with all that is known of it from outside. */
export interface Entry<Name = string | undefined, Event = JsonObject> {
  /** The name of its family. Undefined if no family has its type. */
  family: Name;
  /** The name of its type, wherever that stood. */
  type: string;
  event: Event;
  /** Where it starts in a stream, from 1. */
  line?: number;
  /** The CloudEvents envelope that it came in. */
  envelope?: Envelope;
}

export interface ReadOptions extends Options {
  /** Takes each line that is no valid event, and reading goes on. Without it, the first is thrown. */
  onInvalid?: (error: InvalidEvent) => unknown;
}

export function parseEntry(families: readonly Family[], source: unknown, options: Options = {}): any {
  return new Decoder(families, options).entry(textOf(source), source);
}

export async function* readEntries(
  families: readonly Family[],
  source: ReadSource,
  options: ReadOptions = {},
): AsyncGenerator<any, void> {
  const decoder = new Decoder(families, options);
  for await (const frames of framesOf(source)) {
    for (const { text, line, name, fault } of frames) {
      let entry: Entry;
      try {
        if (fault) throw fault;
        entry = decoder.entry(text, text, name);
      } catch (error) {
        if (!(error instanceof InvalidEvent)) throw error;
        Object.assign(error, { line, message: `line ${line}: ${error.message}` });
        if (!options.onInvalid) throw error;
        await options.onInvalid(error);
        continue;
      }
      entry.line = line;
      yield entry;
    }
  }
}

class Decoder {
  private readonly families: readonly Family[];
  private readonly options: Options;
  private readonly chooser: Chooser;

  constructor(families: readonly Family[], options: Options) {
    this.families = families;
    this.options = options;
    this.chooser = new Chooser(families);
  }

  /** `name` is what an SSE `event:` line says. */
  entry(text: string, raw: unknown, name?: string): Entry {
    const level = text.includes('"specversion"') ? 0 : 1;
    const value = decode(text, raw, level);
    const label = isObject(value) && "specversion" in value && this.labelOf(value);
    if (label) return this.enveloped(value, text, raw, ...label);
    const type = this.options.type ?? this.typeIn(name);
    const exactFor = (family: Family) => family.exactly(text);
    return this.judged({ value: level ? value : decode(text, raw), raw, exactFor, type });
  }

  /** Only events with no tag take their type from there. "message" is the standard's word for no name. */
  private typeIn(name: string | undefined): string | undefined {
    const takes = (family: Family) =>
      family.tag === undefined && (family.has(name!) || (this.families.length === 1 && name !== "message"));
    return name !== undefined && this.families.some(takes) ? name : undefined;
  }

  /** The family and the type that an envelope names. A family's own events may be CloudEvents too. */
  private labelOf({ type }: JsonObject): [Family | undefined, string] | undefined {
    if (typeof type !== "string" || this.families.some((family) => family.has(type))) return;
    const family = this.families.find(({ name }) => type.startsWith(`${name}.`));
    const prefix = `${family?.name ?? "unknown"}.`;
    return type.startsWith(prefix) ? [family, type.slice(prefix.length)] : undefined;
  }

  private enveloped(
    outer: JsonObject,
    text: string,
    raw: unknown,
    family: Family | undefined,
    type: string,
  ): Entry {
    const envelope = envelopeOf(outer, raw);
    try {
      const data = dataOf(outer, raw);
      const inner = typeof data === "string" || data instanceof Uint8Array ? textOf(data) : undefined;
      const value = inner === undefined ? data : decode(inner, raw);
      const exactFor = (each: Family) =>
        inner ? each.exactly(inner) : (each.exactly(text) as JsonObject)?.data;
      const isUntagged = family && family.typeNamed(value) === undefined;
      const entry = this.judged({ value, raw, exactFor, type: isUntagged ? type : undefined }, family);
      if (family?.tag === undefined || entry.type === type) return { ...entry, envelope };
      throw refusal("unknown_value", "the envelope names another type than its data has", raw);
    } catch (error) {
      throw Object.defineProperty(error, "envelope", { value: envelope });
    }
  }

  private judged(input: Input, family = this.chooser.choose(input)): Entry {
    const { allowUnknown } = this.options;
    const [event, type] = [input.value as JsonObject, input.type];
    if (family) {
      const kind = family.check(event, input.exactFor(family), input.raw, { allowUnknown, type });
      return { family: kind && family.name, type: kind?.[0] ?? type ?? family.typeNamed(event)!, event };
    }
    const unknown = allowUnknown ? this.chooser.unknownType(input) : undefined;
    if (unknown === undefined) throw this.chooser.explain(input);
    return { family, type: unknown, event };
  }
}
