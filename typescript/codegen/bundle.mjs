// What the emitters ask of a bundle. python/agent_events/core/bundles.py describes its normal form.

export const ANNOTATIONS = ["description", "deprecated", "default", "examples"];

/** Each event's `title`, which is its name under `definitions`, and its `type` as a string literal. */
export function eventsOf(bundle) {
  return bundle.oneOf.map(({ $ref }) => {
    const { title, properties } = bundle.definitions[$ref.split("/").at(-1)];
    return { title, tag: JSON.stringify(properties.type.const) };
  });
}

/** A copy in which `change` has rewritten every schema, from the inside out. */
export function rewrite(schema, change) {
  const inner = (child) => rewrite(child, change);
  const byName = (children) => Object.fromEntries(Object.entries(children).map(([k, v]) => [k, inner(v)]));
  const inOrder = (children) => children.map(inner);
  const descend = {
    definitions: byName,
    properties: byName,
    anyOf: inOrder,
    oneOf: inOrder,
    items: inner,
    additionalProperties: inner,
  };
  const keywords = Object.entries(schema).map(([key, value]) => [key, descend[key]?.(value) ?? value]);
  return change(Object.fromEntries(keywords));
}

export function without(schema, keywords) {
  return Object.fromEntries(Object.entries(schema).filter(([keyword]) => !keywords.includes(keyword)));
}

/** The rules alone. A `not` only refuses a final newline, which JavaScript's `$` does by itself. */
export function rulesOf(bundle) {
  return rewrite(bundle, (schema) => without(schema, [...ANNOTATIONS, "$schema", "$comment", "not"]));
}
