// The vectors, and agreement with Python, are tested from tests/clients/. This is what only JavaScript has.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { runInNewContext } from "node:vm";
import { InvalidEvent, MAX_EVENT_BYTES, parse as parseAny, UnknownEventType } from "agent-events";
import * as apex from "agent-events/apex";
import * as mobilerun from "agent-events/mobilerun";
import * as pandaagi from "agent-events/pandaagi";

const { isKnown, isValid, parse, stringify } = apex;

function refusal(action) {
  try {
    action();
  } catch (error) {
    assert.ok(error instanceof InvalidEvent, error);
    return error;
  }
  assert.fail("was accepted");
}

const faults = (action) => refusal(action).problems.map(({ pointer, code }) => `${pointer} ${code}`);

test("a string, bytes and an object give the same event, and an object is copied", () => {
  const event = { type: "text-delta", text: "é", extra: [null] };
  const text = JSON.stringify(event);
  const bytes = new TextEncoder().encode(text);
  const foreign = runInNewContext(`(${text})`);
  for (const source of [text, bytes, bytes.buffer, Buffer.from(` ${text}`).subarray(1), event, foreign]) {
    assert.deepEqual(parse(source), event);
  }
  assert.notEqual(parse(event).extra, event.extra);
});

test("an undefined field is absent", () => {
  assert.equal(stringify({ type: "reasoning-end", messageId: undefined }), '{"type":"reasoning-end"}');
  assert.deepEqual(
    faults(() => stringify({ type: "error", error: undefined })),
    ["/error missing"],
  );
});

test("a value that JSON would alter is refused", () => {
  const values = [
    NaN,
    1n,
    undefined,
    () => {},
    Symbol(),
    new Date(),
    new Map(),
    new Error(),
    { toJSON: () => 1 },
  ];
  for (const value of values) {
    const event = { type: "error", error: { "a/b": [value] } };
    assert.deepEqual(
      faults(() => stringify(event)),
      ["/error/a~1b/0 not_json"],
    );
    assert.equal(isValid(event), false);
  }
  const loop = { type: "error" };
  loop.error = loop;
  assert.deepEqual(
    faults(() => stringify(loop)),
    ["/error too_deep"],
  );
  assert.deepEqual(
    faults(() => stringify('{"type":"reasoning-end"}')),
    [" wrong_type"],
  );
  for (const source of [undefined, null, 1, []]) assert.equal(isValid(source), false);
});

test("an unknown type passes only when allowed, and is kept whole", () => {
  const text = '{"type":"text-delt","text":[1]}';
  const error = refusal(() => parse(text));
  assert.ok(error instanceof UnknownEventType);
  assert.match(error.message, /did you mean "text-delta"\?$/);
  const event = parse(text, { allowUnknown: true });
  assert.deepEqual(
    [isValid(text), isKnown(event), isKnown(parse('{"type":"reasoning-end"}'))],
    [false, false, true],
  );
  assert.equal(stringify(event, { allowUnknown: true }), text);
  assert.deepEqual(
    faults(() => stringify(event)),
    ["/type unknown_type"],
  );
  assert.deepEqual(
    faults(() => parse('{"type":"text-delta"}', { allowUnknown: true })),
    ["/text missing"],
  );
  assert.deepEqual(
    faults(() => parse('{"type":"new","n":1e400}', { allowUnknown: true })),
    ["/n not_json"],
  );
});

test("a guard checks the fields too, so it tells two families' errors apart", () => {
  const event = parse('{"type":"error","error":1}');
  assert.deepEqual([apex.isErrorEvent(event), pandaagi.isErrorEvent(event)], [true, false]);
  for (const other of [null, undefined, "error", { type: "error" }])
    assert.equal(apex.isErrorEvent(other), false);
});

test("an error is short and printable, and logging it does not print the event", () => {
  const event = { type: "step-finish", messages: `\x1b[2J\u202e${"x".repeat(9999)}`, key: "secret" };
  const error = refusal(() => parse(event));
  assert.equal(error.raw, event);
  assert.equal(error.message, "step-finish: /messages: expected an array, got a string");
  assert.doesNotMatch(inspect(error), /secret/);
  assert.deepEqual(JSON.parse(JSON.stringify(error)), {
    type: "step-finish",
    problems: error.problems,
    problem_count: 1,
  });
});

test("an error quotes no free text", () => {
  const secret = "sk-a1b2c3d4";
  const sources = [
    `{"type":"text-delta","text":${secret}}`,
    secret,
    `"${secret}"`,
    `${secret} in JSON at position 4711`,
    { type: secret },
    { type: "step-finish", messages: secret },
    { type: "subagent-complete", subagentId: "w1", status: secret },
    { type: "trace-record", record: { type: secret } },
  ];
  for (const source of sources) {
    for (const error of [refusal(() => parse(source)), refusal(() => parseAny(source))])
      assert.doesNotMatch(inspect(error) + JSON.stringify(error), /a1b|4711/);
  }
  const misspelt = { type: "subagent-complete", subagentId: "w1", status: "done" };
  assert.match(refusal(() => parse(misspelt)).message, /expected one of "completed", "failed", got "done"$/);
});

test("the list of problems has an end", () => {
  const event = {
    type: "context-compacted",
    kind: "reset",
    summary: "",
    pinnedToolCallIds: Array(50_000).fill(1),
  };
  const error = refusal(() => parse(event));
  assert.deepEqual([error.problems.length, error.hasMore, error.toJSON().problems.length], [1000, true, 10]);
});

test("64 MiB is the limit, counted in UTF-8", () => {
  const screenshot = (size) => `{"type":"ScreenshotEvent","screenshot":"${"A".repeat(size - 42)}"}`;
  assert.equal(mobilerun.stringify(mobilerun.parse(screenshot(MAX_EVENT_BYTES))).length, MAX_EVENT_BYTES);
  const wide = { type: "text-delta", text: "€".repeat(MAX_EVENT_BYTES / 3) };
  for (const source of [screenshot(MAX_EVENT_BYTES + 1), new Uint8Array(MAX_EVENT_BYTES + 1), wide]) {
    assert.deepEqual(
      faults(() => parse(source)),
      [" too_large"],
    );
  }
  assert.deepEqual(
    faults(() => stringify(wide)),
    [" too_large"],
  );
});

test("a string that overflows the regex engine is refused like any other", () => {
  const event = { type: "ScreenshotEvent", screenshot: `${"A".repeat(20_000_000)}€` };
  assert.deepEqual(
    [mobilerun.isValid(event), refusal(() => mobilerun.parse(event)).raw === event],
    [false, true],
  );
});

test("a long text has the same depth limit, and brackets in strings do not count", () => {
  const padding = JSON.stringify('\\"[{'.repeat(300_000) + "\\");
  const nested = (levels) =>
    `{"type":"error","x":${padding},"error":${"[".repeat(levels - 1)}${"]".repeat(levels - 1)}}`;
  assert.equal(isValid(nested(128)), true);
  for (const levels of [129, 30_000_000])
    assert.deepEqual(
      faults(() => parse(nested(levels))),
      [" too_deep"],
    );
});
