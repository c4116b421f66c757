/** One family's contract at run time. A family's module offers these methods as functions. */

import { excerpt, isWord, suggestion } from "./display.js";
import { type Code, InvalidEvent, refusal, step, UnknownEventType } from "./errors.js";
import { Explainer, fieldOf } from "./explain.js";
import { asLine, decode, decodeExactly, encode, textOf } from "./jsontext.js";
import { type Check, isObject, own } from "./rules.js";
import type { Leaf, Shapes } from "./shapes.js";

/** An event of a type that the contract does not have, kept whole. */
export type UnknownEvent<Tag extends string = "type"> = { [K in Tag]: string } & { [key: string]: unknown };

export interface Options {
  /** Let an event of an unknown type through. */
  allowUnknown?: boolean | undefined;
  /** The event's type, where it stands outside the body, as in a header. */
  type?: string | undefined;
}

/** One event of a family: its type, which several may share, the name of its shape, and its check. */
export type Kind = readonly [type: string, name: string, check: Check];

/** The events that a value of some type may be, and the key that tells them apart. */
interface Group {
  kinds: readonly Kind[];
  innerTag?: string | undefined;
}

export interface Contract {
  name: string;
  /** The key that holds an event's type, if one does. */
  tag?: string;
  kinds: readonly Kind[];
  /** The types that are not just one event. `null` is for a value that names no type. */
  groups: readonly (readonly [type: string | null, names: readonly string[], innerTag?: string])[];
  /** The union of the events. It must hold too, where a type does not settle the event. */
  root: Check;
  shapes: Shapes;
  /** Whether some rule could tell an integer from the double that JSON.parse rounds it to. Then `root` has a shape. */
  needsDigits: boolean;
}

export class Family {
  readonly name: string;
  readonly tag: string | undefined;
  readonly types: readonly string[];
  private readonly contract: Contract;
  private readonly groups: ReadonlyMap<string | null, Group>;

  constructor(contract: Contract) {
    const { kinds, groups } = (this.contract = contract);
    this.name = contract.name;
    this.tag = contract.tag;
    this.types = [...new Set(kinds.map(([type]) => type))];
    const named = (names: readonly string[]) => kinds.filter(([, name]) => names.includes(name));
    this.groups = new Map<string | null, Group>([
      ...kinds.map((kind) => [kind[0], { kinds: [kind] }] as const),
      ...groups.map(([type, names, innerTag]) => [type, { kinds: named(names), innerTag }] as const),
    ]);
  }

  parse(source: unknown, options?: Options): any {
    const text = textOf(source);
    const value = decode(text, source);
    this.check(value, this.exactly(text), source, options);
    return value;
  }

  isValid(source: unknown, options?: Options): boolean {
    try {
      const text = textOf(source);
      return this.kindOf(decode(text, source), options?.type, this.exactly(text)) !== undefined;
    } catch (error) {
      if (error instanceof InvalidEvent) return false;
      throw error;
    }
  }

  stringify(event: unknown, options?: Options): string {
    const line = asLine(encode(event), event);
    this.check(JSON.parse(line), this.exactly(line), event, options);
    return line;
  }

  isKnown(event: unknown): boolean {
    const type = this.typeNamed(event);
    return type === undefined ? this.kindOf(event) !== undefined : this.has(type);
  }

  has(type: string): boolean {
    return this.groups.has(type);
  }

  /** How each event of a type declares a key. */
  fields(type: string, key: string) {
    return this.groups.get(type)!.kinds.map((kind) => fieldOf(this.shapeOf(kind), key));
  }

  /** The string under a value's tag. */
  typeNamed(value: unknown): string | undefined {
    const type = this.tag !== undefined && isObject(value) ? value[this.tag] : undefined;
    return typeof type === "string" ? type : undefined;
  }

  /** The value of `text` with all its digits, where they could matter. The methods below take it as `exact`. */
  exactly(text: string): unknown {
    return this.contract.needsDigits ? decodeExactly(text) : undefined;
  }

