"""What the events of Apex, Mobilerun and PandaAGI say of a run."""

import itertools
import json

import pytest

from agent_events import Summary, activities, apex, mobilerun, pandaagi, read, summarize
from agent_events.runs.order import OrderCheck
from agent_events.runtime.events import UntypedEvent
from common import LOGS, delta, examples, jsonl, panda, run

CALL = {"toolCallId": "c", "toolName": "fetch"}
STEP = next(each["record"] for each in examples("apex", "trace-record") if each["record"]["type"] == "step")


def summary_of(*events):
    return summarize(read(events))


def calls(*events):
    return [(call.name, call.failed, call.result) for call in summary_of(*events).tool_calls]


def step(**fields):
    blank = {"agentId": None, "text": None, "reasoning": None, "actions": [], "observations": None}
    return {"type": "trace-record", "record": STEP | blank | fields}


def action(preview="{}"):
    return [{**CALL, "inputPreview": preview, "inputLength": 99}]


def observation(kind, preview):
    return [{**CALL, "outputType": kind, "outputPreview": preview, "outputLength": 99}]


@pytest.mark.parametrize(
    ("result", "failure"),
    [
        ({"success": False, "error": "no such host", "body": ""}, "no such host"),
        ({"type": "json", "value": {"success": False, "error": "no such host"}}, "no such host"),
        ({"type": "error-text", "value": "reset"}, "reset"),
        ({"success": False}, "an error with no message"),
        ({"success": True, "error": ""}, None),
        ({"success": 0}, None),
        ({"type": ["error-text"]}, None),
    ],
)
def test_an_apex_tool_that_reports_its_own_failure(result, failure):
    assert calls({"type": "tool-result", **CALL, "result": result}) == [
        ("fetch", bool(failure), failure or result)
    ]


ERROR = {"type": "error", "error": {"message": "no credit"}}


@pytest.mark.parametrize(
    ("events", "outcome", "reason"),
    [
        ([delta(), ERROR], "failed", "no credit"),
        (
            [ERROR, step(), {"type": "subagent-complete", "subagentId": "w", "status": "failed"}],
            "failed",
            "no credit",
        ),
        ([ERROR, delta()], "unknown", ""),
        ([ERROR | {"subagentId": "w"}], "unknown", ""),
    ],
)
def test_an_apex_log_that_ends_on_the_roots_error(events, outcome, reason):
    summary = summary_of(*events)
    assert (summary.runs, summary.reason) == ([outcome], reason)


def test_an_apex_trace_alone_tells_the_run():
    log = [
        step(text="Trying.", actions=action('{"url":"/a"}'), timestamp="2026-05-01T10:00:00.000Z"),
        step(observations=observation("error-text", "refused"), timestamp="2026-05-01T10:00:04.000Z"),
        step(actions=action('{"url":"/b…'), observations=observation("json", '{"success":false,"err…')),
    ]
    summary = summary_of(*log)
    assert [(call.arguments, call.failed, call.seconds) for call in summary.tool_calls] == [
        ({"url": "/a"}, True, 4.0),
        ('{"url":"/b…', True, None),  # one record has one time
    ]
    assert "10:00:00 | Trying." in run("show", "-", stdin=jsonl(*log))[1]


@pytest.mark.parametrize("place", range(6))
def test_apex_says_a_step_once_wherever_its_record_comes(place):
    log = [
        delta("Try"),
        delta("ing."),
        {"type": "tool-call-start", **CALL},
        {"type": "tool-call-complete", **CALL, "args": {}},
        {"type": "tool-result", **CALL, "result": "ok"},
    ]
    log.insert(place, step(text="Trying.", actions=action(), observations=observation("text", "ok")))
    summary = summary_of(*log, delta(" Done."))
    assert summary.text == "Trying. Done."
    assert [(call.arguments, call.results) for call in summary.tool_calls] == [({}, ["ok"])]


