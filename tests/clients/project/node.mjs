// node node.mjs FAMILY: judges the array of vectors on standard input.
import { json } from "node:stream/consumers";
import { judge } from "./judge.mjs";

const family = await import(`agent-events/${process.argv[2]}`);
console.log(JSON.stringify((await json(process.stdin)).map((vector) => judge(family, vector))));
