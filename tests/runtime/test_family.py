"""A family that is named by its path: every way in, with the type inside the event or outside it."""

import pickle
from dataclasses import replace
from datetime import date

import pytest
from pydantic import BaseModel

from agent_events import Hooks, InvalidEvent, UnknownEvent, dumps
from agent_events.contract.naming import find_family
from agent_events.runtime.native import jsonable, merge
from generating import event, record, write

STRING = {"type": "string"}


@pytest.fixture
def load(tmp_path):
    return lambda schema: find_family(write(tmp_path / "shop.json", schema))


@pytest.fixture
def untagged(load):
    """`{"a": 1, "b": 1}` matches two events, so it is valid only where its type is given."""
    titles = {"a": "issue.opened", "b": "issue.closed", "c": "push"}
    return load({"oneOf": [record(key) | {"title": title} for key, title in titles.items()]})


@pytest.mark.parametrize(
    ("keys", "given", "found"),
    [
        ("b", None, "issue.closed"),
        ("ab", None, None),
        ("ab", "issue.closed", "issue.closed"),
        ("bc", "issue", "issue.closed"),
        ("c", "issue", None),
        ("a", "push", None),
        ("a", "pull", None),
    ],
)
def test_a_type_from_outside_chooses_the_event(untagged, keys, given, found):
    value = dict.fromkeys(keys, 1)
    assert untagged.is_valid(value, given) == bool(found)
    for parse in (untagged.parse, untagged.from_native) * 2:  # the second time, its engine is at hand
        if found:
            made = parse(value, type=given)
            assert (made.type, made.family, made.to_dict()) == (found, "shop", value)
            assert untagged.is_valid(dumps(made), found)
        else:
            with pytest.raises(InvalidEvent) as caught:
                parse(value, type=given)
            assert caught.value.raw is value


def test_only_an_unknown_type_is_let_through_as_unknown(untagged):
    for parse in (untagged.parse, untagged.from_native):
        made = parse({"type": "own"}, type="pull", allow_unknown=True)
        assert (type(made), made.type, made.family, dumps(made)) == (
            UnknownEvent,
            "pull",
            "shop",
            '{"type":"own"}',
        )
        for value, given in (({}, "push"), ({}, None), ([], "pull")):
            with pytest.raises(InvalidEvent):
                parse(value, type=given, allow_unknown=True)


def test_a_tag_is_never_taken_for_the_start_of_a_type(load):
    family = load({"oneOf": [event("issue.opened"), event("push")]})
    assert isinstance(family.parse({"type": "issue"}, allow_unknown=True), UnknownEvent)


def test_events_that_share_a_tag_still_exclude_each_other(load):
    family = load({"oneOf": [event(required="a"), event(required="b")]})
    for given in (None, "zing"):
        verdicts = [family.is_valid({"type": "zing"} | dict.fromkeys(keys), given) for keys in ("b", "ab")]
        assert verdicts == [True, False]


def test_it_pickles_and_its_events_are_checked_when_written(load):
    family = pickle.loads(pickle.dumps(load(event(f={"items": STRING}))))
    made = family.parse({"type": "zing", "f": []})
    made.f.append(1)
    with pytest.raises(InvalidEvent, match="/f/0") as caught:
        dumps(made)
    assert caught.value.raw is made
    with pytest.raises(TypeError, match="not a dict"):
        dumps({"type": "zing"})


def test_a_batch_is_valid_only_if_all_of_it_is(load):
    family, short = load(event(f=STRING)), b'{"type": "zing"}'
    long = b'{"type": "zing", "g": %b}'
    assert family.are_valid([short])
    assert family.are_valid([short, long % (b"9" * 300)])
    for bad in (b"{}", b"{", long % (b"9" * 309), long % (b"[" * 128 + b"]" * 128)):
        assert not family.are_valid([short, bad])


def test_what_a_hook_makes_or_raises_is_judged_too(load):
    def from_object(live):
        return live if isinstance(live, dict) else {"inner": 1 / live.real}

    hooks = Hooks(from_object, lambda value: {"type": "zing", "f": [value["inner"]]})
    family = replace(load(event()), load_hooks=lambda: hooks)
    assert family.from_native(2).f == family.from_native('{"inner": 0.5}').f == [0.5]
    with pytest.raises(InvalidEvent, match="nested deeper"):
        family.from_native(f'{{"inner": {"[" * 127}{"]" * 127}}}')
    with pytest.raises(InvalidEvent) as caught:
        family.from_native(0j)
    problem = ("", "not_json", "a complex cannot be turned into JSON (ZeroDivisionError)")
    assert (caught.value.problems, caught.value.raw, caught.value.family) == ((problem,), 0j, "shop")


@pytest.mark.parametrize("key", ["f", "default", "enum"])
@pytest.mark.parametrize(
    ("pattern", "valid", "invalid"),
    [(r"a\b", "aé", "ab"), (r"a\B", "ab", "aé"), (r"a[\b]\\b", "a\b\\b", "a")],
)
def test_a_word_is_ascii_as_in_ecma(load, key, pattern, valid, invalid):
    family = load(event(**{key: {"anyOf": [{"pattern": pattern}]}}))
    assert [family.is_valid({"type": "zing", key: text}) for text in (valid, invalid)] == [True, False]


def test_a_word_is_ascii_in_a_pattern_of_keys_too(load):
    family = load(event(f={"patternProperties": {r"^a\b": STRING}}))
    assert [family.is_valid({"type": "zing", "f": {key: 1}}) for key in ("ab", "aé")] == [True, False]
    with pytest.raises(InvalidEvent, match="/f/aé: expected a string"):
        family.parse({"type": "zing", "f": {"aé": 1}})


def test_a_value_that_looks_like_a_schema_is_left_alone(load):
    value = {"pattern": r"\b"}
    family = load(event(a={"const": value}, b={"enum": [[value]]}))
    assert family.is_valid({"type": "zing", "a": value, "b": [value]})


@pytest.mark.parametrize("beside", [STRING, {}], ids=["typed", "untyped"])
def test_the_quick_check_of_base64_gives_the_verdict_of_its_patterns(load, beside):
    rules = {"pattern": "^[A-Za-z0-9+/]*={0,2}$", "not": {"pattern": "[^A-Za-z0-9+/=]"}}
    family = load(event(f=rules | beside))
    valid, invalid = ["", "a+/9", "a=", "a=="], ["a===", "=a", "a\n", "a-", "é", "\ud83d", 1]
    assert [text for text in valid + invalid if family.is_valid({"type": "zing", "f": text})] == valid


def test_merging_loses_neither_of_two_values_under_one_key():
    first, second = {"a": 1, "a_": 2, "b": 1, "c": 1}, {"a": 3, "a__": 4, "b": True, "c": 1}
    assert repr(merge(first, second)) == repr(first | {"a___": 3, "a__": 4, "b_": True})


def test_live_values_become_json_or_stay_as_they_are():
    class Day(BaseModel):
        on: date

    live = {1: (b"\xfb\xff", None), "day": Day(on=date(2026, 5, 1))}
    assert jsonable(live) == {"1": ["+/8=", None], "day": {"on": "2026-05-01"}}
    (loop := []).append(loop)
    for hopeless in (loop, iter([1]), object(), {1: "a", "1": "b"}):
        assert jsonable(hopeless) is hopeless
