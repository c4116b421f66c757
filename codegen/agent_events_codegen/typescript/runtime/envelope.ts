/** CloudEvents 1.0 in JSON, which gives an event its time and its run. */

import { printable } from "./display.js";
import { refusal } from "./errors.js";
import type { JsonObject } from "./rules.js";

export interface Envelope {
  /** When the event happened. */
  time: Date | undefined;
  /** The id of its run. */
  run: string | undefined;
  /** Every key of the envelope but its data, as written. */
  attributes: JsonObject;
}

const RFC_3339 = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/i;

/** An event's line, in an envelope that has the present time. */
export function enveloped(line: string, type: string, run: string): string {
  const attributes = {
    specversion: "1.0",
    id: randomId(),
    source: "agent-events",
    type,
    subject: run,
    time: new Date().toISOString(),
    datacontenttype: "application/json",
  };
  return `${printable(JSON.stringify(attributes)).slice(0, -1)},"data":${line}}`;
}

/** Throws `InvalidEvent`, since a time or a run that is misread would give a wrong view. */
export function envelopeOf(value: JsonObject, raw: unknown): Envelope {
  const { data, data_base64, ...attributes } = value;
  const { specversion, subject = null, time = null } = attributes;
  if (specversion !== "1.0")
    throw refusal("unsupported_layout", `the envelope's specversion is not "1.0"`, raw);
  if (subject !== null && typeof subject !== "string")
    throw refusal("wrong_type", "the envelope's subject is not a string", raw);
  return { time: time === null ? undefined : moment(time, raw), run: subject || undefined, attributes };
}

/** The event in an envelope: a value, its text or its bytes. */
export function dataOf({ data, data_base64 }: JsonObject, raw: unknown): unknown {
  if (data !== undefined && data !== null) return data;
  if (typeof data_base64 !== "string") throw refusal("missing", "the envelope has no data", raw);
  try {
    return Uint8Array.from(atob(data_base64), (character) => character.charCodeAt(0));
  } catch {
    throw refusal("bad_format", "the envelope's data_base64 is not base64", raw);
  }
}

/** A UUID. Browsers offer `crypto.randomUUID` only on secure pages. */
export function randomId(): string {
  const random = crypto.getRandomValues(new Uint8Array(36));
  const digit = (mark: string, at: number) =>
    (mark === "x" ? random[at]! % 16 : 8 + (random[at]! % 4)).toString(16);
  return "xxxxxxxx-xxxx-4xxx-vxxx-xxxxxxxxxxxx".replace(/[xv]/g, digit);
}

function moment(time: unknown, raw: unknown): Date {
  // A Date has no leap second.
  const date =
    typeof time === "string" && RFC_3339.test(time) && new Date(time.replace(/(?<=^.{17})60/, "59"));
  if (date && !Number.isNaN(date.getTime())) return date;
  throw refusal("bad_format", "the envelope's time is not an RFC 3339 time with an offset or Z", raw);
}
