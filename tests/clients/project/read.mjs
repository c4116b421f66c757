// node read.mjs: for each log in the array on standard input, each event's family or its first problem.
import { json } from "node:stream/consumers";
import { read } from "agent-events";

async function outcomes(log) {
  const found = [];
  const onInvalid = ({ problems: [first] }) => found.push([first.pointer, first.code]);
  for await (const { family } of read(log, { onInvalid })) found.push(family);
  return found;
}

console.log(JSON.stringify(await Promise.all((await json(process.stdin)).map(outcomes))));
