import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setImmediate as settled } from "node:timers/promises";
import { AgentEventBus } from "agent-events/apex";
import * as mobilerun from "agent-events/mobilerun";

const { scenarios } = JSON.parse(readFileSync(new URL("../../tests/bus-scenarios.json", import.meta.url)));

/** A function that makes the thing of each name at its first mention. */
function named(make) {
  const made = new Map();
  return (name) => made.get(name) ?? made.set(name, make(name)).get(name);
}

function play({ steps, listeners: reactions = {} }) {
  const calls = [];
  const failures = [];
  const received = {};
  let emitting;
  const busOf = named(() => new AgentEventBus({ onError: (error) => failures.push(error) }));
  const listenerOf = named((name) => (payload) => {
    const isFirst = !calls.includes(name);
    calls.push(name);
    received[name] = [emitting, payload];
    if (isFirst) reactions[name]?.forEach(run);
  });

  function emit(bus, step) {
    const { type, ...payload } = structuredClone(step.event);
    const before = { calls: calls.length, failures: failures.length, emitting };
    emitting = type;
    const returned = bus.emit(type, payload);
    emitting = before.emitting;
    // The bus catches what a listener throws, a failed assertion of a nested emit included.
    for (const error of failures) if (error.message !== "planned") throw error;
    assert.deepEqual({ type, ...payload }, step.event);
    assert.equal(failures.length - before.failures, step.failures ?? 0);
    if ("returns" in step) assert.equal(returned, step.returns);
    if ("calls" in step) assert.deepEqual(calls.slice(before.calls), step.calls);
    for (const [name, event] of Object.entries(step.received ?? {})) {
      assert.deepEqual({ type: received[name][0], ...received[name][1] }, event);
    }
  }

  function run(step) {
    const bus = busOf(step.bus ?? "main");
    if (step.do === "throw") throw new Error("planned");
    if (step.do === "emit") return emit(bus, step);
    if (step.do === "attach") return assert.equal(bus.attachChild(busOf(step.child), step.id), bus);
    if (step.do === "remove_all") return assert.equal(bus.removeAllListeners(step.type), bus);
    assert.equal(bus[step.do](step.type, listenerOf(step.listener)), bus);
  }

  steps.forEach(run);
}

function consoleLines(t) {
  const lines = [];
  t.mock.method(console, "error", (line) => lines.push(line));
  return lines;
}

for (const scenario of scenarios) {
  test(scenario.name, (t) => {
    consoleLines(t);
    play(scenario);
  });
}

test("a listener's throw or rejection is logged as one printable line", async (t) => {
  const lines = consoleLines(t);
  const bus = new AgentEventBus()
    .on("text-delta", () => assert.fail(new TypeError("two\nlines")))
    .on("text-delta", () => Promise.reject(new Error("late")));
  bus.emit("text-delta", { text: "" });
  await settled();
  assert.deepEqual(lines, [
    'agent-events: a listener failed on "text-delta": TypeError: two\\u000alines',
    'agent-events: a listener failed on "text-delta": Error: late',
  ]);
});

test("a failing onError does not reach the emitter", async (t) => {
  const lines = consoleLines(t);
  const bus = new AgentEventBus({ onError: () => assert.fail("second") });
  assert.equal(bus.on("text-delta", () => assert.fail("first")).emit("text-delta", { text: "" }), true);
  await settled();
  assert.match(lines.join(), /onError failed on "text-delta": AssertionError: second/);
});

test("an unheard error is logged once, without its attachments", (t) => {
  const lines = consoleLines(t);
  const child = new AgentEventBus();
  const parent = new AgentEventBus().attachChild(child, "w1");
  child.emit("error", { error: Object.assign(new Error("quota"), { prompt: "secret" }) });
  parent.on("error", () => {});
  child.emit("error", { error: "heard above" });
  assert.deepEqual(lines, ['agent-events: nobody listens to "error": Error: quota']);
});

test("a misspelt event name is refused", () => {
  assert.throws(() => new AgentEventBus().on("text_delta", () => {}), /did you mean "text-delta"/);
});

test("the static attachChild takes the child first, and needs no parent", () => {
  const [child, parent, got] = [new AgentEventBus(), new AgentEventBus(), []];
  AgentEventBus.attachChild(child, undefined, "w0");
  AgentEventBus.attachChild(child, parent, "w1");
  parent.on("text-delta", (payload) => got.push(payload));
  child.emit("text-delta", { text: "a" });
  assert.deepEqual(got, [{ text: "a", subagentId: "w1", sessionId: "w1" }]);
});

test("buses cannot form a ring", () => {
  const [top, middle, bottom] = [new AgentEventBus(), new AgentEventBus(), new AgentEventBus()];
  top.attachChild(middle.attachChild(bottom, "b"), "m");
  assert.throws(() => bottom.attachChild(top, "t"), RangeError);
  assert.throws(() => top.attachChild(top, "t"), RangeError);
});

test("a family with no forwarding rules passes events up as they are", () => {
  const got = [];
  const child = new mobilerun.AgentEventBus();
  new mobilerun.AgentEventBus()
    .attachChild(child, "w1")
    .on("ScreenshotEvent", (payload) => got.push(payload));
  child.emit("ScreenshotEvent", { screenshot: "AAAA" });
  assert.deepEqual(got, [{ screenshot: "AAAA" }]);
});
