"""`diff` against the reference validator, on mutated schemas. Nothing here uses its own sample values."""

import copy
import json
import random
from contextlib import suppress

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft7Validator

import agent_events
from agent_events.cli import main

# A world so small that random schemas overlap, and random values fall on their edges.
KEYS = ["a", "b", "c"]
STRINGS = ["", "a", "b", "ab", "aa", "abc", "0", "a0b0"]
NUMBERS = [-1, 0, 0.25, 0.5, 1, 1.5, 2, 3, 4]
PATTERNS = ["^[a-c]*$", "^a+$", "^(a|b0?)+$", "^[a-c0]{1,3}$"]
ANY = [None, True, *NUMBERS, *STRINGS, [], [None], [1, "a"], {}, {"a": 1}, {"b": "a", "c": None}]
seeds = st.integers(0, 2**32).map(random.Random)


def some(chance, items):
    return [item for item in items if chance.random() < 0.5]


def limits(chance, ending, values):
    pairs = zip((f"min{ending}", f"max{ending}"), sorted(chance.choices(values, k=2)), strict=True)
    return dict(some(chance, pairs))


def any_object(chance, depth, **fixed):
    fields = {key: any_schema(chance, depth - 1) for key in some(chance, KEYS) or ["a"]}
    others = {"additionalProperties": any_schema(chance, 0)} if chance.random() < 0.15 else {}
    others = {"additionalProperties": False} if chance.random() < 0.15 else others
    shape = {"properties": fixed | fields, "required": [*fixed, *some(chance, fields)]}
    return {"title": f"T{chance.getrandbits(40)}", "type": "object"} | shape | others


def any_schema(chance, depth):
    scalars = [
        dict,
        lambda: {"type": chance.sample(["null", "boolean", "string", "integer", "object", "array"], 2)},
        lambda: {"enum": some(chance, STRINGS) or ["a"]},
        lambda: {"type": "string"} | limits(chance, "Length", range(4)),
        lambda: {"type": "string", "pattern": chance.choice(PATTERNS), "not": {"pattern": "[^a-c0]"}},
        lambda: {"type": "integer"} | limits(chance, "imum", range(4)),
        lambda: {"type": "number"} | limits(chance, "imum", NUMBERS),
    ]
    containers = [
        lambda: {"type": "array", "items": any_schema(chance, depth - 1)} | limits(chance, "Items", range(4)),
        lambda: {"type": "object", "additionalProperties": any_schema(chance, depth - 1)},
        lambda: any_object(chance, depth),
        lambda: {"oneOf": [any_schema(chance, 0) for _ in range(2)]},
        lambda: {"anyOf": [any_object(chance, depth) for _ in range(chance.randint(2, 3))]},
        lambda: {"oneOf": [any_object(chance, depth, kind={"const": tag}) for tag in chance.sample(KEYS, 2)]},
    ]
    return chance.choice(scalars + containers * 2 * (depth > 0))()


def places(schema):
    """Each (container, key) that holds a schema, the tags aside."""
    slots = [(schema, key) for key in ("items", "additionalProperties") if key in schema]
    slots += [(schema["properties"], key) for key in schema.get("properties", ())]
    slots += [(schema[key], n) for key in ("anyOf", "oneOf") for n in range(len(schema.get(key, ())))]
    for holder, key in slots:
        if holder[key] is not False and "const" not in holder[key]:
            yield holder, key
            yield from places(holder[key])


def mutate(chance, event):
    holder, key = chance.choice([([event], 0), *places(event)])
    schema = holder[key]
    if "properties" in schema:
        name = chance.choice(
            [name for name in (*KEYS, *schema["properties"]) if name not in ("type", "kind")]
        )
        required = {*schema.get("required", ())}
        if name in schema["properties"] and chance.random() < 0.3:
            del schema["properties"][name]
            schema["required"] = sorted(required - {name})
        else:
            schema["properties"].setdefault(name, any_schema(chance, 1))
            schema["required"] = sorted(required ^ {*some(chance, [name])})
    elif "anyOf" in schema and chance.random() < 0.5:
        schema["anyOf"] = [*some(chance, schema["anyOf"]), any_object(chance, 1)]
    else:
        others = [any_schema(chance, 1) for _ in range(chance.choice([1, 20]))]
        holder[key] = next((each for each in others if each.get("type") == schema.get("type")), others[0])


def any_value(chance, schema):
    """Often valid, and never with a key that its object does not declare."""
    if branches := schema.get("anyOf") or schema.get("oneOf"):
        branch = chance.choice(branches)
        value = any_value(chance, branch)
        # Through another branch, its keys might count as undeclared.
        if not Draft7Validator(branch).is_valid(value):
            raise LookupError
        return value
    if "const" in schema or "enum" in schema:
        return chance.choice(schema.get("enum") or [schema["const"]])
    if "items" in schema:
        size = chance.randint(schema.get("minItems", 0), schema.get("maxItems", 4))
        return [any_value(chance, schema["items"]) for _ in range(size)]
    if "properties" in schema or "additionalProperties" in schema:
        fields = schema.get("properties", {})
        if schema.get("additionalProperties", False) is not False:
            fields = dict.fromkeys([*KEYS, "z"], schema["additionalProperties"]) | fields
        keys = [*schema.get("required", ()), *some(chance, fields)]
        return {key: any_value(chance, fields[key]) for key in dict.fromkeys(keys)}
    is_valid = Draft7Validator(schema).is_valid
    pool = [*ANY, "2026-01-02T03:04:05Z"]
    return next(filter(is_valid, chance.sample(pool, len(pool))), None)


def check_against_the_reference(folder, chance, old):
    new = copy.deepcopy(old)
    for _ in range(chance.randint(1, 3)):
        mutate(chance, new)
    for name, event in (("old", old), ("new", new)):
        (folder / name).write_text(json.dumps({"oneOf": [event]}))
    arguments = ["diff", str(folder / "old"), str(folder / "new"), "--format", "json"]
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    changes = [json.loads(line) for line in result.output.splitlines()][:-1]
    assert result.exit_code == any(change["breaks"] for change in changes)

    for victim, writer, reader in (("stored_events", old, new), ("old_readers", new, old)):
        writes, reads = Draft7Validator(writer).is_valid, Draft7Validator(reader).is_valid
        answers = [change["breaks"][victim] for change in changes if victim in change["breaks"]]
        for witness in filter(None, answers):
            assert writes(witness)
            assert not reads(witness)
        if answers and "pattern" not in json.dumps([old, new]):
            assert any(answers)
        for _ in range(0 if answers else 30):
            with suppress(LookupError):
                value = any_value(chance, writer)
                assert reads(value) or not writes(value), (victim, value, old, new)


def inlined(schema, definitions):
    if isinstance(schema, list):
        return [inlined(each, definitions) for each in schema]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return inlined(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    return {key: inlined(value, definitions) for key, value in schema.items()}


@settings(max_examples=2 * settings().max_examples)
@given(seeds)
def test_random_schemas(tmp_path, chance):
    check_against_the_reference(tmp_path, chance, any_object(chance, 3, type={"const": "ping"}))


@pytest.mark.parametrize("family", ["apex", "mobilerun", "pandaagi"])
@settings(max_examples=settings().max_examples // 3)
@given(chance=seeds)
def test_our_own_schemas(tmp_path, family, chance):
    bundle = agent_events.schema(family)
    event = inlined(chance.choice(bundle["oneOf"]), bundle["definitions"])
    check_against_the_reference(tmp_path, chance, event)
