// node verdicts.mjs < [event, ...]  prints whether the protocol accepts each event, and its types and keys.
import { json } from "node:stream/consumers";
import { EventType } from "@ag-ui/core";
import * as schemas from "@ag-ui/core/schemas";

const verdicts = (await json(process.stdin)).map((event) => schemas.EventSchemas.safeParse(event).success);
const keys = new Set(Object.values(schemas).flatMap((schema) => Object.keys(schema.shape ?? {})));
console.log(JSON.stringify({ verdicts, types: Object.values(EventType), keys: [...keys] }));
