/** A bundle at run time: `definitions` holds every object with `properties`, and each has one `type`. */

export interface Schema {
  $ref?: string;
  anyOf?: Schema[];
  oneOf?: Schema[];
  title?: string;
  type?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema;
  items?: Schema;
  const?: string;
  enum?: string[];
  pattern?: string;
  minimum?: number;
  maximum?: number;
  minLength?: number;
  maxLength?: number;
  minItems?: number;
  maxItems?: number;
}

export interface Bundle extends Schema {
  definitions: Record<string, Schema>;
}

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A string's length as JSON Schema counts it. */
export function codePoints(text: string): number {
  let count = 0;
  for (const _ of text) count++;
  return count;
}

/** The schemas of one type each that a value may match here. */
export function alternatives(bundle: Bundle, schema: Schema): Schema[] {
  const branches = schema.anyOf ?? schema.oneOf;
  if (branches) return branches.flatMap((branch) => alternatives(bundle, branch));
  return [schema.$ref ? bundle.definitions[schema.$ref.split("/").at(-1)!]! : schema];
}

/** The key that tags a `oneOf`, and its branches by their tag. */
export function variants(bundle: Bundle, union: Schema): [key: string, byTag: Map<unknown, Schema>] {
  const branches = alternatives(bundle, union);
  for (const key of ["type", ...branches[0]!.required!]) {
    const tagged = branches.filter((branch) => branch.required?.includes(key));
    const byTag = new Map(tagged.map((branch) => [branch.properties![key]!.const, branch]));
    if (byTag.size === branches.length && !byTag.has(undefined)) return [key, byTag];
  }
  throw new Error("the branches share no required string constant");
}

/** What a schema accepts, in a few words. */
export function describe(bundle: Bundle, schema: Schema): string {
  return [...new Set(alternatives(bundle, schema).map(describeOne))].join(" or ");
}

function describeOne(schema: Schema): string {
  if (schema.const !== undefined) return JSON.stringify(schema.const);
  if (schema.enum) return `one of ${schema.enum.map((value) => JSON.stringify(value)).join(", ")}`;
  const form = schema.title ? ` in ${schema.title} form` : ` matching ${schema.pattern}`;
  // The bounds that every integer has go without saying.
  const stated = (bound?: number) => (Math.abs(bound ?? 0) === Number.MAX_SAFE_INTEGER ? undefined : bound);
  const range = span(stated(schema.minimum), stated(schema.maximum), "({})");
  const wordings: Record<string, string> = {
    string: `a string${schema.pattern ? form : ""}${span(schema.minLength, schema.maxLength, "of {} characters")}`,
    integer: `an integer${range}`,
    number: `a number${range}`,
    array: `an array${span(schema.minItems, schema.maxItems, "of {} items")}`,
    boolean: "a boolean",
    object: "an object",
    null: "null",
  };
  return wordings[schema.type ?? ""] ?? "any JSON";
}

function span(low: number | undefined, high: number | undefined, wording: string): string {
  if (low === undefined && high === undefined) return "";
  const words =
    low === undefined ? `at most ${high}` : high === undefined ? `at least ${low}` : `${low} to ${high}`;
  return ` ${wording.replace("{}", words)}`;
}
