// Judges the packaged vectors of each family in the query string, and posts the outcome to the test.
import { judge } from "./judge.mjs";

const DIST = "./node_modules/agent-events/dist";

async function tryFamily(name) {
  const family = await import(`${DIST}/families/${name}/generated/index.js`);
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

const report = { families: {} };
try {
  report.eval = eval("'allowed'");
} catch (error) {
  report.eval = error.name;
}
try {
  for (const name of new URLSearchParams(location.search).keys())
    report.families[name] = await tryFamily(name);
} catch (error) {
  report.error = error.stack;
}
await fetch("/report", { method: "POST", body: JSON.stringify(report) });
