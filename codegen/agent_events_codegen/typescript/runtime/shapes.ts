/** The schema model as data. The generated checks give the verdict, and this says why. */

import { hasLength, isMultiple, isObject } from "./rules.js";

type Amount = number | bigint;

interface Described {
  /** What it accepts in a few words, where the name of its type does not say it all. */
  expected?: string;
  /** A string's length, or the number of items or keys. */
  minSize?: number;
  maxSize?: number;
}

export interface ScalarShape extends Described {
  is: "any" | "nothing" | "null" | "boolean" | "string" | "integer" | "fraction" | "number";
  values?: readonly unknown[];
  matches?: (text: string) => boolean;
  minimum?: Amount;
  maximum?: Amount;
  exclusiveMinimum?: Amount;
  exclusiveMaximum?: Amount;
  multipleOf?: readonly Amount[];
  excluded?: readonly Link[];
}

export interface ArrayShape extends Described {
  is: "array";
  prefix?: readonly Link[];
  rest?: Link;
  unique?: boolean;
}

export interface ObjectShape extends Described {
  is: "object";
  name?: string;
  fields?: readonly (readonly [key: string, shape: Link, required?: boolean])[];
  rest?: Link;
}

export interface UnionShape extends Described {
  is: "union";
  branches: readonly Link[];
  exclusive?: boolean;
  /** The key that tells its objects apart. */
  tag?: string;
}

export type Leaf = ScalarShape | ArrayShape | ObjectShape;
export type Shape = Leaf | UnionShape;
/** A shape, or the name of one, or the name of a type that has no further rule. */
export type Link = Shape | string;
export type Shapes = Readonly<Record<string, Shape>>;

export function resolve(shapes: Shapes, link: Link = "any"): Shape {
  return typeof link === "string" ? (shapes[link] ?? ({ is: link } as Leaf)) : link;
}

/** The shapes that a value may have here, with the unions opened. */
export function leaves(shapes: Shapes, link: Link): Leaf[] {
  const shape = resolve(shapes, link);
  if (shape.is !== "union") return [shape];
  return [...new Set(shape.branches.flatMap((branch) => leaves(shapes, branch)))];
}

export function describe({ expected, is }: Shape): string {
  if (expected !== undefined || is === "null") return expected ?? is;
  return is === "any" ? "any JSON" : `${/^[aeiou]/.test(is) ? "an" : "a"} ${is}`;
}

export function hasType(shape: Leaf, value: unknown): boolean {
  const isInteger = typeof value === "bigint" || Number.isInteger(value);
  switch (shape.is) {
    case "any":
      return true;
    case "null":
      return value === null;
    case "integer":
      return isInteger;
    case "fraction":
      return !isInteger && typeof value === "number";
    case "number":
      return isInteger || typeof value === "number";
    case "array":
      return Array.isArray(value);
    case "object":
      return isObject(value);
    default:
      return typeof value === shape.is;
  }
}

/** The code of the first rule that a value of the right type breaks, `excluded` aside. */
export function brokenRule(shape: ScalarShape, value: any) {
  // `==` also compares a BigInt with a number, and the types are otherwise the same.
  if (shape.values?.every((each) => each != value)) return "unknown_value";
  if (typeof value === "string") {
    if (shape.matches?.(value) === false) return "bad_format";
    return hasLength(value, shape.minSize, shape.maxSize) ? undefined : "bad_length";
  }
  const isOutside =
    value < (shape.minimum ?? -Infinity) ||
    value > (shape.maximum ?? Infinity) ||
    value <= (shape.exclusiveMinimum ?? -Infinity) ||
    value >= (shape.exclusiveMaximum ?? Infinity) ||
    shape.multipleOf?.some((step) => !isMultiple(value, step));
  return isOutside ? "out_of_range" : undefined;
}
