"""An error says where and why, about the closest variant, and quotes no free text."""

import json

import pytest

from agent_events import InvalidEvent, UnknownEventType, parse
from agent_events.contract.naming import find_family
from agent_events.runtime.subschema import Subschema
from generating import event, record, write

STRING, INTEGER, NULL = {"type": "string"}, {"type": "integer"}, {"type": "null"}
SECRET = "hunter2 opens 4ll doors"


@pytest.fixture
def refusal(tmp_path):
    def refusal(schema, value, **options):
        with pytest.raises(InvalidEvent) as caught:
            parse(value, family=write(tmp_path / "shop.json", schema), **options)
        return caught.value

    return refusal


@pytest.fixture
def problems(refusal):
    """The problems of a value in the field `f`, with pointers from there."""

    def problems(schema, value, **definitions):
        error = refusal(event(f=schema) | {"$defs": definitions}, {"type": "zing", "f": value})
        assert (error.type, error.family, error.raw) == ("zing", "shop", {"type": "zing", "f": value})
        assert all(each.pointer.startswith("/f") for each in error.problems)
        return [(pointer.removeprefix("/f"), code, message) for pointer, code, message in error.problems]

    return problems


def variant(kind, *required, **fields):
    return record(["kind", *required], kind={"const": kind}, **fields)


def places(problems):
    return [f"{pointer} {code}".strip() for pointer, code, _ in problems]


def numbered(cases):
    return [pytest.param(*case, id=f"{number}-{'-'.join(case[0])}") for number, case in enumerate(cases)]


SAFE = {"type": "integer", "minimum": 1 - 2**53, "maximum": 2**53 - 1}
BEYOND = ", which is beyond ±(2^53-1)"
ONE_RULE = [
    (STRING, 1, "wrong_type", "expected a string, got 1"),
    (INTEGER, 1.5, "wrong_type", "expected an integer, got 1.5"),
    (INTEGER, True, "wrong_type", "expected an integer, got true"),
    ({"type": "number"}, "one", "wrong_type", "expected a number, got a string"),
    ({"type": ["boolean", "null"]}, [], "wrong_type", "expected a boolean or null, got an array"),
    ({"type": "array"}, {}, "wrong_type", "expected an array, got an object"),
    ({"type": "object"}, None, "wrong_type", "expected an object, got null"),
    ({"const": "on"}, "off", "unknown_value", 'expected "on", got "off"'),
    ({"const": "on"}, 1, "wrong_type", 'expected "on", got 1'),
    ({"enum": [1, "é"]}, 2, "unknown_value", 'expected one of 1, "é", got 2'),
    ({"enum": [1, 2], "allOf": [{"enum": [2, 3]}]}, 1, "unknown_value", "expected 2, got 1"),
    (
        {"enum": list(range(12))},
        12,
        "unknown_value",
        "expected one of 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, got 12",
    ),
    (
        {"enum": list(range(14))},
        14,
        "unknown_value",
        "expected one of 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11 and 2 more, got 14",
    ),
    (STRING | {"pattern": "^a"}, "b", "bad_format", 'expected a string matching "^a", got a string'),
    (
        STRING | {"pattern": "^a", "examples": ["ab", "ac"]},
        "b\ud83d",
        "bad_format",
        'expected a string like "ab", got a string',
    ),
    (INTEGER | {"minimum": 1}, 0, "out_of_range", "expected an integer (at least 1), got 0"),
    (INTEGER | {"maximum": 1}, 2.0, "out_of_range", "expected an integer (at most 1), got 2.0"),
    (INTEGER | {"exclusiveMinimum": 1}, 1, "out_of_range", "expected an integer (above 1), got 1"),
    (
        INTEGER | {"exclusiveMaximum": 9, "multipleOf": 2},
        3,
        "out_of_range",
        "expected an integer (below 9 and a multiple of 2), got 3",
    ),
    (INTEGER | {"exclusiveMaximum": 1}, 1, "out_of_range", "expected an integer (below 1), got 1"),
    (SAFE, 2**53, "out_of_range", f"expected an integer, got {2**53}{BEYOND}"),
    (SAFE, -(2**53), "out_of_range", f"expected an integer, got {-(2**53)}{BEYOND}"),
    (INTEGER | {"minimum": 0}, -(2**53), "out_of_range", f"expected an integer (at least 0), got {-(2**53)}"),
    (STRING | {"minLength": 2}, "😀", "bad_length", "expected a string of at least 2 characters, got 1"),
    (STRING | {"maxLength": 2}, "abc", "bad_length", "expected a string of at most 2 characters, got 3"),
    (
        {"type": "array", "minItems": 2, "maxItems": 3},
        [],
        "bad_length",
        "expected an array of 2 to 3 items, got 0",
    ),
    (
        {"type": "array", "minItems": 2, "maxItems": 2},
        [1, 2, 3],
        "bad_length",
        "expected an array of 2 items, got 3",
    ),
    (
        {"type": "object", "minProperties": 2},
        {},
        "bad_length",
        "expected an object of at least 2 keys, got 0",
    ),
    (
        {"type": "object", "maxProperties": 0},
        {"a": 1},
        "bad_length",
        "expected an object of at most 0 keys, got 1",
    ),
    ({"uniqueItems": True}, [1, 1.0], "bad_format", "expected an array with no item twice"),
    (
        {"prefixItems": [{}, {}], "items": False},
        [1, 2, 3],
        "bad_length",
        "expected an array of at most 2 items, got 3",
    ),
    ({"contains": STRING}, [1], "bad_format", "too few items are a string"),
    ({"contains": STRING, "minContains": 2}, ["a", 1], "bad_format", "too few items are a string"),
    ({"contains": STRING, "maxContains": 0}, ["a"], "bad_format", "too many items are a string"),
    ({"not": {"const": 1}}, 1, "unknown_value", 'got 1 that the schema\'s "not" rules out'),
    ({"not": {"pattern": "a"}}, "a", "bad_format", 'got a string that the schema\'s "not" rules out'),
    ({"type": ["string", "null"], "not": NULL}, None, "wrong_type", "expected a string, got null"),
    ({"anyOf": [STRING, NULL, STRING, False]}, 1, "wrong_type", "expected a string or null, got 1"),
    (
        {"oneOf": [INTEGER, {"minimum": 0}]},
        1,
        "bad_format",
        "matches more than one variant, where the schema allows just one",
    ),
    ({"if": INTEGER, "then": STRING}, 1, "wrong_type", "expected a string, got 1"),
    ({"if": STRING, "then": False}, "a", "wrong_type", "expected nothing, got a string"),
    # Of several broken rules, the first gives the code.
    (INTEGER | {"enum": [5], "minimum": 3}, 1, "unknown_value", "expected 5, got 1"),
]


