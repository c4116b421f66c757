"""Random schemas of every keyword, through a generated package, against Python's `jsonschema` as it is."""

import json
import random

from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from pydantic import TypeAdapter, ValidationError

from agent_events import InvalidEvent, dumps
from agent_events.contract.naming import find_family
from agent_events.contract.oracle import same_json
from generating import event, generated, write

# A world so small that random schemas overlap, and random values fall on their edges.
KEYS = ["a", "b", "aB", "a_b", "type"]
SCALARS = [None, True, False, -1, 0, 1, 1.0, 0.5, 2, 3, 2**70, 1e30, "", "a", "b", "ab", "0"]
TYPES = ["null", "boolean", "string", "integer", "number", "object", "array"]


def some(chance, items):
    return [item for item in items if chance.random() < 0.4]


def any_value(chance, depth=3):
    kind = chance.random() * (depth > 0)
    if kind > 0.6:
        return {key: any_value(chance, depth - 1) for key in some(chance, KEYS)}
    return (
        [any_value(chance, depth - 1) for _ in range(chance.randrange(4))]
        if kind > 0.4
        else chance.choice(SCALARS)
    )


def any_schema(chance, depth, home, is_inside=False):
    def inner():
        return any_schema(chance, depth - 1, home, True)

    def beside():
        return any_schema(chance, depth - 1, home, is_inside)

    def variant(tag):
        return {"type": "object", "required": ["a"], "properties": {"a": tag, "b": inner()}}

    plain = [
        lambda: {"type": chance.choice(TYPES)},
        lambda: {"type": chance.sample(TYPES, 2)},
        lambda: {"enum": [any_value(chance, 1) for _ in range(3)]},
        lambda: {"const": any_value(chance, 1), "default": any_value(chance, 1)},
        lambda: {
            chance.choice(["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"]): chance.choice(
                [0, 1, 0.5]
            )
        },
        lambda: {
            chance.choice(["min", "max"])
            + chance.choice(["Length", "Items", "Properties"]): chance.randrange(3)
        },
        lambda: {"pattern": chance.choice(["^a", "b", "^[0-9]*$"]), "multipleOf": 2, "uniqueItems": True},
        lambda: {"required": some(chance, KEYS), "dependentRequired": {"a": ["b"]}},
        lambda: {"$ref": home} if is_inside else {},
    ]
    nested = [
        lambda: {
            "type": "object",
            "properties": {key: inner() for key in some(chance, KEYS)},
            "required": some(chance, KEYS[:2]),
        },
        lambda: {
            "properties": {chance.choice(KEYS): inner()},
            "additionalProperties": chance.choice([False, inner()]),
        },
        lambda: {"patternProperties": {"^a": inner()}, "propertyNames": {"maxLength": 3}},
        lambda: {"type": "array", "items": inner()},
        lambda: {
            "type": "array",
            "prefixItems": [inner(), inner()],
            "items": chance.choice([False, True, inner()]),
        },
        lambda: {"contains": inner()},
        lambda: {chance.choice(["anyOf", "oneOf", "allOf"]): [beside() for _ in range(chance.randint(1, 3))]},
        lambda: {
            "oneOf": [
                variant({"const": "a"}),
                variant(chance.choice([{"const": "b"}, {"type": "string", "not": {"const": "a"}}])),
            ]
        },
        lambda: {"not": beside()},
        lambda: {"if": beside(), "then": beside(), "else": beside(), "dependentSchemas": {"a": beside()}},
        lambda: {
            chance.choice(["unevaluatedProperties", "unevaluatedItems"]): chance.choice([False, inner()])
        },
    ]
    makers = chance.choices(plain + nested * 2 * (depth > 0), k=chance.choice([1, 1, 2]))
    return {keyword: rule for make in makers for keyword, rule in make().items()}


def verdicts(package, adapter, value):
    try:
        written = json.loads(dumps(package.parse(json.dumps(value))))
    except InvalidEvent as error:
        parsed = not error.problems
    else:
        parsed = True
        assert same_json(written, value)
    try:
        adapted = bool(adapter.validate_python(value))
    except ValidationError:
        adapted = False
    return {parsed, adapted, package.is_valid(value)}


@settings(max_examples=settings().max_examples // 25, phases=[Phase.generate])
@given(seed=st.integers(0, 2**32))
def test_a_generated_package_gives_the_references_verdict(tmp_path_factory, seed):
    chance = random.Random(seed)
    fields = {f"e{n}": any_schema(chance, 3, f"#/$defs/e{n}") for n in range(25)}
    events = {name: event(name, value={"$ref": f"#/$defs/{name}"}) for name in fields}
    package = generated(tmp_path_factory.mktemp("random"), {"oneOf": list(events.values()), "$defs": fields})
    adapter = TypeAdapter(package.StreamEvent)
    for name, schema in events.items():
        is_valid = Draft202012Validator(schema | {"$defs": fields}).is_valid
        for value in ({"type": name, "value": any_value(chance)} for _ in range(60)):
            assert verdicts(package, adapter, value) == {is_valid(value)}, (fields[name], value)


@settings(max_examples=settings().max_examples * 2)
@given(seed=st.integers(0, 2**32))
def test_a_text_that_is_judged_undecoded_has_the_verdict_of_its_value(tmp_path_factory, seed):
    chance = random.Random(seed)
    schema = event(value={"$ref": "#/$defs/e"}) | {"$defs": {"e": any_schema(chance, 2, "#/$defs/e")}}
    family = find_family(write(tmp_path_factory.getbasetemp() / "undecoded.json", schema))
    for _ in range(40):
        text = json.dumps({"type": "zing", "value": any_value(chance)})
        for usual, awkward in (("1e+30", "1e400"), ("1.0", "1.00000000000000000001"), ("0.5", "1e-400")):
            text = text.replace(usual, awkward)
        # After a space, a text is always decoded.
        assert family.is_valid(text) == family.is_valid(f" {text}"), (schema, text)
