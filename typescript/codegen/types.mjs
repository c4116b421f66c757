// Emits an interface for each object, and the union StreamEvent.
import { compile } from "json-schema-to-typescript";
import { rewrite, without } from "./bundle.mjs";

export function emitTypes(bundle) {
  // With no index signature on declared objects, a misspelt key in a literal is a compile error.
  const options = { additionalProperties: false, bannerComment: "", ignoreMinAndMaxItems: true };
  return compile(rewrite(bundle, forTypes), bundle.title, options);
}

function forTypes(schema) {
  // An index signature would have to fit the declared keys too.
  if (schema.properties) return without(schema, ["additionalProperties"]);
  if (schema.oneOf) return without(schema, ["type"]);
  // Titles on anything else would give aliases such as Count1 and Count2.
  const unnamed = without(schema, ["title", "default"]);
  if (schema.type === "object") return { additionalProperties: true, ...unnamed };
  return schema.type || schema.anyOf || schema.$ref ? unnamed : { ...unnamed, tsType: "unknown" };
}
