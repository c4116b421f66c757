"""The reference verdict judges the engine in other tests, so here it is held to known answers."""

import json
import sys

import pytest

from agent_events.contract.loading import load_family
from agent_events.contract.oracle import Oracle, same_json
from generating import event, record, write

INTEGER = {"type": "integer"}
BY_PATTERN = {"properties": {"a": {}}, "patternProperties": {r"^\d$": INTEGER}}
OVERFLOW = 2**1024 - 2**970


@pytest.mark.parametrize(
    ("schema", "valid", "invalid"),
    [
        ({"pattern": r"^\d$"}, ["1", 2], ["٣", "1\n"]),
        (BY_PATTERN, [{"1": 1, "٣": ""}, "1"], [{"1": ""}]),
        (BY_PATTERN | {"additionalProperties": False}, [{"a": 1, "1": 1}], [{"٣": 1}]),
        (BY_PATTERN | {"additionalProperties": {"type": "null"}}, [{"1": 1, "b": None}], [{"b": 1}]),
        ({"multipleOf": 0.01}, [19.99, "a"], [0.001]),
        ({"oneOf": [INTEGER, {"minimum": 0}]}, [-1, 0.5], [1, -0.5]),
        ({}, [{"\ud7ff\ue000": "\ud800"}], [{"\ud800": 1}, {"\udfff": 1}]),
        ({}, [OVERFLOW - 1, sys.float_info.max], [OVERFLOW, float("inf"), float("nan")]),
    ],
    ids=["pattern", "keys", "closed", "rest", "multiple", "oneOf", "halves", "overflow"],
)
def test_it_and_the_engine_give_the_standards_verdict(tmp_path, schema, valid, invalid):
    family = load_family(write(tmp_path / "shop.json", event(f=schema)))
    texts = [json.dumps({"type": "zing", "f": value}).encode() for value in valid + invalid]
    for accepts in (Oracle(family.bundle).accepts_text, family.is_valid):
        assert list(filter(accepts, texts)) == texts[: len(valid)]


@pytest.mark.parametrize("union", ["oneOf", "anyOf"])
def test_with_no_tag_it_judges_by_the_union_or_by_the_type_that_it_is_given(tmp_path, union):
    events = [record(key, v={"const": "1"}) | {"title": key} for key in "ab"]
    accepts = Oracle(load_family(write(tmp_path / "shop.json", {union: events})).bundle).accepts_text
    texts = [b'{"a": 1}', b'{"a": 1, "v": "1"}', b'{"a": 1, "v": "2"}', b'{"a": 1, "b": 1}']
    assert list(map(accepts, texts)) == [True, True, False, union == "anyOf"]
    assert [accepts(text, "b") for text in texts] == [False, False, False, True]


def test_true_is_not_one_at_any_depth():
    assert same_json({"a": [1, True]}, {"a": [1.0, True]})
    for first, second in [(True, 1), (0, False), ([1], [True]), ({"a": 1}, {"a": True}), ([1], [1, 1])]:
        assert not same_json(first, second)