@pytest.mark.parametrize(("reported", "total"), [(1000, 1000), (30, 930)])
def test_input_tokens_include_the_caches(reported, total):
    tokens = {"inputTokens": reported, "outputTokens": 5, "cacheReadTokens": 700, "cacheWriteTokens": 200}
    usage = summary_of(step(usage=tokens)).usage
    assert (usage.input_tokens, usage.total_tokens) == (total, total + 5)
    assert (usage.cache_read_tokens, usage.cache_write_tokens) == (700, 200)


def test_apex_names_its_model():
    init = next(each for each in examples("apex", "trace-record") if each["record"]["type"] == "init")
    init = {"type": "trace-record", "record": init["record"] | {"agentId": None, "model": "small-1"}}
    assert summary_of(init).per_run[0].model == "small-1"


def test_the_timeline_shows_a_call_that_was_never_finished():
    log = [
        {"type": "tool-call-start", **CALL},
        {"type": "tool-call-delta", "toolCallId": "c", "argsTextDelta": "{"},
    ]
    assert run("show", "-", stdin=jsonl(*log))[1].startswith("> fetch (unfinished) {\n")


def plan(answer="", **fields):
    details = {
        "type": "ManagerPlanDetailsEvent",
        "plan": "Look.",
        "subgoal": "",
        "thought": "",
        "answer": answer,
    }
    return [{"type": "ManagerContextEvent"}, details | fields]


USER_WROTE = examples("mobilerun", "ExternalUserMessageAppliedEvent")[:1]
START = [{"type": "StartEvent"}]


@pytest.mark.parametrize(
    ("events", "runs"),
    [
        (plan("No such app.", success=False), [("failed", "No such app.")]),
        (plan("Set.", success=None), [("failed", "Set.")]),
        (plan() + plan("Set.", success=True), [("succeeded", "Set.")]),
        (plan(" \n", success=True), [("unknown", "")]),
        (plan("Set.", success=True) + USER_WROTE + plan(), [("unknown", "")]),
        (plan("No.", success=False) + plan("Set.", success=True), [("failed", "No."), ("succeeded", "Set.")]),
        (START + plan("Set.", success=True), [("cut_off", "the log stops before the run's end")]),
        (plan() + START + [{"type": "WorkflowCancelledEvent"}], [("unknown", ""), ("cancelled", "")]),
    ],
)
def test_a_managers_answer_ends_a_trajectory(events, runs):
    assert [(each.outcome, each.reason) for each in summary_of(*events).per_run] == runs


def test_a_model_call_of_no_tokens_is_unreported():
    zero = {"request_tokens": 0, "response_tokens": 0, "total_tokens": 0, "requests": 1}
    assert summary_of({"type": "ManagerResponseEvent", "response": "", "usage": zero}).usage.unreported == 1


@pytest.mark.parametrize(
    ("output", "failed"), [("Error: NameError: x\nTraceback", True), ("No Error: fine", False)]
)
def test_code_that_raises_is_a_failed_call(output, failed):
    log = {"type": "CodeActCodeEvent", "code": "x"}, {"type": "CodeActOutputEvent", "output": output}
    assert calls(*log) == [("code", failed, output)]


def test_a_call_with_bad_arguments_fails_once_beside_one_that_ran():
    asked = '<invoke name="tap">\n<parameter name="index">one</parameter>\n</invoke>'
    errors = ["Invalid arguments for tap: index", "no element 9"]
    output = "".join(f"<result>\n<name>tap</name>\n<error>{each}</error>\n</result>" for each in errors)
    summary = summary_of(
        {"type": "FastAgentToolCallEvent", "tool_calls_repr": asked},
        {
            "type": "ToolExecutionEvent",
            "tool_name": "tap",
            "tool_args": {},
            "success": False,
            "summary": errors[1],
        },
        {"type": "FastAgentOutputEvent", "output": output},
    )
    assert [(call.arguments, call.failed, call.result) for call in summary.tool_calls] == [
        ({}, True, errors[1]),
        ({"index": "one"}, True, errors[0]),
    ]