@pytest.mark.parametrize(("schema", "value", "code", "message"), numbered(ONE_RULE))
def test_a_broken_rule_has_a_code_and_is_put_in_words(problems, schema, value, code, message):
    assert problems(schema, value) == [("", code, message)]


NEEDS_A, NEEDS_B = {"required": ["a"]}, {"required": ["b"]}
CONDITION = {"if": {"required": ["on"]}, "then": NEEDS_A, "else": NEEDS_B}
INSIDE = [
    (record("ab", b=STRING, c=STRING), {"c": 1}, ["/b missing", "/c wrong_type", "/a missing"]),
    (record(**{"a/b~": STRING}), {"a/b~": 1}, ["/a~1b~0 wrong_type"]),
    (record(a=record(b={"items": STRING})), {"a": {"b": ["", 1]}}, ["/a/b/1 wrong_type"]),
    (record(a=False), {"a": 1}, ["/a unknown_key"]),
    (record(a={}) | {"additionalProperties": False}, {"z": 1, "a": 1}, ["/z unknown_key"]),
    ({"additionalProperties": STRING}, {"a": "", "b": 1}, ["/b wrong_type"]),
    (
        {"patternProperties": {"^x/": STRING}, "additionalProperties": INTEGER},
        {"x/1": 1, "x/2": "", "y": "", "z": 1},
        ["/x~11 wrong_type", "/y wrong_type"],
    ),
    ({"propertyNames": {"maxLength": 1}}, {"a": 1, "bc": 1}, ["/bc unknown_key"]),
    ({"dependentRequired": {"a": ["b"], "c": ["d"]}}, {"a": 1}, ["/b missing"]),
    ({"dependentSchemas": {"a/": NEEDS_B, "c": NEEDS_A}}, {"a/": 1}, ["/b missing"]),
    (CONDITION, {"on": 1}, ["/a missing"]),
    (CONDITION, {}, ["/b missing"]),
    ({"if": {}, "then": CONDITION}, {}, ["/b missing"]),
    ({"allOf": [NEEDS_A, NEEDS_B, NEEDS_A]}, {}, ["/a missing", "/b missing"]),
    ({"allOf": [record(a={})], "unevaluatedProperties": False}, {"a": 1, "b": 1}, ["/b unknown_key"]),
    ({"anyOf": [record(a={})], "unevaluatedProperties": STRING}, {"a": 1, "b": 1}, ["/b wrong_type"]),
    (
        {"allOf": [{"unevaluatedProperties": INTEGER}], "unevaluatedProperties": False},
        {"a": 1, "b": ""},
        ["/b wrong_type"],
    ),
    ({"anyOf": [record(a=STRING), {}], "unevaluatedProperties": False}, {"a": 1}, ["bad_format"]),
    ({"prefixItems": [STRING, NULL], "items": INTEGER}, [1, None, 1, ""], ["/0 wrong_type", "/3 wrong_type"]),
    ({"prefixItems": [STRING], "items": False}, [1], ["/0 wrong_type"]),
    ({"prefixItems": [STRING], "items": False}, [1, 2], ["bad_length", "/0 wrong_type"]),
    ({"allOf": [{"prefixItems": [{}]}], "unevaluatedItems": STRING}, [1, 2], ["/1 wrong_type"]),
    ({"allOf": [{"unevaluatedItems": INTEGER}], "unevaluatedItems": False}, [1, ""], ["/1 wrong_type"]),
    ({"contains": INTEGER, "unevaluatedItems": False}, [1, ""], ["bad_format"]),
    ({"contains": INTEGER, "items": {"minimum": 2}}, [1], ["/0 out_of_range"]),
    ({"minItems": 2, "items": STRING}, [1], ["bad_length", "/0 wrong_type"]),
]


