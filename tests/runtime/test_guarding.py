"""The check of undecoded text accepts ordinary events, and nothing that decoding would refuse."""

import json

import pytest

from agent_events.contract.naming import find_family
from generating import event, record, write

STRING, INTEGER, NUMBER, NULL = ({"type": name} for name in ("string", "integer", "number", "null"))
ALMOST_ONE = "1.00000000000000000001"


def variant(kind, required=("kind",), **fields):
    return record(required, kind={"const": kind}, **fields)


@pytest.fixture
def accepts(tmp_path):
    def accepts(schema, text):
        family = find_family(write(tmp_path / "shop.json", event(f=schema)))
        try:
            return family.bundle.accepts_text(f'{{"type": "zing", "f": {text}}}')
        except ValueError:
            return False

    return accepts


ORDINARY = {
    "free": ({}, {"a": [{"b": 1}]}),
    "number": (NUMBER | {"minimum": -(2**53), "maximum": 2**53}, 1),
    "array": ({"type": "array"}, [1]),
    "items": ({"items": NUMBER}, [1]),
    "map": ({"additionalProperties": NUMBER}, {"a": 1}),
    "open": (record(a=False) | {"additionalProperties": True}, {"b": 1}),
    "nullable": ({"oneOf": [NUMBER, NULL, STRING, record()]}, 1),
    "tagged": ({"oneOf": [variant("a"), variant("b")]}, {"kind": "a", "n": 1}),
    "tagged twice": (
        {"oneOf": [variant("a"), *(variant("b", ["kind", "v"], v={"const": v}) for v in "xy")]},
        {"kind": "a", "n": 1},
    ),
    "not a word": ({"items": {"not": {"const": "a"}}}, [1]),
    "not a pattern": ({"items": {"anyOf": [STRING | {"not": {"pattern": "a"}}, NUMBER]}}, [1]),
}


@pytest.mark.parametrize("case", ORDINARY)
def test_it_accepts_an_ordinary_value_until_a_number_in_it_overflows(accepts, case):
    schema, value = ORDINARY[case]
    assert accepts(schema, json.dumps(value))
    assert not accepts(schema, json.dumps(value).replace("1", "1e999"))


BY_ROUNDING = {
    "a large minimum": ({"minimum": 2**53 + 1}, f"{2**53 + 1}.0"),
    "arrays": (
        {"oneOf": [{"type": "array", "items": each} for each in (INTEGER, NUMBER)]},
        f"[{ALMOST_ONE}]",
    ),
    "objects": ({"oneOf": [record(n=INTEGER), record(n=NUMBER)]}, f'{{"n": {ALMOST_ONE}}}'),
    "objects with one tag": (
        {"oneOf": [variant("a", n=INTEGER), variant("a", n=NUMBER), variant("b")]},
        f'{{"kind": "a", "n": {ALMOST_ONE}}}',
    ),
    "objects with an open tag": (
        {
            "oneOf": [
                variant("a", n=INTEGER),
                record(["kind"], kind=STRING | {"not": {"const": "b"}}, n=NUMBER),
            ]
        },
        f'{{"kind": "a", "n": {ALMOST_ONE}}}',
    ),
    "objects with an optional tag": (
        {"oneOf": [variant("a", (), n=INTEGER), variant("b", (), n=NUMBER)]},
        f'{{"n": {ALMOST_ONE}}}',
    ),
}


@pytest.mark.parametrize("case", BY_ROUNDING)
def test_it_does_not_accept_what_is_invalid_once_it_is_rounded(accepts, case):
    assert not accepts(*BY_ROUNDING[case])
