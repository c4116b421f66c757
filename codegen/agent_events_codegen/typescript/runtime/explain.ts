/** What is wrong with a value: one problem a place, about the closest variant, as Python has it. */

import { excerpt, oneOf, suggestion } from "./display.js";
import { type Code, type Problem, step } from "./errors.js";
import { MAX_PROBLEMS } from "./limits.js";
import { isObject, isUnique, type JsonObject, own } from "./rules.js";
import { brokenRule, describe, hasType, leaves, resolve } from "./shapes.js";
import type {
  ArrayShape,
  Leaf,
  Link,
  ObjectShape,
  ScalarShape,
  Shape,
  Shapes,
  UnionShape,
} from "./shapes.js";

const SHORT_WORD = 24;
const AMBIGUOUS = "matches more than one variant, where the schema allows just one";

/** Serves one freshly parsed value, in which each object stands at just one place. */
export class Explainer {
  private readonly shapes: Shapes;
  // Nested unions would otherwise judge a place once for every choice above it.
  private readonly attempts = new Map<Shape, WeakMap<object, Problem[]>>();

  constructor(shapes: Shapes) {
    this.shapes = shapes;
  }

  /** It stops soon after `MAX_PROBLEMS`. */
  problems(link: Link, value: unknown, pointer = ""): Problem[] {
    const shape = resolve(this.shapes, link);
    const attempt = () => this.visit(shape, value, pointer, []).slice(0, MAX_PROBLEMS + 1);
    if (typeof value !== "object" || value === null) return attempt();
    const known = this.attempts.get(shape) ?? this.attempts.set(shape, new WeakMap()).get(shape)!;
    return known.get(value) ?? known.set(value, attempt()).get(value)!;
  }

  accepts(link: Link, value: unknown, pointer = ""): boolean {
    return this.problems(link, value, pointer).length === 0;
  }

  /** Of the variants of the value's type and tag: the fewest problems, then the most required keys. */
  closest(variants: Leaf[], tag: string | undefined, value: unknown, pointer = ""): [Problem[], Leaf?] {
    const tagged = variants.filter((each) => this.takesTag(each, tag, value));
    if (!tagged.length) return [[this.badTag(variants, tag!, value as JsonObject, pointer)]];
    const attempts = tagged.map((variant) => ({
      variant,
      problems: this.problems(variant, value, pointer),
      present: fieldsOf(variant).filter(([key, , required]) => required && Object.hasOwn(value!, key)).length,
    }));
    const best = attempts.sort((a, b) => a.problems.length - b.problems.length || b.present - a.present)[0]!;
    if (best.problems.length) return [best.problems, best.variant];
    return [[{ pointer, code: "bad_format", message: AMBIGUOUS }]];
  }

  /** Each object in a valid value, with the variant that it is of. */
  *objects(
    link: Link | undefined,
    value: unknown,
    pointer = "",
  ): Iterable<[string, ObjectShape, JsonObject]> {
    if (typeof value !== "object" || value === null) return;
    const options = leaves(this.shapes, link ?? "any");
    const shape = options.find((each) => options.length === 1 || this.accepts(each, value, pointer));
    if (shape?.is === "object") yield [pointer, shape, value as JsonObject];
    else if (shape?.is !== "array") return;
    for (const [key, item] of Object.entries(value)) {
      const inner = shape.is === "array" ? shape.prefix?.[Number(key)] : fieldOf(shape, key)?.[1];
      yield* this.objects(inner ?? shape.rest, item, pointer + step(key));
    }
  }

  private visit(shape: Shape, value: unknown, pointer: string, found: Problem[]): Problem[] {
    if (shape.is === "union") this.inUnion(shape, value, pointer, found);
    else if (!hasType(shape, value)) found.push(unexpected(shape, pointer, "wrong_type", excerpt(value)));
    else if (shape.is === "object") this.inObject(shape, value as JsonObject, pointer, found);
    else if (shape.is === "array") this.inArray(shape, value as unknown[], pointer, found);
    else if (shape.is !== "any") this.inScalar(shape, value, pointer, found);
    return found;
  }

  private inScalar(shape: ScalarShape, value: unknown, pointer: string, found: Problem[]): void {
    const code = brokenRule(shape, value);
    const excluded = shape.excluded?.find((each) => this.accepts(each, value));
    if (code) {
      const got = excerpt(value, code === "unknown_value" ? SHORT_WORD : 0);
      found.push(unexpected(shape, pointer, code, got + beyond(shape, value)));
    } else if (excluded) {
      const isListed = "values" in resolve(this.shapes, excluded);
      const message = `got ${excerpt(value)} that the schema's "not" rules out`;
      found.push({ pointer, code: isListed ? "unknown_value" : "bad_format", message });
    }
  }

