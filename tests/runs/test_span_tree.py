"""Each span's name, parent, times and attributes, for one run that has a little of everything."""

import json
from datetime import UTC, datetime

import pytest

from agent_events import activities as do
from agent_events.runs.spans import Spans
from agent_events.runs.spans_otlp import OtlpLines
from scripted import at, scripted

RUN = scripted(
    do.Start(time=at(0)),
    do.Model("big-1"),
    do.Usage(5, 0, cache_write_tokens=2),
    do.ToolCall("1", "get", {"city": "Tromsø"}, time=at(1)),
    do.ToolResult("1", result="early", time=at(2)),
    do.Text("Waiting.", whole=True),
    do.ToolResult("1", result="sunny", time=at(3)),
    do.SubAgent("a", "running", "helper", time=at(4)),
    do.ToolResult("1", "ls", "denied", failed=True, seconds=0.5, agent="a", time=at(6)),
    do.ToolCallDelta("2", "put", '{"a', agent="a", time=at(7)),
    do.Text("Heard, and never spawned.", agent="b", time=at(8)),
    do.End(do.Outcome.SUCCEEDED, time=at(9)),
    run="r",
)


def spans_of(events, **options):
    ended = []
    spans = Spans(id, ended.append, **options)
    for event in events:
        spans.add(event)
    spans.close()
    return ended


def seconds(span):
    return tuple((time - int(at(0).timestamp()) * 10**9) / 1e9 for time in (span.start, span.end))


def test_the_tree():
    assert [
        (span.name, span.parent and span.parent.name, *seconds(span), span.attributes["agent_events.outcome"])
        for span in spans_of(RUN)
    ] == [
        ("execute_tool ls", "invoke_agent helper", 5.5, 6, "failed"),
        ("invoke_agent", "invoke_agent toy", 8, 8, "unknown"),
        ("execute_tool put", "invoke_agent helper", 7, 7, "unknown"),
        ("invoke_agent helper", "invoke_agent toy", 4, 7, "cut_off"),
        ("execute_tool get", "invoke_agent toy", 1, 3, "succeeded"),
        ("invoke_agent toy", None, 0, 9, "succeeded"),
    ]


def test_the_attributes():
    *_, call, root = spans_of(RUN)
    shared = {"gen_ai.agent.name": "toy", "gen_ai.conversation.id": "r", "agent_events.outcome": "succeeded"}
    assert call.attributes == shared | {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": "get",
        "gen_ai.tool.call.id": "1",
    }
    assert root.attributes == shared | {
        "gen_ai.operation.name": "invoke_agent",
        "gen_ai.provider.name": "toy",
        "gen_ai.request.model": "big-1",
        "gen_ai.usage.input_tokens": 5,
        "gen_ai.usage.output_tokens": 0,
        "gen_ai.usage.cache_write.input_tokens": 2,
        "gen_ai.usage.cache_creation.input_tokens": 2,
    }


def test_the_payloads():
    calls = [span for span in spans_of(RUN, payloads=True) if span.name.startswith("execute_tool")]
    assert [
        (*(span.attributes.get(f"gen_ai.tool.call.{key}") for key in ("arguments", "result")), span.error)
        for span in calls
    ] == [("", None, "denied"), ('{"a', None, None), ('{"city": "Tromsø"}', "sunny", None)]


def test_a_parent_lasts_as_long_as_its_children_and_a_reason_is_cut():
    script = [do.SubAgent("a", "running", time=at(0)), do.Text("x", agent="a", time=at(5))]
    _, root = spans_of(scripted(*script, do.End(do.Outcome.FAILED, "y" * 2000)))
    assert (seconds(root), root.error) == ((0, 5), "y" * 997 + "...")


@pytest.mark.parametrize("year", [1969, 2300])
def test_a_time_that_no_span_can_hold_is_no_time(year):
    assert spans_of(scripted(do.Start(time=datetime(year, 1, 1, tzinfo=UTC)))) == []


def test_otlp_names_the_service_and_counts_its_spans():
    lines = []
    otlp = OtlpLines(lines.append, "log")
    spans = Spans(otlp.start, otlp.end)
    for event in RUN:
        spans.add(event)
    assert otlp.count == len(lines) == 6
    assert json.loads(lines[0])["resourceSpans"][0]["resource"] == {
        "attributes": [{"key": "service.name", "value": {"stringValue": "toy"}}]
    }
