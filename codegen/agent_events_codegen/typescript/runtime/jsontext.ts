/// <reference lib="es2024.string" />
/** The rules that JSON text obeys before any schema sees it, for reading and for writing. */

import { printable } from "./display.js";
import { type Code, InvalidEvent, refusal, step } from "./errors.js";
import { MAX_DEPTH, MAX_EVENT_BYTES } from "./limits.js";
import { isObject, type JsonObject } from "./rules.js";

// JSON.parse would build millions of nested arrays, so a text this long is measured first.
const LONG_TEXT = 1_048_576;
export const UTF8 = /* @__PURE__ */ new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
export const NOT_UTF8 = "not UTF-8; save it as UTF-8";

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

/** The text of a string, of UTF-8 bytes or of a plain value. */
export function textOf(source: unknown): string {
  if (typeof source === "string") return source;
  if (!(ArrayBuffer.isView(source) || source instanceof ArrayBuffer)) return encode(source);
  if (source.byteLength > MAX_EVENT_BYTES) throw tooLarge(source);
  try {
    return UTF8.decode(source as ArrayBuffer);
  } catch {
    refuse(source, notJson(NOT_UTF8));
  }
}

/** `level` is that of the outermost value. An envelope is at 0, since its level does not count. */
export function decode(text: string, raw: unknown, level = 1): unknown {
  if (text.length > LONG_TEXT) {
    checkSize(text, raw);
    if (nesting(text, level - 1) > MAX_DEPTH) refuse(raw, tooDeep());
  }
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    refuse(raw, notJson(syntaxMessage(text, error as Error)));
  }
  const fault = findFault(value, level, false);
  return fault ? refuse(raw, fault) : value;
}

/** What `decode` gave, with a BigInt for each integer that it rounded. Undefined if there is none. */
export function decodeExactly(text: string): unknown {
  if (!/\d{16}/.test(text)) return;
  const tokens = /"|-?\d[\d.eE+-]*/g;
  let [marked, copied] = ["", 0];
  for (let token; (token = tokens.exec(text));) {
    if (token[0] === '"') tokens.lastIndex = closingQuote(text, token.index) + 1;
    else if (/^-?\d+$/.test(token[0]) && !Number.isSafeInteger(Number(token[0]))) {
      // The text has passed the rules, so none of its own keys is half of a surrogate pair.
      marked += `${text.slice(copied, token.index)}{"\ud800":"${token[0]}"}`;
      copied = tokens.lastIndex;
    }
  }
  const revive = (_: string, item: unknown) =>
    isObject(item) && "\ud800" in item ? BigInt(item["\ud800"] as string) : item;
  return copied ? JSON.parse(marked + text.slice(copied), revive) : undefined;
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
  return refusal("too_large", `larger than the limit of ${MAX_EVENT_BYTES >> 20} MiB`, raw);
}

/** How many brackets are open where `text` ends, or where they first pass the limit. */
export function nesting(text: string, depth = 0): number {
  for (let at = 0; at < text.length && depth <= MAX_DEPTH; at++) {
    const character = text[at];
    if (character === '"') at = closingQuote(text, at);
    else if (character === "[" || character === "{") depth++;
    else if (character === "]" || character === "}") depth--;
  }
  return depth;
}

/** The engine's own message quotes the text, so only its position is kept. */
function syntaxMessage(text: string, error: Error): string {
  if (text.startsWith("\ufeff")) return "not JSON: a byte order mark is not part of JSON";
  const position = /JSON at position (\d+)(?: \(line \d+ column \d+\))?$/.exec(error.message)?.[1];
  return position ? `not JSON at character ${Number(position) + 1}` : "not JSON";
}

function checkSize(text: string, raw: unknown): void {
  // A UTF-16 unit takes one to three bytes.
  if (text.length * 3 <= MAX_EVENT_BYTES) return;
  if (text.length > MAX_EVENT_BYTES || new TextEncoder().encode(text).length > MAX_EVENT_BYTES)
    throw tooLarge(raw);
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
  if (isScalar(value)) return;
  if (typeof value !== "object") {
    if (typeof value !== "number") return notJson(`a JavaScript ${typeof value} is not a JSON value`);
    return notJson("NaN, Infinity and numbers that overflow a double are not JSON");
  }
  if (level > MAX_DEPTH) return tooDeep();
  if (live && !isPlain(value!)) return notJson("only plain objects and arrays are JSON values");
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      const fault = !isScalar(value[index]) && findFault(value[index], level + 1, live);
      if (fault) return below(index, fault);
    }
    return;
  }
  for (const key in value) {
    // V8 makes this spelling free inside for-in, and Object.hasOwn not.
    if (!Object.prototype.hasOwnProperty.call(value, key)) continue;
    if (!key.isWellFormed()) return notJson("a key holds half of a surrogate pair");
    const item = (value as JsonObject)[key];
    if (isScalar(item) || item === undefined) continue;
    const fault = findFault(item, level + 1, live);
    if (fault) return below(key, fault);
  }
}

function isScalar(value: unknown): boolean {
  return typeof value === "string" || Number.isFinite(value) || typeof value === "boolean" || value === null;
}

function isPlain(value: object): boolean {
  if (typeof (value as JsonObject).toJSON === "function") return false;
  // Object.prototype is not compared, since a frame or a test sandbox has its own.
  const prototype = Object.getPrototypeOf(value);
  return Array.isArray(value) || prototype === null || Object.getPrototypeOf(prototype) === null;
}

function below(key: string | number, fault: Fault): Fault {
  fault.path.unshift(key);
  return fault;
}

function refuse(raw: unknown, { code, message, path }: Fault): never {
  const pointer = (code === "too_deep" ? path.slice(0, 1) : path).map(step).join("");
  throw new InvalidEvent([{ pointer, code, message }], raw);
}
