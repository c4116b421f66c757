// Times `parse` beside JSON.parse and Ajv, on each file in workloads/. Ajv is given the family's bundle or,
// with --by-type, just the definition of each event's own type.
import { readdirSync, readFileSync } from "node:fs";
import Ajv from "ajv";

const ROUNDS = 31;

function ajvFor(family) {
  const bundle = JSON.parse(readFileSync(`events/${family}.schema.json`, "utf8"));
  const ajv = new Ajv({ strict: false }).addSchema(bundle, family);
  if (!process.argv.includes("--by-type")) return ajv.getSchema(family);
  const typeOf = (reference) => bundle.definitions[reference.split("/").at(-1)].properties.type.const;
  const byType = new Map(bundle.oneOf.map(({ $ref }) => [typeOf($ref), ajv.getSchema(family + $ref)]));
  return (value) => byType.get(value.type)(value);
}

function seconds(accepts, lines) {
  const start = process.cpuUsage();
  for (const line of lines) if (!accepts(line)) throw new Error(`refused: ${line.slice(0, 200)}`);
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

for (const file of readdirSync("workloads")) {
  const [family, workload] = file.split(".");
  const { parse } = await import(`./events/dist/families/${family}/index.js`);
  const validate = ajvFor(family);
  // Decoded one by one, as lines that arrive from a stream are.
  const lines = readFileSync(`workloads/${file}`, "latin1")
    .trim()
    .split("\n")
    .map((line) => Buffer.from(line, "latin1").toString());
  let [ours, peer] = [Infinity, Infinity];
  for (let round = 0; round < ROUNDS; round++) {
    ours = Math.min(ours, seconds(parse, lines));
    peer = Math.min(
      peer,
      seconds((line) => validate(JSON.parse(line)), lines),
    );
  }
  console.log(family, workload, ours, peer);
}
