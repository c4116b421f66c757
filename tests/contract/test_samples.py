"""Vectors, witnesses and test strategies all need a valid value, however narrow the schema is."""

import re

import pytest
from jsonschema import Draft202012Validator

from agent_events.contract.loading import load_family
from agent_events.contract.patterns import strings_matching
from agent_events.contract.samples import NoSample, Samples
from generating import event, record, write

STRING, INTEGER, NUMBER, ARRAY, OBJECT = (
    {"type": name} for name in ("string", "integer", "number", "array", "object")
)
SELF = {"$ref": "#/properties/f"}


@pytest.fixture
def loaded(tmp_path):
    def loaded(schema):
        bundle = load_family(write(tmp_path / "shop.json", event(f=schema))).bundle
        return bundle.definition("Shop").declared["f"]

    return loaded


NARROW = {
    "far from one": INTEGER | {"minimum": 1000},
    "below zero": INTEGER | {"exclusiveMaximum": -1000},
    "a multiple of two steps": INTEGER | {"minimum": 100, "multipleOf": 37, "allOf": [{"multipleOf": 41}]},
    "a whole multiple of a fraction": INTEGER | {"minimum": 1, "multipleOf": 23.5},
    "a small gap": NUMBER | {"exclusiveMinimum": 0.1, "exclusiveMaximum": 0.2},
    "one fraction": NUMBER | {"minimum": 0.3, "maximum": 0.3},
    "not the first integers": INTEGER | {"not": {"enum": [0, 1, 2, 3]}},
    "not true": {"type": "boolean", "not": {"const": True}},
    "long": STRING | {"minLength": 300},
    "empty": STRING | {"maxLength": 0},
    "a long match": STRING | {"pattern": "^a+-[0-9]+$", "minLength": 300, "maxLength": 300},
    "a long start": STRING | {"pattern": "^id:", "minLength": 30},
    "an example, where a pattern is too hard": STRING | {"pattern": "^(?=zq7)", "examples": [1, "zq7"]},
    "many different strings": ARRAY
    | {"items": STRING | {"minLength": 3}, "uniqueItems": True, "minItems": 40},
    "a tuple of different items": ARRAY | {"prefixItems": [INTEGER] * 2, "uniqueItems": True, "minItems": 2},
    "items that it must contain": ARRAY | {"items": INTEGER, "contains": {"minimum": 50}, "minContains": 2},
    "an item after its prefix": ARRAY | {"prefixItems": [STRING], "contains": {"const": 77}},
    "not empty": ARRAY | {"not": {"maxItems": 1}},
    "another first item": ARRAY | {"maxItems": 1, "items": INTEGER, "not": {"items": {"const": 1}}},
    "many keys": OBJECT | {"minProperties": 9},
    "keys that are listed": OBJECT | {"minProperties": 2, "propertyNames": {"enum": ["p", "q"]}},
    "a key by pattern": OBJECT
    | {"minProperties": 1, "patternProperties": {"^zq$": {}}, "additionalProperties": False},
    "a key that another needs": record("p") | {"dependentRequired": {"p": ["q"]}},
    "another value of a key": record("p", p=INTEGER) | {"not": record(p={"const": 1})},
    "a condition": record("p") | {"if": {}, "then": record("q", q={"const": 77})},
    "a dependent schema": record("p") | {"dependentSchemas": {"p": record("q")}},
    "just one branch": {"oneOf": [INTEGER, INTEGER | {"maximum": 10}, {"const": 11}]},
    "an end to itself": {"anyOf": [record("p", p=SELF), {"type": "null"}]},
}


@pytest.mark.parametrize("case", NARROW)
def test_a_sample_is_found(loaded, case):
    value = Samples().smallest(loaded(NARROW[case]))
    Draft202012Validator(event(f=NARROW[case])).validate({"type": "zing", "f": value})


@pytest.mark.parametrize(
    "schema",
    [False, record("p", p=SELF), INTEGER | {"minimum": 2, "maximum": 1}],
    ids=["false", "endless", "gap"],
)
def test_there_may_be_none(loaded, schema):
    with pytest.raises(NoSample):
        Samples().smallest(loaded(schema))


def test_the_first_value_of_each_type_is_plain(loaded):
    schema = loaded({"anyOf": [{"required": ["p"], "properties": {"q": {}}}]})
    types = ["string", "integer", "number", "boolean", "object", "array", "null"]
    assert (
        repr([Samples().first(schema, type) for type in types]) == "['a', 1, 1, True, {'p': 'a'}, [], None]"
    )


@pytest.mark.parametrize(
    "pattern",
    [r"^(ab|c(d|e)){2,3}-\d{4}$", r"^(?:x|y)?[^\x00-\x7f]+\.$", r"^(?!b)a*?(?=c)c=!$", r"^\u00e9{2,}$"],
)
def test_the_strings_for_a_pattern_match_it_and_are_always_the_same(pattern):
    found = strings_matching(pattern)
    assert len(found) > 3
    assert all(re.search(pattern, text) for text in found)
    assert found == sorted(found, key=len) == strings_matching(pattern, 0)


def test_they_take_each_branch_and_each_count():
    assert strings_matching("^(a|bc)d{1,2}$") == ["ad", "add", "bcd", "bcdd"]
    assert strings_matching("^(a{100}){100}$") == []