  /** Which event a value is. Undefined is an unknown event that `options` allow. */
  check(value: unknown, exact: unknown, raw: unknown, options?: Options): Kind | undefined {
    const kind = this.kindOf(value, options?.type, exact);
    if (kind) return kind;
    const type = options?.type ?? this.typeNamed(value);
    if (options?.allowUnknown && isObject(value) && type !== undefined && !this.has(type)) return;
    throw this.explain(value, exact, raw, options?.type);
  }

  /** The verdict on a value that obeys the text rules: which event it is, or undefined if it is invalid. */
  kindOf(value: unknown, given?: string, exact?: unknown): Kind | undefined {
    try {
      return this.search(value, given, exact);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error; // which `explain` reports
    }
  }

  /** Each object in a valid event, by its pointer, with the variant that it is of. */
  objects([, name]: Kind, value: unknown) {
    return new Explainer(this.contract.shapes).objects(name, value);
  }

  /** The error for a value that `kindOf` refused. */
  explain(value: unknown, exact: unknown, raw: unknown, given?: string): InvalidEvent {
    const type = given ?? this.typeNamed(value);
    const isUntyped = isObject(value) && type === undefined && own(value, this.tag) === undefined;
    const group = isUntyped ? this.groups.get(null) : type === undefined ? undefined : this.groups.get(type);
    if (!group || !isObject(value)) return explainType(value, raw, this, given);
    const variants = group.kinds.map((kind) => this.shapeOf(kind));
    const explainer = new Explainer(this.contract.shapes);
    try {
      const [problems, closest] = explainer.closest(variants, group.innerTag, exact ?? value);
      const nearest = closest && group.kinds[variants.indexOf(closest)]![0];
      return new InvalidEvent(problems, raw, nearest ?? type, this.name);
    } catch (error) {
      // A regex keeps a note of each repeat, and the engine has room for only some millions.
      if (error instanceof RangeError)
        return refusal("too_large", "a string is too long for its pattern", raw);
      throw error;
    }
  }

  private search(value: unknown, given: string | undefined, exact: unknown): Kind | undefined {
    const type = given ?? this.typeNamed(value);
    const kinds = type === undefined ? this.contract.kinds : (this.groups.get(type)?.kinds ?? []);
    const isSole = type !== undefined && kinds.length === 1;
    if (isSole && !exact) return kinds[0]![2](value) ? kinds[0] : undefined;
    if (!isObject(value)) return;
    // The checks know nothing of BigInt, so the rare value that needs one is judged by its shapes.
    const explainer = exact ? new Explainer(this.contract.shapes) : undefined;
    const accepts = (name: string, check: Check) => explainer?.accepts(name, exact) ?? check(value);
    const needsRoot = !isSole && (given === undefined || own(value, this.tag) !== undefined);
    if (needsRoot && !accepts("root", this.contract.root)) return;
    return kinds.find(([, name, check]) => accepts(name, check));
  }

  private shapeOf([, name]: Kind): Leaf {
    return this.contract.shapes[name] as Leaf;
  }
}

/** The error for a value whose type, under the tag or else `given`, is none of the `types`. */
export function explainType(
  value: unknown,
  raw: unknown,
  { name, tag, types }: { name?: string; tag: string | undefined; types: readonly string[] },
  given?: string,
): InvalidEvent {
  const only = (pointer: string, code: Code, message: string) =>
    new InvalidEvent([{ pointer, code, message }], raw, undefined, name);
  if (!isObject(value)) return only("", "wrong_type", `expected an object, got ${excerpt(value)}`);
  const pointer = tag !== undefined && given === undefined ? step(tag) : "";
  const type = given ?? own(value, tag);
  if (type === undefined) return only(pointer, "missing", "missing; expected the event's type");
  if (typeof type !== "string") return only(pointer, "wrong_type", `expected a string, got ${excerpt(type)}`);
  const message = `unknown event type${isWord(type) ? ` "${type}"` : ""}${suggestion(type, types)}`;
  return new UnknownEventType([{ pointer, code: "unknown_type", message }], raw, type, name);
}
