// node typescript/bench.mjs FAMILY FILE: the seconds that `parse`, and JSON.parse with stock Ajv on the
// bundle, take over a JSON Lines file. Run `npm install && npm run build` in this folder first.
import { readFileSync } from "node:fs";
import Ajv from "ajv";

const ROUNDS = 9;

const [family, file] = process.argv.slice(2);
if (!file) {
  console.error("usage: node bench.mjs FAMILY FILE");
  process.exit(2);
}
const { parse, InvalidEvent } = await import(`agent-events/${family}`);
const bundle = readFileSync(new URL(`dist/bundles/${family}.schema.json`, import.meta.url), "utf8");
const validate = new Ajv().compile(JSON.parse(bundle));
const lines = readFileSync(file, "utf8")
  .split("\n")
  .filter((line) => line.trim());

const contenders = { ours: (line) => parse(line), peer: (line) => validate(JSON.parse(line)) };

function countValid(accepts) {
  let valid = 0;
  for (const line of lines) {
    try {
      if (accepts(line)) valid++;
    } catch (error) {
      if (!(error instanceof InvalidEvent || error instanceof SyntaxError)) throw error;
    }
  }
  return valid;
}

const best = { ours: Infinity, peer: Infinity };
const counts = new Set();
for (let round = 0; round < ROUNDS; round++) {
  for (const [name, accepts] of Object.entries(contenders)) {
    const start = performance.now();
    counts.add(countValid(accepts));
    best[name] = Math.min(best[name], (performance.now() - start) / 1000);
  }
}
if (counts.size > 1) throw new Error(`the two disagree on how many events are valid: ${[...counts]}`);
console.log(JSON.stringify(best));
