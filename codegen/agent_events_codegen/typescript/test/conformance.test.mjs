// Runs each <family>.*conformance.jsonl at the top of the package.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

const top = new URL("../", import.meta.url);
const families = readdirSync(new URL("src/families", top));

for (const file of readdirSync(top).filter((name) => name.endsWith(".conformance.jsonl"))) {
  test(file, async () => {
    const name = families.findLast((each) => file.startsWith(`${each}.`));
    assert.ok(name, "the package has no family of this name");
    const api = await import(new URL(`dist/families/${name}/index.js`, top));
    const { family } = await import(new URL(`dist/families/${name}/family.js`, top));
    const lines = readFileSync(new URL(file, top), "utf8").split("\n");
    const failures = [];
    for (const vector of lines.filter((line) => line.trim()).map((line) => JSON.parse(line.trim()))) {
      try {
        const source = vector.text ?? Buffer.from(vector.base64, "base64");
        assert.equal(api.isValid(source, { type: vector.type }), vector.valid, "the verdict differs");
        (vector.valid ? accepts : refuses)(api, family, vector, source);
      } catch (error) {
        failures.push(`${vector.name}: ${error.message}`);
      }
    }
    if (failures.length)
      assert.fail([`${failures.length} vectors fail:`, ...failures.slice(0, 20)].join("\n"));
  });
}

function accepts(api, family, { type, event: expected, variants = {} }, source) {
  const event = api.parse(source, { type });
  assert.deepEqual(event, JSON.parse(source));
  const exact = family.exactly(String(source));
  const kind = family.kindOf(event, type, exact);
  if (expected) assert.equal(kind[1], expected);
  const chosen = new Map(
    [...family.objects(kind, exact ?? event)].map(([pointer, shape]) => [pointer, shape.name]),
  );
  for (const [pointer, name] of Object.entries(variants)) assert.equal(chosen.get(pointer), name, pointer);
  // Once rounded, an integer may be past its bound, and `stringify` then rightly refuses it.
  if (!exact) assert.equal(rewritten(api.stringify(event, { type })), rewritten(source));
}

function refuses(api, family, { type, pointer, code, problems, unknown }, source) {
  const error = thrown(() => api.parse(source, { type }));
  assert.ok(error instanceof api.InvalidEvent, error);
  const found = error.problems.map((each) => [each.pointer, each.code]);
  if (problems) assert.deepEqual(found, problems);
  if (pointer !== undefined) {
    const isExpected = (each) => each.pointer === pointer && each.code === (code ?? each.code);
    assert.ok(
      error.problems.some(isExpected),
      `expected ${code ?? "a problem"} at "${pointer}": ${found.join("; ")}`,
    );
  }
  const options = { type, allowUnknown: true };
  if (unknown) assert.equal(rewritten(api.stringify(api.parse(source, options), options)), rewritten(source));
  else if (!(error instanceof api.UnknownEventType))
    assert.throws(() => api.parse(source, options), api.InvalidEvent);
}

function thrown(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
}

/** The same text for the same JSON value with its keys in the same order. */
function rewritten(text) {
  return JSON.stringify(JSON.parse(text));
}
