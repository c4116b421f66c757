// Prints what an Apex agent said, and each problem in its log.
//
//   agent-events vendor events --family apex --lang typescript
//   (cd events && npm install) && npm install
//   node main.mjs ../logs/apex.jsonl
import { createReadStream } from "node:fs";
import { read } from "typed-events/apex";

function onInvalid(error) {
  console.error(error.message);
  process.exitCode = 1;
}

for await (const { event } of read(createReadStream(process.argv[2]), { onInvalid })) {
  if (event.type === "text-delta") console.log(JSON.stringify(event.text));
  if (event.type === "tool-call-complete") console.log("calls", JSON.stringify(event.toolName));
}