def tool(name, start="2026-05-01T10:00:00Z", end="2026-05-01T10:00:02", **arguments):
    data = {"tool_name": name, "input_params": arguments}
    return [
        {"event_type": "tool_start", "timestamp": start, "data": data},
        {"event_type": "tool_end", "timestamp": end, "data": data | {"output_params": {}}},
    ]


@pytest.mark.parametrize(
    ("flag", "outcome"),
    [
        *itertools.product(["true", "TRUE", "yes", True], ["succeeded"]),
        *itertools.product(["false", "FALSE", "no", "partly", "", False], ["failed"]),
    ],
)
def test_only_a_clear_yes_completes_a_task(flag, outcome):
    assert summary_of(*tool("completed_task", success=flag)).runs == [outcome]


def test_a_pandaagi_log_is_cut_off_only_inside_a_call():
    asks = tool("user_send_message", text="Which one?")
    assert summary_of(*asks).runs == ["unknown"]
    assert summary_of(*asks, asks[0]).runs == ["cut_off"]
    assert summary_of(panda("web_search", {"query": ""})).runs == ["cut_off"]


@pytest.mark.parametrize("end", ["10:00:02", "12:00:02", "05:00:02", "15:45:02", "12:00:02Z", "10:00:02Z"])
def test_a_calls_duration_does_not_depend_on_the_agents_time_zone(end):
    summary = summary_of(*tool("planning", end=f"2026-05-01T{end}"))
    assert (summary.tool_calls[0].seconds, summary.per_run[0].seconds) == (2, 2)


def test_a_call_behind_adapt_has_its_duration_and_is_not_cut_off():
    start, end = tool("web_search", end="2026-05-01T12:00:02", query="tides")
    end["data"]["output_params"] = {"results": []}
    summary = Summary()
    handler = pandaagi.adapt([summary.add])
    handler.process(start)
    handler.process(end)
    assert (summary.counts["web_search_result"], summary.tool_calls[0].seconds, summary.runs) == (
        1,
        2,
        ["unknown"],
    )


def test_a_long_call_is_not_taken_for_a_time_zone():
    log = tool("planning") + tool("shell", "2026-05-01T10:01:00Z", "2026-05-01T12:01:30")
    assert [call.seconds for call in summary_of(*log).tool_calls] == [2, 7230]


def test_a_time_that_does_not_exist_is_no_time():
    [only] = summary_of(*tool("planning", "2026-02-30T10:00:00Z", "2026-02-30T10:00:00")).per_run
    assert (only.started, json.dumps(only.to_row()["seconds"])) == (None, "null")


@pytest.mark.parametrize(
    ("family", "log"), [(apex, "apex.jsonl"), (mobilerun, "mobilerun.jsonl"), (pandaagi, "pandaagi.sse")]
)
def test_a_new_event_with_no_mapping_is_plain_other(family, log):
    new = UntypedEvent.keep({"type": "NewEvent", "usage": "any", "data": {}}, family.FAMILY)
    events = list(read(LOGS / log)) * 2
    mixed = [each for event in events for each in (new, event, new)]
    mapper, order, plain, summary = family.FAMILY.hooks.mapper(), OrderCheck(), summarize(events), Summary()
    assert list(mapper(new)) == [activities.Other()]
    for event in mixed:
        summary.add(event)
    assert (summary.runs, summary.text, len(summary.tool_calls)) == (
        plain.runs,
        plain.text,
        len(plain.tool_calls),
    )
    assert [breach for event in mixed for breach in order.check(event)] == []


def test_a_pandaagi_tool_that_returns_no_success_has_failed():
    start, end = tool("web_visit_page", url="u")
    end["data"] |= {"output_params": {"url": "u", "content": "timed out", "success": False}}
    [call] = summary_of(start, end).tool_calls
    assert (call.failed, call.result) == (True, "timed out")
