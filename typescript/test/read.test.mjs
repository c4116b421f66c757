import assert from "node:assert/strict";
import { Readable } from "node:stream";
import { test } from "node:test";
import { InvalidEvent, MAX_EVENT_BYTES, parse, read } from "agent-events";
import * as apex from "agent-events/apex";

const delta = (text) => JSON.stringify({ type: "text-delta", text });
const [A, B, C] = ["a", "b é😀", "c"].map(delta);

async function* inChunks(text, size) {
  const bytes = Buffer.from(text);
  for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
}

/** Each event's text and each problem's code, after its line. */
async function outcomes(source, options, reader = apex.read) {
  const found = [];
  const onInvalid = ({ line, problems }) => found.push(`${line} ${problems[0].code}`);
  for await (const { line, event } of reader(source, { onInvalid, ...options }))
    found.push(`${line} ${event.text?.[0] ?? event.type}`);
  return found;
}

const CASES = {
  "JSON Lines with blank lines and no last line end": [`${A}\n\n  ${B}\n${C}`, ["1 a", "3 b", "4 c"]],
  "files with byte order marks, joined": [`\ufeff${A}\n\ufeff${B}\n`, ["1 a", "2 b"]],
  "SSE with every field": [
    `: hi\nretry: 5\n\nid: 1\nevent: x\ndata:${A}\n\ndata: ${B}\n\ndata: [DONE]\n\n`,
    ["6 a", "8 b"],
  ],
  "data over several lines": [`data: {"x":\ndata: {},\ndata:\ndata: ${A.slice(1)}\n\n`, ["1 a"]],
  "SSE with no blank lines": [`data: ${A}\ndata: ${B}\ndata: [DONE]`, ["1 a", "2 b"]],
  "a keep-alive, and an event under its name": [
    `event: ping\ndata: 09:26\n\nevent: ping\ndata: ${A}\n\n`,
    ["5 a"],
  ],
  "both layouts": [`${A}\ndata: ${B}\n${C}\n`, ["1 a", "2 b", "3 c"]],
  "a log prefix": [`data: ${A}\n\n12:00 data: ${B}\n\ndata: ${C}\n\n`, ["1 a", "3 not_json", "5 c"]],
  "an array": [`data: ${A}\n\n[${B}]\n`, ["1 a", "3 wrong_type"]],
  "an event appended to a cut field": [`data: ${A}\n\nid: 1data: ${B}\n\n`, ["1 a", "3 not_json"]],
  "NUL bytes": [`${A}\n\0\0\0${B}\n${C}\n`, ["1 a", "2 not_json", "2 b", "3 c"]],
  "a cut event": [`${A}\n${B.slice(0, 25)}`, ["1 a", "2 cut_off"]],
  "a cut field": [`data: ${A}\n\ndata: `, ["1 a", "3 cut_off"]],
  "an unknown type": [`{"type":"new"}\n${A}\n`, ["1 unknown_type", "2 a"]],
  nothing: ["", []],
};

for (const [name, [text, expected]] of Object.entries(CASES)) {
  test(`reads ${name}`, async () => {
    for (const end of ["\n", "\r\n", "\r"]) {
      for (const size of [1, 2, 7, 1000])
        assert.deepEqual(await outcomes(inChunks(text.replaceAll("\n", end), size)), expected);
    }
  });
}

test("wherever a log is damaged, each event is read or a problem is reported", async () => {
  const damages = [
    (text, at) => `${text.slice(0, at)}\0\0${text.slice(at)}`,
    (text, at) => `${text.slice(0, at)}\n${text.slice(at)}`,
    (text, at) => text.slice(0, at) + text.slice(at + 1),
    (text, at) => `${text.slice(0, at)}x: ${text.slice(at)}`,
  ];
  for (const frame of [(line) => `${line}\n`, (line) => `id: 1\nevent: e\ndata: ${line}\n\n`]) {
    const log = [A, B, C].map(frame).join("");
    for (let at = 0; at < log.length; at++) {
      for (const text of damages.map((damage) => damage(log, at))) {
        const found = await outcomes(text);
        const problems = found.filter((each) => /_|missing/.test(each)).length;
        assert.ok(problems || found.length === 3, text);
      }
      const resumed = await outcomes(log.slice(0, at) + frame(delta("z")));
      assert.match(resumed.at(-1), / z$|_/, log.slice(0, at));
    }
  }
});

