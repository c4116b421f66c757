"""A log that is AG-UI already goes out well formed, wherever it starts and stops."""

import pytest

from agent_events import ag_ui, read

NAMES = {"threadId": "thread", "runId": "run"}
START, FINISH = {"type": "RUN_STARTED", **NAMES}, {"type": "RUN_FINISHED", **NAMES}
CUT_OFF = {"type": "RUN_ERROR", "message": "the log stops before the run's end", "code": "cut_off"}
UNFINISHED = {"metadata": {"unfinished": True}}


def exported(*log):
    return list(ag_ui.convert(read(log, family="ag_ui")))


def step(edge, agent=None):
    return {"type": f"STEP_{edge}", "stepName": "plan"} | ({"subagentRunId": agent} if agent else {})


def call(part, **fields):
    return {"type": f"TOOL_CALL_{part}", "toolCallId": "call", **fields}


def test_what_is_open_closes_from_the_inside_out():
    parent = {"type": "SUBAGENT_STARTED", "subagentRunId": "parent", "name": "p"}
    child = parent | {"subagentRunId": "child", "parentSubagentRunId": "parent"}
    said = {"type": "TEXT_MESSAGE_START", "messageId": "m", "role": "assistant", "subagentRunId": "child"}
    log = [START, step("STARTED"), parent, child, step("STARTED", "child"), said]
    cut = {"type": "SUBAGENT_ERROR", "message": "the log stops before its end", "code": "cut_off"}
    closers = [
        {"type": "TEXT_MESSAGE_END", "messageId": "m"},
        step("FINISHED", "child"),
        cut | {"subagentRunId": "child"},
        cut | {"subagentRunId": "parent"},
        step("FINISHED"),
    ]
    assert exported(*log) == [*log, *closers, CUT_OFF]
    assert exported(*log, FINISH) == [*log, *closers, FINISH]


def test_an_error_closes_nothing_and_keeps_back_nothing():
    log = [START, step("STARTED"), {"type": "RUN_ERROR", "message": "down", "code": "own", "timestamp": 5}]
    assert exported(*log) == log
    begun = [call("START", toolCallName="get"), call("ARGS", delta="{")]
    assert exported(START, *begun, log[-1]) == [START, *begun, call("END", **UNFINISHED), log[-1]]


def test_a_run_that_another_cuts_off_is_closed_first():
    chunk = call("CHUNK", toolCallName="get", delta="{")
    assert exported(START, chunk, START, FINISH) == [START, chunk | UNFINISHED, CUT_OFF, START, FINISH]


def test_an_unknown_type_is_not_passed_on_for_a_client_to_refuse():
    _, unknown, _ = exported(START, {"type": "BRAND_NEW", "secret": 1}, FINISH)
    assert unknown == {
        "type": "CUSTOM",
        "name": "ag_ui.BRAND_NEW",
        "value": {"family": "ag_ui", "type": "BRAND_NEW"},
    }


def test_a_source_that_fails_ends_the_run_with_its_own_code():
    def source():
        yield from read([START], family="ag_ui")
        raise ConnectionError

    events = []
    with pytest.raises(ConnectionError):
        events.extend(ag_ui.convert(source()))
    assert [each.get("code") for each in events] == [None, "source_error"]


def test_nothing_is_opened_or_closed_twice():
    opening, end = call("START", toolCallName="get"), call("END")
    assert exported(START, opening, opening, end, end, FINISH) == [START, opening, end, FINISH]


def test_an_event_between_the_chunks_of_a_call_comes_after_its_opening():
    opening, between = call("CHUNK", toolCallName="get"), {"type": "RAW", "event": 1}
    first, rest = opening | {"delta": "{"}, {"type": "TOOL_CALL_CHUNK", "delta": "}"}
    named = call("CHUNK", delta="}")
    assert exported(START, first, between, rest, FINISH) == [START, opening, between, first, named, FINISH]
    assert exported(START, opening, rest, FINISH) == [START, opening, rest, FINISH]


def test_masked_chunks_keep_the_fields_of_the_first():
    first = call("CHUNK", toolCallName="get", delta='{"token": "a')
    pieces = [first, {"type": "TOOL_CALL_CHUNK", "delta": 'b"}'}]
    assert exported(START, *pieces, FINISH) == [START, first | {"delta": '{"token": "[masked]"}'}, FINISH]