  private inArray(shape: ArrayShape, items: unknown[], pointer: string, found: Problem[]): void {
    const { prefix = [], rest } = shape;
    const closedAt = [...prefix, rest].indexOf("nothing");
    const room = closedAt < 0 ? items.length : Math.min(closedAt, items.length);
    if (!hasSize(shape, items.length)) {
      found.push(unexpected(shape, pointer, "bad_length", `${items.length}`));
    } else if (shape.unique && !isUnique(items)) {
      found.push({ pointer, code: "bad_format", message: "expected an array with no item twice" });
    } else if (items.length > room) {
      const message = `expected an array of at most ${room} items, got ${items.length}`;
      found.push({ pointer, code: "bad_length", message });
    }
    for (let index = 0; index < room && found.length <= MAX_PROBLEMS; index++)
      this.visit(resolve(this.shapes, prefix[index] ?? rest), items[index], `${pointer}/${index}`, found);
  }

  private inObject(shape: ObjectShape, value: JsonObject, pointer: string, found: Problem[]): void {
    const keys = Object.keys(value);
    if (!hasSize(shape, keys.length)) found.push(unexpected(shape, pointer, "bad_length", `${keys.length}`));
    const member = (key: string, link?: Link, required?: boolean) => {
      const [inner, at] = [resolve(this.shapes, link), pointer + step(key)];
      if (found.length > MAX_PROBLEMS) return;
      if (!Object.hasOwn(value, key)) {
        if (required)
          found.push({ pointer: at, code: "missing", message: `missing; expected ${describe(inner)}` });
      } else if (inner.is === "nothing") {
        const others = fieldsOf(shape).flatMap(([each]) => (each === key ? [] : each));
        found.push({ pointer: at, code: "unknown_key", message: `unknown key${suggestion(key, others)}` });
      } else {
        this.visit(inner, value[key], at, found);
      }
    };
    for (const field of fieldsOf(shape)) member(...field);
    if (shape.rest) for (const key of keys) if (!fieldOf(shape, key)) member(key, shape.rest);
  }

  private inUnion(shape: UnionShape, value: unknown, pointer: string, found: Problem[]): void {
    const branches = shape.branches.filter((each) =>
      this.takesTag(resolve(this.shapes, each), shape.tag, value),
    );
    const matches = branches.filter((each) => this.accepts(each, value, pointer)).length;
    if (matches === 1 || (matches > 1 && !shape.exclusive)) return;
    const variants = leaves(this.shapes, shape).filter((each) => hasType(each, value));
    if (variants.length) found.push(...this.closest(variants, shape.tag, value, pointer)[0]);
    else found.push(unexpected(shape, pointer, "wrong_type", excerpt(value)));
  }

  private takesTag(variant: Shape, tag: string | undefined, value: unknown): boolean {
    const field = tag === undefined ? undefined : fieldOf(variant, tag);
    if (!field || !isObject(value)) return true;
    const given = own(value, tag);
    return given === undefined ? !field[2] : typeof given === "string" && this.accepts(field[1], given);
  }

  private badTag(variants: Leaf[], tag: string, value: JsonObject, parent: string): Problem {
    const tags = variants.flatMap((each) => leaves(this.shapes, fieldOf(each, tag)![1]) as ScalarShape[]);
    const choices = oneOf([...new Set(tags.flatMap((each) => each.values ?? []))]);
    const [given, pointer] = [own(value, tag), parent + step(tag)];
    if (given === undefined) return { pointer, code: "missing", message: `missing; expected ${choices}` };
    const code = typeof given === "string" ? "unknown_value" : "wrong_type";
    return { pointer, code, message: `expected ${choices}, got ${excerpt(given, SHORT_WORD)}` };
  }
}

export function fieldsOf(shape: Shape) {
  return (shape.is === "object" && shape.fields) || [];
}

export function fieldOf(shape: Shape, key: string) {
  return fieldsOf(shape).find((field) => field[0] === key);
}

function hasSize({ minSize = 0, maxSize = Infinity }: Shape, size: number): boolean {
  return minSize <= size && size <= maxSize;
}

function unexpected(shape: Shape, pointer: string, code: Code, got: string): Problem {
  return { pointer, code, message: `expected ${describe(shape)}, got ${got}` };
}

/** The bounds within which JavaScript is exact go without saying, until a value is past them. */
function beyond(shape: ScalarShape, value: unknown): string {
  const isPast = shape.maximum === Number.MAX_SAFE_INTEGER && Math.abs(Number(value)) > shape.maximum;
  return isPast ? ", which is beyond ±(2^53-1)" : "";
}