test("every kind of source gives the same events, half an emoji included", async () => {
  const text = `${delta("\ud83d")}\n${B}\n`;
  const sources = [
    ...[
      text,
      text.replace("\\ud83d", "\ud83d"),
      Buffer.from(text),
      new Response(text),
      new Response(text).body,
    ],
    Readable.from(text.split("")),
  ];
  for (const source of sources) {
    const texts = [];
    for await (const { event } of apex.read(source)) texts.push(event.text);
    assert.deepEqual(texts, ["\ud83d", "b é😀"]);
  }
  assert.deepEqual(await outcomes(new Response(null, { status: 204 })), []);
  await assert.rejects(outcomes(new Response("", { status: 502 })), /status 502/);
});

test("bytes that are not UTF-8, and a line past the limit, cost only their own line", async () => {
  const huge = Array(MAX_EVENT_BYTES / 2 ** 20 + 1).fill(Buffer.alloc(2 ** 20, "x"));
  const chunks = [Buffer.from(`${delta("\xff")}\n${A}\n{`, "latin1"), ...huge, `\n${C}\n`];
  assert.deepEqual(await outcomes(Readable.from(chunks)), ["1 not_json", "2 a", "3 too_large", "4 c"]);
});

test("without onInvalid the first problem is thrown, and the stream is cancelled", async () => {
  let isCancelled = false;
  const start = (controller) => controller.enqueue(Buffer.from(`${A}\n{"type":"text-delta"}\n`));
  const events = apex.read(new ReadableStream({ start, cancel: () => void (isCancelled = true) }));
  assert.equal((await events.next()).value.event.text, "a");
  const error = await events.next().catch((error) => error);
  assert.ok(error instanceof InvalidEvent && isCancelled);
  assert.equal(error.message, "line 2: text-delta: /text: missing; expected a string");
  assert.deepEqual([error.raw, error.toJSON().line], ['{"type":"text-delta"}', 2]);
});

test("what arrived before a connection broke is read", async () => {
  async function* broken() {
    yield `data: ${A}\n`;
    throw new Error("reset");
  }
  const events = apex.read(broken());
  assert.equal((await events.next()).value.event.text, "a");
  await assert.rejects(events.next(), /reset/);
});

test("an unknown type is kept where that is allowed, with no family", async () => {
  for (const reader of [read, apex.read]) {
    const { value } = await reader('{"type":"new","n":1}', { allowUnknown: true }).next();
    assert.deepEqual(value, { family: undefined, type: "new", event: { type: "new", n: 1 }, line: 1 });
  }
});

test("an envelope's data may be a value, a text or base64, and a bad envelope is reported", async () => {
  const envelope = { specversion: "1.0", type: "apex.text-delta", time: "2016-12-31t23:59:60+01:00" };
  const data = JSON.parse(A);
  const changes = [
    ...[{ data }, { data: B }, { data_base64: btoa(C) }, {}, { data, time: "2026-01-01" }],
    ...[{ data, subject: 1 }, { data, specversion: "0.3" }, { data, type: "apex.error" }, { data: {} }],
  ];
  const lines = changes.map((change) => JSON.stringify({ ...envelope, ...change }));
  assert.deepEqual(await outcomes(lines.join("\n"), {}, read), [
    ...["1 a", "2 b", "3 c", "4 missing", "5 bad_format"],
    ...["6 wrong_type", "7 unsupported_layout", "8 unknown_value", "9 missing"],
  ]);
  assert.deepEqual(parse(lines[0]).envelope.time, new Date("2016-12-31T22:59:59Z"));
});
