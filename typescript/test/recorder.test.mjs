import assert from "node:assert/strict";
import { EventEmitter } from "node:events";
import { test } from "node:test";
import { setImmediate as settled } from "node:timers/promises";
import { runInNewContext } from "node:vm";
import { AgentEventBus, parse, read, record } from "agent-events/apex";

/** An EventEmitter passes on whatever a listener throws, so it shows that the recorder throws nothing. */
function recorded(type, payload) {
  const [bus, lines, errors] = [new EventEmitter(), [], []];
  record(bus, (line) => lines.push(line), { onError: (error) => errors.push(error) });
  bus.emit(type, payload);
  return { lines, errors };
}

function written(value) {
  const { lines, errors } = recorded("error", { error: value });
  assert.deepEqual(errors, []);
  return parse(lines[0]).error;
}

test("each event is one line, until the recording is stopped", () => {
  const [bus, child, lines] = [new AgentEventBus(), new AgentEventBus(), []];
  const stop = record(bus.attachChild(child, "w1"), (line) => lines.push(line));
  bus.emit("text-delta", { text: "a\n\u2028\ud83d", messageId: undefined });
  child.emit("reasoning-start", {});
  stop();
  assert.equal(bus.emit("text-delta", { text: "late" }), false);
  assert.deepEqual(lines, [
    '{"type":"text-delta","text":"a\\n\\u2028\\ud83d"}\n',
    '{"type":"reasoning-start","subagentId":"w1","sessionId":"w1"}\n',
  ]);
});

test("an envelope has the time and the run, and is read back", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: 1e12 });
  const [bus, lines] = [new AgentEventBus(), []];
  record(bus, (line) => lines.push(line), { run: "night\u2028" });
  record(bus, (line) => lines.push(line), { envelope: true });
  // The envelope's own level does not count.
  const error = JSON.parse("[".repeat(127) + "]".repeat(127));
  bus.emit("error", { error });
  bus.emit("text-delta", { text: "a" });
  assert.doesNotMatch(lines[0], /\u2028/);
  const entries = [];
  for await (const entry of read(lines.join(""))) entries.push(entry);
  const [named, unnamed, , later] = entries.map(({ envelope }) => envelope);
  assert.deepEqual(
    [named.run, named.time, named.attributes.type],
    ["night\u2028", new Date(1e12), "apex.error"],
  );
  assert.match(unnamed.run, /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
  assert.equal(later.run, unnamed.run);
  assert.equal(new Set(entries.map(({ envelope }) => envelope.attributes.id)).size, 4);
  assert.deepEqual(entries[0].event, { type: "error", error });
});

test("a payload cannot change its event's type", () => {
  assert.deepEqual(recorded("reasoning-end", { type: "error" }).lines, ['{"type":"reasoning-end"}\n']);
});

test("an Error keeps its name, message and code, wherever it stands", () => {
  const attachments = {
    cause: new Error("secret"),
    responseHeaders: { key: "secret" },
    toJSON: () => "secret",
  };
  const error = Object.assign(new TypeError("quota"), { code: 429 }, attachments);
  const plain = { name: "TypeError", message: "quota", code: 429 };
  assert.deepEqual(written(error), plain);
  assert.deepEqual(written({ tries: [{ error }, { toJSON: () => error }] }), {
    tries: [{ error: plain }, plain],
  });
  assert.deepEqual(written(Object.assign(new Error("x"), { code: { key: "secret" } })), {
    name: "Error",
    message: "x",
  });
  assert.deepEqual(written(new DOMException("x", "AbortError")), {
    name: "AbortError",
    message: "x",
    code: 20,
  });
  const foreign = runInNewContext('Object.assign(new Error("x"), { prompt: "secret" })');
  assert.deepEqual(written(foreign), { name: "Error", message: "x" });
});

test("what JSON.stringify can write is written as it would", () => {
  const shared = { n: 1 };
  const value = {
    ...JSON.parse('{"__proto__": 1}'),
    twice: [shared, shared],
    odd: [undefined, NaN, () => {}, Symbol(), , new Date(0), new URL("a:b"), new Map(), new String("boxed")],
    gone: undefined,
  };
  assert.deepEqual(written(value), JSON.parse(JSON.stringify(value)));
});

test("what it cannot write gets a stand-in", () => {
  const loop = { id: 2n ** 64n, "\ud83d": 1 };
  loop.self = [loop];
  Object.defineProperty(loop, "broken", { enumerable: true, get: () => assert.fail() });
  assert.deepEqual(written(loop), {
    id: "18446744073709551616",
    "\ufffd": 1,
    self: ["[Circular]"],
    broken: "[Unreadable]",
  });
  assert.equal(written(undefined), null);
  const deep = JSON.parse("[".repeat(9999) + "]".repeat(9999));
  assert.equal(JSON.stringify(written(deep)), `${"[".repeat(127)}"[Too deep]"${"]".repeat(127)}`);
});

test("a tangled graph is given up on", () => {
  const nodes = Array.from({ length: 30 }, () => ({}));
  for (const node of nodes) nodes.forEach((other, n) => (node[`${n}`.padEnd(200, "x")] = other));
  const { lines, errors } = recorded("error", { error: nodes });
  assert.deepEqual([lines, errors[0].problems[0].code], [[], "too_large"]);
});

test("an invalid payload goes to onError, whole, and not into the log", () => {
  const { lines, errors } = recorded("text-delta", { text: "a", messageId: null });
  assert.deepEqual(lines, []);
  assert.equal(errors[0].problems[0].pointer, "/messageId");
  assert.deepEqual(errors[0].raw, { type: "text-delta", text: "a", messageId: null });
  assert.equal(recorded("text-delta", undefined).errors[0].problems[0].pointer, "/text");
});

test("a failing write is logged", async (t) => {
  const log = t.mock.method(console, "error", () => {});
  const bus = new EventEmitter();
  record(bus, () => assert.fail("disk full"));
  record(bus, () => Promise.reject(new Error("closed")));
  bus.emit("reasoning-start", {});
  await settled();
  assert.match(log.mock.calls.map((call) => call.arguments).join(), /could not record.*disk full.*closed/);
});
