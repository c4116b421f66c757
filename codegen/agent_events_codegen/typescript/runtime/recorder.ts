/** Turns what a bus carries, which can be any JavaScript value, into canonical events. */

import { enveloped, randomId } from "./envelope.js";
import { essentials, isError, logging, type OnError, shielded } from "./failures.js";
import type { Family } from "./family.js";
import { tooLarge } from "./jsontext.js";
import { MAX_DEPTH, MAX_EVENT_BYTES } from "./limits.js";
import type { JsonObject } from "./rules.js";

/** Any bus with `on` and `off`, whatever its own event map: ours, an agent's, or an EventEmitter. */
export interface Recordable {
  on(type: any, listener: (payload: any) => void): unknown;
  off(type: any, listener: (payload: any) => void): unknown;
}

export interface RecordOptions {
  /** Takes the `InvalidEvent` of a payload that breaks its schema, and any failure of `write`. Logs by default. */
  onError?: OnError;
  /** Writes each event in a CloudEvents envelope, with the time and the run's id. */
  envelope?: boolean;
  /** The run's id, which also asks for the envelope. By default it is a random UUID. */
  run?: string;
}

export function startRecording(
  family: Family,
  bus: Recordable,
  write: (line: string) => unknown,
  { onError = logging("could not record"), run, envelope = run !== undefined }: RecordOptions = {},
): () => void {
  if (envelope) run ||= randomId();
  const listeners = family.types.map((type) => {
    const note = (payload: unknown) => {
      const line = family.stringify(toEvent(family, type, payload), { type });
      return write(`${envelope ? enveloped(line, `${family.name}.${type}`, run!) : line}\n`);
    };
    return [type, (payload: unknown) => shielded(note, payload, type, onError)] as const;
  });
  for (const [type, listener] of listeners) bus.on(type, listener);
  return () => listeners.forEach(([type, listener]) => bus.off(type, listener));
}

function toEvent(family: Family, type: string, payload: unknown): JsonObject {
  const tag = family.tag === undefined ? {} : { [family.tag]: type };
  // The tag comes first, and the payload cannot change it.
  const event: JsonObject = { ...tag, ...(snapshot(payload) as object), ...tag };
  // `{ error: undefined }` is a payload of the right type, and must not lose its required key.
  const isRequired = (key: string) => family.fields(type, key).every((field) => field?.[2]);
  for (const key of Object.keys(event)) if (event[key] === undefined && isRequired(key)) event[key] = null;
  return event;
}

/** What JSON.stringify would see, but with no error's attachments, and a stand-in wherever it would throw. */
function snapshot(payload: unknown): unknown {
  const ancestors: unknown[] = [];
  // Shared objects are written once for each way to them, which can be endless in a tangled graph.
  let room = MAX_EVENT_BYTES;

  function copyAt(holder: object, key: string | number): unknown {
    room -= typeof key === "string" ? key.length + 4 : 2;
    if (room < 0) throw tooLarge(payload);
    const depth = ancestors.length;
    try {
      return copy((holder as JsonObject)[key]);
    } catch (error) {
      if (room < 0) throw error;
      return "[Unreadable]";
    } finally {
      ancestors.length = depth;
    }
  }

  function copy(original: any): unknown {
    // An Error's own toJSON may list its attachments.
    let value = typeof original?.toJSON === "function" && !isError(original) ? original.toJSON() : original;
    if (value instanceof String || value instanceof Number || value instanceof Boolean)
      value = value.valueOf();
    if (typeof value === "bigint") return String(value);
    if (typeof value === "number") return Number.isFinite(value) ? value : null;
    if (typeof value === "function" || typeof value === "symbol") return undefined;
    if (typeof value !== "object" || value === null) return value;
    if (ancestors.includes(original)) return "[Circular]";
    if (ancestors.push(original) > MAX_DEPTH) return "[Too deep]";
    if (isError(value)) return essentials(value);
    if (Array.isArray(value)) return Array.from(value.keys(), (index) => copyAt(value, index) ?? null);
    return Object.fromEntries(Object.keys(value).map((key) => [key.toWellFormed(), copyAt(value, key)]));
  }

  return copyAt([payload], 0);
}
