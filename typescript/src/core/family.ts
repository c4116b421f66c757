/** One family's contract at run time. A family's module exports these functions under their own names. */

import { InvalidEvent } from "./errors.js";
import { explain } from "./explain.js";
import { asLine, encode, load } from "./jsontext.js";
import { type Recordable, type RecordOptions, startRecording } from "./recorder.js";
import { type Bundle, type Schema, variants } from "./schema.js";

/** An event of a type that the contract does not have, kept whole. */
export interface UnknownEvent {
  type: string;
  [key: string]: unknown;
}

export interface Options {
  /** Let an event of an unknown type through. */
  allowUnknown?: boolean;
}

type Validator = (value: unknown) => boolean;

interface Parse<E> {
  (source: unknown, options?: { allowUnknown?: false }): E;
  (source: unknown, options: Options): E | UnknownEvent;
}

interface Stringify<E> {
  (event: E, options?: Options): string;
  (event: E | UnknownEvent, options: { allowUnknown: true }): string;
}

export class Family<E extends { type: string }> {
  /** Each event's schema, by its `type`. */
  readonly schemas: ReadonlyMap<unknown, Schema>;
  /** The `type` of every event. */
  readonly eventTypes: readonly E["type"][];
  private readonly bundle: Bundle;
  private readonly validators: ReadonlyMap<string, Validator>;

  constructor(bundle: Bundle, validators: [E["type"], Validator][]) {
    this.bundle = bundle;
    this.validators = new Map(validators);
    this.eventTypes = Object.freeze([...this.validators.keys()]);
    this.schemas = variants(bundle, bundle)[1];
  }

  /** The event that canonical JSON (a string, UTF-8 bytes or a plain object) holds. Throws `InvalidEvent`. */
  readonly parse = ((source: unknown, options?: Options) =>
    this.checked(load(source), source, options)) as Parse<E>;

  /** Whether `parse` would succeed. */
  readonly isValid = (source: unknown): boolean => {
    try {
      return this.accepts(load(source));
    } catch (error) {
      if (error instanceof InvalidEvent) return false;
      throw error;
    }
  };

  /** Whether a parsed event is one of the contract's, and not an `UnknownEvent`. */
  readonly isKnown = (event: E | UnknownEvent): event is E => this.validators.has(event.type);

  /** One line of canonical JSON, without its line end. Throws `InvalidEvent` rather than alter a value. */
  readonly stringify: Stringify<E> = (event: unknown, options?: Options) => {
    const line = asLine(encode(event), event);
    this.checked(JSON.parse(line), event, options);
    return line;
  };

  /** Gives `write` each event of `bus` as a JSON line, with its line end, until the result is called. */
  readonly record = (
    bus: Recordable,
    write: (line: string) => unknown,
    options?: RecordOptions,
  ): (() => void) =>
    startRecording(bus, this.schemas, (event) => write(`${this.stringify(event as E)}\n`), options);

  private accepts(value: unknown, options?: Options): boolean {
    const type = (value as { type?: unknown } | null)?.type;
    if (typeof type !== "string") return false;
    const validate = this.validators.get(type);
    return validate ? validate(value) : Boolean(options?.allowUnknown);
  }

  private checked(value: unknown, raw: unknown, options?: Options): unknown {
    if (this.accepts(value, options)) return value;
    throw explain(this.bundle, this.schemas, value, raw);
  }
}
