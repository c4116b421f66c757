"""Redaction of a user's own family, whose schemas may use any keyword."""

import json
import re
from dataclasses import replace

import pytest

from agent_events import Hooks, InvalidEvent, dumps
from agent_events import activities as do
from agent_events.contract.naming import find_family
from agent_events.runs.redaction import Redactor
from generating import event, record, write

STRING, TIME = {"type": "string"}, "2026-05-01T12:00:00Z"


class Mapper:
    def __call__(self, event):
        text = event.f
        if text.startswith(("Err", "Error:")) or text.endswith(("!", "failed!")) or "gave up" in text.lower():
            yield do.End(do.Outcome.FAILED)


@pytest.fixture
def redacted(tmp_path):
    """A value of the field `f`, redacted. `dumps` checks that it is still valid."""

    def redacted(schema, value, mapper=None):
        family = find_family(write(tmp_path / "shop.json", event(f=schema)))
        family = replace(family, load_hooks=lambda: Hooks(mapper=mapper))
        text = dumps(Redactor().redact(family.parse({"type": "zing", "f": value})))
        assert not re.search("Ann", text)
        return json.loads(text)["f"]

    return redacted


def outline(value):
    """With each pseudonym as a star."""
    return json.loads(re.sub("redacted[0-9a-f]{12}", "*", json.dumps(value)))


IS_ON = {"if": {"required": ["on"]}, "then": record(a={"const": "x"}), "else": record(a=STRING)}
CASES = {
    "free numbers": (
        record(a={}, b={}, c={"type": "integer"}),
        {"a": 7, "b": 0, "c": 7},
        {"a": 1, "b": 0, "c": 7},
    ),
    "a free object": ({}, {"Ann": 1}, {"redacted": True}),
    "undeclared keys": (record(a={}), {"Ann": 1}, {}),
    "half an emoji": (STRING, "Ann\ud83d", "*"),
    "a time by its key": (record(sent_at=STRING), {"sent_at": TIME}, {"sent_at": TIME}),
    "a time by its pattern": (STRING | {"pattern": "Z"}, TIME, TIME),
    "a time that may be private": (STRING, TIME, "*"),
    "text that should be a time": (record(sent_at=STRING), {"sent_at": "Ann"}, {"sent_at": "*"}),
    "a choice in a pattern": (STRING | {"pattern": "^(red|green)$"}, "green", "green"),
    "listed keys": (
        {"propertyNames": {"enum": ["a"]}, "additionalProperties": STRING},
        {"a": "Ann"},
        {"a": "*"},
    ),
    "keys that need each other": ({"dependentRequired": {"a": ["b"]}}, {"a": 5, "b": 5}, {"a": 1, "b": 1}),
    "an item that must be there": ({"contains": {"const": "x"}}, ["Ann", "x"], ["x"]),
    "items that are counted": ({"minItems": 2}, ["Ann", "Anne"], ["*", "*"]),
    "keys that are counted": ({"minProperties": 2}, {"Ann": None, "Anne": None}, {"*": None}),
    "a condition that holds": (record(on={}) | IS_ON, {"on": True, "a": "x"}, {"on": True, "a": "x"}),
    "a condition that does not": (record(on={}) | IS_ON, {"a": "x"}, {"a": "*"}),
    "a dependent schema": (
        record(on={}) | {"dependentSchemas": {"on": record(a={"const": "x"}), "off": record(b={})}},
        {"on": True, "a": "x", "b": 1},
        {"on": True, "a": "x"},
    ),
    "the branch that lists it": ({"anyOf": [STRING, {"enum": ["x"]}]}, "x", "x"),
    "the branch that knows most": ({"anyOf": [record(c={}, d={}), record(a={})]}, {"a": None}, {"a": None}),
}


@pytest.mark.parametrize("case", CASES)
def test_what_is_left_of(redacted, case):
    schema, value, expected = CASES[case]
    assert outline(redacted(schema, value)) == expected


@pytest.mark.parametrize(
    ("items", "values"),
    [
        ({}, [11, 12, 13]),
        (STRING | {"pattern": "^[0-9]$"}, list("234567")),
        (STRING | {"pattern": "^[A-Z]{2}-[0-9]+$", "minLength": 90}, [f"AB-{n:087}" for n in (1, 2)]),
        (STRING | {"minLength": 30}, ["Ann" * 10, "Ann" * 11]),
        (STRING | {"maxLength": 4}, ["Ann", "Anne"]),
    ],
    ids=["numbers", "digits", "long pattern", "long", "short"],
)
def test_stand_ins_differ_from_each_other_and_repeat_with_their_values(redacted, items, values):
    lists = redacted(
        {"items": {"type": "array", "items": items, "uniqueItems": True, "minItems": 2}},
        [values, values[::-1]],
    )
    assert lists[0] == lists[1][::-1]
    assert all(stand_in != value for stand_in, value in zip(lists[0], values, strict=True))


def test_a_key_keeps_its_pattern_and_an_id_the_patterns_that_it_has_elsewhere(redacted):
    [key] = redacted({"patternProperties": {"^x-": STRING, "^y-": False}}, {"x-Ann": ""})
    assert key.startswith("x-")
    ids = record(a={"anyOf": [STRING | {"pattern": "^id_"}]}, b=STRING, c=STRING)
    a, b, c = redacted(ids, {"a": "id_Ann", "b": "id_Ann", "c": "Ann"}).values()
    assert (b, outline(c)) == (a, "*")


@pytest.mark.parametrize(
    ("text", "expected"),
    [("Error: Ann", "Error: *"), ("Ann failed!", "* failed!"), ("Ann GAVE UP now", "* gave up")],
)
def test_the_words_that_the_mapper_looks_for_stay(redacted, text, expected):
    assert outline(redacted(STRING, text, Mapper)) == expected


def test_an_event_with_no_stand_in_is_refused(redacted):
    with pytest.raises(InvalidEvent, match=r"^zing: no stand-in was found") as caught:
        redacted(STRING | {"pattern": "^(?=.{3}$)(?=.nn)A"}, "Ann")
    assert caught.value.family == "shop"