@pytest.mark.parametrize(("schema", "value", "expected"), numbered(INSIDE))
def test_a_problem_points_at_the_member_that_has_it(problems, schema, value, expected):
    assert places(problems(schema, value)) == expected


def test_a_missing_key_says_what_it_holds_and_a_misspelt_one_what_was_meant(problems):
    schema = record(["user_name", "b"], user_name=STRING, gone=False) | {"unevaluatedProperties": False}
    assert [message for *_, message in problems(schema, {"userNames": "", "gone": 1, "x": 1})] == [
        "missing; expected a string",
        "unknown key",
        "missing; expected nothing",
        'unknown key; did you mean "user_name"?',
        "unknown key",
    ]
    assert problems(NEEDS_A, {}) == [("/a", "missing", "missing; expected any JSON")]


CAT, DOG = variant("cat", "lives", "fur", "purr"), variant("dog")
OTHER = record(["kind", "name"], kind=STRING | {"not": {"enum": ["cat", "dog"]}})
CLOSEST = {
    "of the value's type": ([STRING, record("ab")], {}, ["/a missing", "/b missing"]),
    "with its tag, however far": (
        [DOG | NEEDS_A, CAT],
        {"kind": "cat"},
        ["/lives missing", "/fur missing", "/purr missing"],
    ),
    "with its tag, in a nested union": (
        [{"anyOf": [CAT, variant("cow", "a")]}, DOG],
        {"kind": "cow"},
        ["/a missing"],
    ),
    "open to other tags": ([CAT, DOG, OTHER], {"kind": "cow"}, ["/name missing"]),
    "that needs no tag": ([CAT, DOG | NEEDS_A], {}, ["/a missing"]),
    "with the fewest problems": ([record("abc"), record("d")], {"a": 1}, ["/d missing"]),
    "with most of its required keys": ([record("a"), record("bc"), record("d")], {"b": 1}, ["/c missing"]),
    "that is first among equals": ([record("a"), record("b")], {}, ["/a missing"]),
    "that is first among scalars": ([{"minLength": 2}, {"pattern": "b"}], "a", ["bad_length"]),
}


@pytest.mark.parametrize("union", ["anyOf", "oneOf"])
@pytest.mark.parametrize("case", CLOSEST)
def test_the_closest_variant_is_the_one(problems, union, case):
    variants, value, expected = CLOSEST[case]
    assert places(problems({union: variants}, value)) == expected


@pytest.mark.parametrize(
    ("value", "code", "message"),
    [
        ({}, "missing", 'missing; expected one of "cat", "dog"'),
        ({"kind": "cow"}, "unknown_value", 'expected one of "cat", "dog", got "cow"'),
        ({"kind": 1}, "wrong_type", 'expected one of "cat", "dog", got 1'),
    ],
)
def test_a_bad_tag_is_the_only_problem(problems, value, code, message):
    assert problems({"oneOf": [CAT, DOG]}, value) == [("/kind", code, message)]


def test_a_union_that_matches_is_not_blamed(problems):
    assert places(problems({"anyOf": [{}, {}], "oneOf": [{}, STRING], "items": STRING}, [1])) == [
        "/0 wrong_type"
    ]


def test_events_that_share_a_type_are_told_apart_as_variants_are(refusal):
    starts, stops = (event("job", ["step", key], step={"const": key}) for key in ("start", "stop"))
    error = refusal({"oneOf": [starts, stops, event()]}, {"type": "job", "step": "stop"})
    assert (error.type, places(error.problems)) == ("job", ["/stop missing"])
    error = refusal({"oneOf": [starts, stops, event()]}, {"type": "job"})
    assert (error.type, places(error.problems)) == ("job", ["/step missing"])


