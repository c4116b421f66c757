// Judges the packaged vectors of each family in the query string, and posts the outcome to the test.
import { judge } from "./judge.mjs";

const DIST = "./node_modules/agent-events/dist";

async function tryFamily(name) {
  const family = await import(`${DIST}/families/${name}/index.js`);
  const text = await (await fetch(`${DIST}/bundles/${name}.conformance.jsonl`)).text();
  const verdicts = text
    .trim()
    .split("\n")
    .map((line) => judge(family, JSON.parse(line)));
  const [bus, recorded] = [new family.AgentEventBus(), []];
  family.record(bus, (line) => recorded.push(line));
  const { type, ...payload } = family.parse(verdicts.find(({ line }) => line).line);
  bus.emit(type, payload);
  return { verdicts, recorded };
}

/** What the reader of any family makes of a response that arrives in small pieces. */
async function tryReading(path) {
  const { read } = await import(`${DIST}/index.js`);
  const found = [];
  const onInvalid = ({ line, problems }) => found.push([line, problems[0].code]);
  for await (const { line, family, event } of read(await fetch(path), { onInvalid }))
    found.push([line, family, event]);
  return found;
}

const report = { families: {} };
try {
  report.eval = eval("'allowed'");
} catch (error) {
  report.eval = error.name;
}
try {
  for (const name of new URLSearchParams(location.search).keys())
    report.families[name] = await tryFamily(name);
  report.read = { sse: await tryReading("/stream/sse"), jsonl: await tryReading("/stream/jsonl") };
} catch (error) {
  report.error = error.stack;
}
await fetch("/report", { method: "POST", body: JSON.stringify(report) });
