/** The rules that JSON text obeys before any schema sees it, for reading and for writing. */

import { printable } from "./display.js";
import { type Code, InvalidEvent, problemAt } from "./errors.js";
import type { JsonObject } from "./schema.js";

export const MAX_EVENT_BYTES = 64 * 1024 * 1024;
/** The event itself is level 1. */
export const MAX_DEPTH = 128;

// JSON.parse would build millions of nested arrays, so a text this long is measured first.
const LONG_TEXT = 1024 * 1024;
const UTF8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

interface Fault {
  code: Code;
  message: string;
  path: (string | number)[];
}

const notJson = (message: string): Fault => ({ code: "not_json", message, path: [] });
const tooDeep = (): Fault => ({
  code: "too_deep",
  message: `nested deeper than ${MAX_DEPTH} levels`,
  path: [],
});

/** The JSON value that `source` spells, or a checked copy if it already is a value. */
export function load(source: unknown): unknown {
  if (typeof source === "string") return decode(source, source);
  const isBytes = ArrayBuffer.isView(source) || source instanceof ArrayBuffer;
  return decode(isBytes ? fromUtf8(source as ArrayBuffer) : encode(source), source);
}

/** `value` as compact JSON. Refuses whatever would not survive the trip; an `undefined` field is absent. */
export function encode(value: unknown): string {
  const fault = findFault(value, 1, true);
  if (fault) refuse(value, fault);
  try {
    return JSON.stringify(value);
  } catch (error) {
    throw error instanceof RangeError ? tooLarge(value) : error;
  }
}

/** Compact JSON with every character escaped that some reader takes for a line end or a command. */
export function asLine(text: string, raw: unknown): string {
  checkSize(text, raw);
  const line = printable(text);
  if (line.length > text.length) checkSize(line, raw);
  return line;
}

export function tooLarge(raw: unknown): InvalidEvent {
  return new InvalidEvent(
    [problemAt([], "too_large", `larger than the limit of ${MAX_EVENT_BYTES >> 20} MiB`)],
    raw,
  );
}

function fromUtf8(bytes: ArrayBuffer): string {
  if (bytes.byteLength > MAX_EVENT_BYTES) throw tooLarge(bytes);
  try {
    return UTF8.decode(bytes);
  } catch {
    refuse(bytes, notJson("not UTF-8; save it as UTF-8"));
  }
}

function decode(text: string, raw: unknown): unknown {
  if (text.length > LONG_TEXT) {
    checkSize(text, raw);
    if (nestsTooDeep(text)) refuse(raw, tooDeep());
  }
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    const cause = text.startsWith("\ufeff")
      ? "a byte order mark is not part of JSON"
      : (error as Error).message;
    refuse(raw, notJson(`not JSON: ${printable(cause)}`));
  }
  const fault = findFault(value, 1, false);
  return fault ? refuse(raw, fault) : value;
}

function checkSize(text: string, raw: unknown): void {
  // A UTF-16 unit takes one to three bytes.
  if (text.length * 3 <= MAX_EVENT_BYTES) return;
  if (text.length > MAX_EVENT_BYTES || new TextEncoder().encode(text).length > MAX_EVENT_BYTES)
    throw tooLarge(raw);
}

function nestsTooDeep(text: string): boolean {
  let depth = 0;
  for (let at = 0; at < text.length && depth <= MAX_DEPTH; at++) {
    const character = text[at];
    if (character === '"') at = closingQuote(text, at);
    else if (character === "[" || character === "{") depth++;
    else if (character === "]" || character === "}") depth--;
  }
  return depth > MAX_DEPTH;
}

function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text[at - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return text.length;
}

/** The first breach of the rules. A `live` value, unlike one from JSON.parse, can hold anything. */
function findFault(value: unknown, level: number, live: boolean): Fault | undefined {
  if (typeof value !== "object") {
    if (typeof value === "string" || typeof value === "boolean" || Number.isFinite(value)) return;
    if (typeof value !== "number") return notJson(`a JavaScript ${typeof value} is not a JSON value`);
    return notJson("NaN, Infinity and numbers that overflow a double are not JSON");
  }
  if (value === null) return;
  if (level > MAX_DEPTH) return tooDeep();
  if (live && !isPlain(value)) return notJson("only plain objects and arrays are JSON values");
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      const fault = findFault(value[index], level + 1, live);
      if (fault) return below(index, fault);
    }
    return;
  }
  for (const key in value) {
    // V8 makes this spelling free inside for-in, and Object.hasOwn not.
    if (!Object.prototype.hasOwnProperty.call(value, key)) continue;
    if (!key.isWellFormed()) return notJson("a key holds half of a surrogate pair");
    const item = (value as JsonObject)[key];
    if (typeof item === "string" || item === undefined) continue;
    const fault = findFault(item, level + 1, live);
    if (fault) return below(key, fault);
  }
}

function isPlain(value: object): boolean {
  if (typeof (value as JsonObject).toJSON === "function") return false;
  // Object.prototype is not compared, since a frame or a test sandbox has its own.
  const prototype = Object.getPrototypeOf(value);
  return Array.isArray(value) || prototype === null || Object.getPrototypeOf(prototype) === null;
}

function below(step: string | number, fault: Fault): Fault {
  fault.path.unshift(step);
  return fault;
}

function refuse(raw: unknown, { code, message, path }: Fault): never {
  throw new InvalidEvent([problemAt(code === "too_deep" ? path.slice(0, 1) : path, code, message)], raw);
}
