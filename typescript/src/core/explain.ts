/** Says why a validator refused a value: one problem a place, about the closest variant, as Python does. */

import { excerpt, suggestion } from "./display.js";
import { type Code, InvalidEvent, type Path, type Problem, problemAt, UnknownEventType } from "./errors.js";
import { alternatives, type Bundle, codePoints, describe, isObject, variants } from "./schema.js";
import type { JsonObject, Schema } from "./schema.js";

// An array of millions of wrong items must not cost gigabytes to describe.
const MAX_PROBLEMS = 1000;

// What a value of the right type can have broken, by the keyword that restricts it.
const CODES: [keyof Schema, Code][] = [
  ["const", "unknown_value"],
  ["enum", "unknown_value"],
  ["pattern", "bad_format"],
  ["minimum", "out_of_range"],
  ["maximum", "out_of_range"],
];

/** The error for a value that is none of the `events`. */
export function explain(
  bundle: Bundle,
  events: ReadonlyMap<unknown, Schema>,
  value: unknown,
  raw: unknown,
): InvalidEvent {
  const only = (path: Path, code: Code, message: string) =>
    new InvalidEvent([problemAt(path, code, message)], raw);
  if (!isObject(value)) return only([], "wrong_type", `expected an object, got ${excerpt(value)}`);
  const { type } = value;
  if (type === undefined) return only(["type"], "missing", "missing; expected the event's type");
  if (typeof type !== "string")
    return only(["type"], "wrong_type", `expected a string, got ${excerpt(type)}`);
  const schema = events.get(type);
  if (schema) return new InvalidEvent(firstOf(inObject(bundle, schema, value, [])), raw, type);
  const message = `unknown event type ${excerpt(type)}${suggestion(type, events.keys() as Iterable<string>)}`;
  return new UnknownEventType([problemAt(["type"], "unknown_type", message)], raw, type);
}

function* inValue(bundle: Bundle, schema: Schema, value: unknown, path: Path): Iterable<Problem> {
  const unexpected = (code: Code, got = excerpt(value)) =>
    problemAt(path, code, `expected ${describe(bundle, schema)}, got ${got}${beyond(code, value)}`);
  const fitting = alternatives(bundle, schema).filter((option) => hasType(value, option.type));
  const [option] = fitting;
  if (!option) {
    yield unexpected("wrong_type");
  } else if (Array.isArray(value)) {
    if (!within(value.length, option.minItems, option.maxItems))
      yield unexpected("bad_length", `${value.length}`);
    if (!option.items) return;
    for (const [index, item] of value.entries()) yield* inValue(bundle, option.items, item, [...path, index]);
  } else if (isObject(value)) {
    const union = [schema, ...(schema.anyOf ?? [])].find((each) => each.oneOf);
    yield* union ? inTagged(bundle, union, value, path) : inClosest(bundle, fitting, value, path);
  } else if (!obeys(option, value)) {
    yield unexpected(CODES.find(([keyword]) => keyword in option)?.[1] ?? "bad_length");
  }
}

function inTagged(bundle: Bundle, union: Schema, value: JsonObject, path: Path): Iterable<Problem> {
  const [key, byTag] = variants(bundle, union);
  const tags = { type: "string", enum: [...byTag.keys()] as string[] };
  return inObject(
    bundle,
    byTag.get(value[key]) ?? { required: [key], properties: { [key]: tags } },
    value,
    path,
  );
}

/** The closest has the fewest problems, then the most required keys present, then comes first. */
function inClosest(bundle: Bundle, options: Schema[], value: JsonObject, path: Path): Problem[] {
  const attempts = options.map((option) => ({
    problems: firstOf(inObject(bundle, option, value, path)),
    present: (option.required ?? []).filter((key) => Object.hasOwn(value, key)).length,
  }));
  return attempts.sort((a, b) => a.problems.length - b.problems.length || b.present - a.present)[0]!.problems;
}

function* inObject(bundle: Bundle, schema: Schema, value: JsonObject, path: Path): Iterable<Problem> {
  const { properties = {}, required = [], additionalProperties } = schema;
  for (const [key, inner] of Object.entries(properties)) {
    if (Object.hasOwn(value, key)) {
      yield* inValue(bundle, inner, value[key], [...path, key]);
    } else if (required.includes(key)) {
      yield problemAt([...path, key], "missing", `missing; expected ${describe(bundle, inner)}`);
    }
  }
  if (!additionalProperties) return;
  for (const key of Object.keys(value)) {
    if (!Object.hasOwn(properties, key))
      yield* inValue(bundle, additionalProperties, value[key], [...path, key]);
  }
}

function hasType(value: unknown, type: string | undefined): boolean {
  if (type === "integer") return Number.isInteger(value);
  return (
    type === undefined || type === (value === null ? "null" : Array.isArray(value) ? "array" : typeof value)
  );
}

function obeys(schema: Schema, value: unknown): boolean {
  if (typeof value === "number") return within(value, schema.minimum, schema.maximum);
  if (typeof value !== "string") return true;
  const { minLength, maxLength } = schema;
  return (
    (schema.enum ?? [schema.const ?? value]).includes(value) &&
    new RegExp(schema.pattern ?? "").test(value) &&
    ((minLength ?? maxLength) === undefined || within(codePoints(value), minLength, maxLength))
  );
}

function within(amount: number, low = -Infinity, high = Infinity): boolean {
  return low <= amount && amount <= high;
}

function firstOf(problems: Iterable<Problem>): Problem[] {
  const first: Problem[] = [];
  for (const problem of problems) if (first.push(problem) === MAX_PROBLEMS) break;
  return first;
}

function beyond(code: string, value: unknown): string {
  const isUnsafe = code === "out_of_range" && Math.abs(value as number) > Number.MAX_SAFE_INTEGER;
  return isUnsafe ? ", which is beyond ±(2^53-1)" : "";
}
