"""Events in CloudEvents envelopes, and the depth of wrapped events."""

import base64
import json
from datetime import UTC, datetime

import pytest

from agent_events import UnknownEvent, dumps, parse, read
from common import NOW, delta, jsonl, panda, read_all, run

ATTRIBUTES = {"specversion": "1.0", "id": "1", "source": "s", "subject": "r", "time": "2026-03-14T09:30:00Z"}
FLAT = {"type": "error", "timestamp": NOW, "error": "e"}


def wrapped(label, data, **changes):
    return ATTRIBUTES | {"type": label, "data": data} | changes


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"data": json.dumps(delta())},
        {"data": None, "data_base64": base64.b64encode(jsonl(delta())).decode()},
        {"time": "2026-03-14t10:30:00.000000000+01:00"},
    ],
)
def test_the_time_and_the_run_come_beside_the_event(changes):
    [event] = read(jsonl(wrapped("apex.text-delta", delta(), team="a") | changes))
    assert (event, json.loads(dumps(event))) == (parse(delta()), delta())
    assert event.envelope[:2] == (datetime(2026, 3, 14, 9, 30, tzinfo=UTC), "r")
    assert event.envelope.attributes.keys() == {*ATTRIBUTES, "type", "team"}
    assert next(read([event])).envelope == event.envelope
    assert next(read([delta()])).envelope is None


def test_the_envelope_settles_whose_event_it_is():
    log = jsonl(delta(), wrapped("pandaagi.error", FLAT), wrapped("apex.error", FLAT))
    assert read_all(log) == ([delta(), panda("error", {"error": "e"}), FLAT], [])


def test_unknown_types():
    new = {"type": "new"}
    foreign = wrapped("com.example.order", new)
    events = list(read([wrapped("apex.new", new), wrapped("unknown.new", new), foreign]))
    assert all(isinstance(event, UnknownEvent) for event in events)
    assert [event.to_dict() for event in events] == [new, new, foreign]
    assert [event.family for event in events[:2]] == ["apex", None]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"time": NOW}, "time"),
        ({"time": 5}, "time"),
        ({"subject": 5}, "subject"),
        ({"specversion": "0.3"}, "specversion"),
        ({"data": None}, "no data"),
        ({"data": None, "data_base64": "é"}, "base64"),
        ({"data": []}, "an object"),
        ({"type": "apex.error"}, "another type"),
    ],
)
def test_a_bad_envelope(changes, cause):
    line = jsonl(wrapped("apex.text-delta", delta()) | changes)
    events, [error] = read_all(line)
    assert (events, cause in str(error), error.raw) == ([], True, line.rstrip())


def test_a_bad_event_keeps_its_run():
    _, [error] = read_all([wrapped("apex.text-delta", delta(1))])
    assert (error.envelope.run, error.problems[0].pointer) == ("r", "/text")


def nested(levels):
    return json.loads("[" * levels + "]" * levels)


@pytest.mark.parametrize("depth", [128, 129])
@pytest.mark.parametrize(
    "layout",
    [
        lambda depth: wrapped("apex.text-delta", delta(extra=nested(depth - 1))),
        lambda depth: {"qualified_name": "a.StartEvent", "value": {"extra": nested(depth - 1)}},
        lambda depth: {"type": "web_search", "timestamp": NOW, "query": "q", "extra": nested(depth - 2)},
    ],
    ids=["envelope", "wrapper", "flat"],
)
def test_depth_is_judged_in_the_canonical_form(layout, depth):
    line = jsonl(layout(depth))
    assert [error.problems[0].code for error in read_all(line)[1]] == ["too_deep"] * (depth > 128)
    assert run("convert", "-", "--to", "jsonl", stdin=line)[0] == (depth > 128)
