// Emits a validator for each event as plain code, so that neither Ajv nor `eval` is needed at run time.
import Ajv from "ajv";
import ucs2length from "ajv/dist/runtime/ucs2length.js";
import standaloneCode from "ajv/dist/standalone/index.js";
import { eventsOf, rulesOf } from "./bundle.mjs";

// How the emitted code reaches Ajv's helper for string lengths. By default it would `require` Ajv.
ucs2length.default.code = "codePoints";

export function emitValidators(bundle) {
  const ajv = new Ajv({
    code: { source: true, esm: true, lines: true },
    ownProperties: true,
    messages: false,
    loopEnum: Infinity, // a loop would need another helper
    unicodeRegExp: false, // patterns are ASCII, and quicker so
  }).addSchema(rulesOf(bundle), "bundle");
  const exported = eventsOf(bundle).map(({ title }) => [title, `bundle#/definitions/${title}`]);
  return `// @ts-nocheck
import { codePoints } from "../../../core/schema.js";
${standaloneCode(ajv, Object.fromEntries(exported))}`;
}