def test_with_no_tag_the_error_names_the_closest_event(refusal):
    schema = {"oneOf": [record("a") | {"title": "First"}, record("bc") | {"title": "Second"}]}
    error = refusal(schema, {"b": 1})
    assert (error.type, places(error.problems)) == ("Second", ["/c missing"])
    error = refusal(schema, {"b": 1}, type="First")
    assert (error.type, places(error.problems)) == ("First", ["/a missing"])
    error = refusal(schema, {"a": 1, "b": 1, "c": 1})
    assert (error.type, places(error.problems)) == (None, ["bad_format"])


@pytest.mark.parametrize(
    ("value", "type", "problem"),
    [
        ([], None, ("", "wrong_type", "expected an object, got an array")),
        ([], "order", ("", "wrong_type", "expected an object, got an array")),
        ({}, None, ("/kind", "missing", "missing; expected the event's type")),
        ({"kind": 1}, None, ("/kind", "wrong_type", "expected a string, got 1")),
        ({"kind": []}, None, ("/kind", "wrong_type", "expected a string, got an array")),
        (
            {"kind": "orders"},
            None,
            ("/kind", "unknown_type", 'unknown event type "orders"; did you mean "order"?'),
        ),
        ({"kind": SECRET}, None, ("/kind", "unknown_type", "unknown event type")),
        ({"kind": "order"}, "zing", ("", "unknown_type", 'unknown event type "zing"')),
        ({"kind": "order"}, "refund", ("/kind", "unknown_value", 'expected "refund", got "order"')),
    ],
)
def test_a_bad_event_type(refusal, value, type, problem):
    error = refusal({"oneOf": [variant("order"), variant("refund")]}, value, type=type)
    assert (error.problems, error.raw, error.family) == ((problem,), value, "shop")
    assert isinstance(error, UnknownEventType) == (problem[1] == "unknown_type")
    assert SECRET not in f"{error} {error.to_dict()}"


@pytest.mark.parametrize("text", [SECRET, "sk-4f9a8b7c", "a" * 25, "ann@example.com", "\x1b[2J"])
def test_no_message_quotes_free_text(refusal, text):
    rules = [INTEGER, {"const": "a"}, {"pattern": "^$"}, {"maxLength": 1}, {"not": {"const": text}}]
    rules += [{"oneOf": [CAT, DOG]}, STRING, STRING]
    values = [*[text] * 5, {"kind": text}, [text], {"key": text}]
    error = refusal(event(f={"prefixItems": rules}), {"type": "zing", "f": values})
    assert len(error.problems) == len(rules)
    assert json.dumps(text)[1:-1] not in f"{error} {error!r} {json.dumps(error.to_dict())}"


@pytest.mark.parametrize(
    "schema", [{"items": STRING}, {"anyOf": [{"items": STRING}, NULL]}], ids=["", "union"]
)
@pytest.mark.parametrize(
    ("count", "ending"), [(10, "got 9"), (1000, "; and 990 more"), (1001, "; and over 990 more")]
)
def test_an_error_holds_a_thousand_problems_and_shows_ten(refusal, schema, count, ending):
    error = refusal(event(f=schema), {"type": "zing", "f": list(range(count))})
    assert (len(error.problems), error.has_more) == (min(count, 1000), count > 1000)
    assert str(error).startswith("zing: /f/0: expected a string, got 0; /f/1: ")
    assert str(error).endswith(ending)
    assert error.to_dict() == {
        "type": "zing",
        "problems": [
            {"pointer": f"/f/{n}", "code": "wrong_type", "message": f"expected a string, got {n}"}
            for n in range(10)
        ],
        "problem_count": min(count, 1000),
    } | ({"has_more": True} if count > 1000 else {})


@pytest.fixture
def questions(tmp_path, monkeypatch):
    """How often the engine is asked in explaining a value of the field `f`."""
    asked, accepts = [], Subschema.accepts
    monkeypatch.setattr(Subschema, "accepts", lambda *arguments: asked.append(1) or accepts(*arguments))

    def questions(schema, value):
        family = find_family(write(tmp_path / "shop.json", event(f=schema)))
        asked.clear()
        with pytest.raises(InvalidEvent):
            family.parse({"type": "zing", "f": value})
        return len(asked)

    return questions


def test_the_search_stops_at_the_thousandth_problem(questions):
    assert questions({"items": STRING}, [0] * 2000) == questions({"items": STRING}, [0] * 20_000)


def test_nested_unions_do_not_multiply_the_search(questions):
    tree = {"anyOf": [record([key], next={"$ref": "#/properties/f"}) for key in "ab"]}

    def nested(depth):
        return {"next": nested(depth - 1)} if depth else {}

    assert questions(tree, nested(12)) < 3 * questions(tree, nested(6))
