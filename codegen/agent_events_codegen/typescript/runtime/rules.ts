/** The rules of JSON Schema that take more than an operator. The generated checks and the explainer share them. */

export type JsonObject = Record<string, unknown>;
export type Check = (value: any) => boolean;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

// The same tests, but they leave a generated check's `any` as it is.
export const isRecord: Check = isObject;
export const isArray: Check = (value) => Array.isArray(value);

/** A member, unless it is one that every object inherits, such as `constructor`. */
export function own(value: JsonObject, key: string | undefined): any {
  return key !== undefined && Object.hasOwn(value, key) ? value[key] : undefined;
}

/** An object's keys. One whose value is `undefined` is absent. */
export function keysOf(value: JsonObject): string[] {
  return Object.keys(value).filter((key) => value[key] !== undefined);
}

export function everyMember(value: JsonObject, check: (item: any, key: string) => boolean): boolean {
  return Object.keys(value).every((key) => value[key] === undefined || check(value[key], key));
}

/** Whether a string has so many code points. Each takes one or two UTF-16 units, so few need counting. */
export function hasLength(text: string, least = 0, most = Infinity): boolean {
  if (text.length >= 2 * least && text.length <= most) return true;
  let count = 0;
  for (const _ of text) count++;
  return least <= count && count <= most;
}

/** In decimal, so that 19.99 is a multiple of 0.01. */
export function isMultiple(amount: number | bigint, step: number | bigint): boolean {
  if (Number.isSafeInteger(amount) && Number.isSafeInteger(step)) return Number(amount) % Number(step) === 0;
  const [[digits, exponent], [stepDigits, stepExponent]] = [decimal(amount), decimal(step)];
  const scale = 10n ** BigInt(Math.abs(exponent - stepExponent));
  return (exponent < stepExponent ? digits % (stepDigits * scale) : (digits * scale) % stepDigits) === 0n;
}

export function isUnique(items: unknown[]): boolean {
  return new Set(items.map(spelling)).size === items.length;
}

export function exactlyOne(...verdicts: boolean[]): boolean {
  return verdicts.filter(Boolean).length === 1;
}

// Lives only as long as the outermost call of `remembered`, since a caller may change its objects.
let verdicts: Map<Check, WeakMap<object, boolean>> | undefined;

/** `check(value)`, worked out once. Nested unions would otherwise repeat it for every choice above. */
export function remembered(check: Check, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return check(value);
  const outer = verdicts;
  verdicts ??= new Map();
  try {
    const known = verdicts.get(check) ?? verdicts.set(check, new WeakMap()).get(check)!;
    return known.get(value) ?? known.set(value, check(value)).get(value)!;
  } finally {
    verdicts = outer;
  }
}

function decimal(amount: number | bigint): [digits: bigint, exponent: number] {
  const [mantissa = "", exponent = 0] = String(amount).split("e");
  const [whole = "", fraction = ""] = mantissa.split(".");
  return [BigInt(whole + fraction), Number(exponent) - fraction.length];
}

/** The same text for equal JSON values, and only for them. */
function spelling(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(spelling)}]`;
  if (isObject(value)) {
    const members = keysOf(value).map((key) => `${JSON.stringify(key)}:${spelling(value[key])}`);
    return `{${members.sort()}}`;
  }
  if (typeof value === "string") return JSON.stringify(value);
  return String(Number.isInteger(value) ? BigInt(value as number) : value);
}
