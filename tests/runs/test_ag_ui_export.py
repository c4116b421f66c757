"""`ag_ui` in Python alone. The real client judges it in tests/clients."""

import asyncio
import base64
import json
import subprocess
import sys
import tracemalloc
from collections import deque

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_events import ag_ui, read, schema
from common import invoke, jsonl, panda

SECRET = "planted-marker"
START = {"type": "StartEvent"}
CALL = {"toolCallId": "1", "toolName": "read"}


def converted(*values, **options):
    return list(ag_ui.convert(read(values), **options))


def types(events):
    return [event["type"] for event in events]


def fields(events, type, *names):
    rows = [tuple(event.get(name) for name in names) for event in events if event["type"] == type]
    return rows if len(names) > 1 else [value for (value,) in rows]


def text(text, **more):
    return {"type": "text-delta", "text": text, **more}


def result(success, **more):
    return {"type": "ResultEvent", "success": success, "reason": "why", "steps": 1, **more}


def sub_agent(id, status=None, **more):
    kind = {"type": "subagent-complete", "status": status} if status else {"type": "subagent-spawn"}
    return {**kind, "subagentId": id, **more}


def trace_records():
    return schema("apex")["definitions"]["TraceRecordEvent"]["examples"]


@pytest.mark.parametrize(
    ("log", "ends"),
    [
        ([], ["RUN_FINISHED"]),
        ([text("a"), {"type": "error", "error": "the run goes on"}, text("b")], ["RUN_FINISHED"]),
        ([START, result(True)], ["RUN_FINISHED"]),
        ([START, result(False)], ["failed"]),
        ([START], ["cut_off"]),
        ([START, START, result(False), START, result(True)], ["cut_off", "failed", "RUN_FINISHED"]),
        ([{"type": "new"}, START, result(False), {"type": "new"}], ["failed"]),
    ],
)
def test_each_run_ends_as_it_turned_out(log, ends):
    events = converted(*log)
    assert [each.get("code", each["type"]) for each in events if each["type"].startswith("RUN_")] == [
        step for end in ends for step in ("RUN_STARTED", end)
    ]
    assert events[-1]["type"].startswith("RUN_")


def test_an_event_between_runs_is_sent_in_the_next():
    events = converted(START, result(False), {"type": "new"}, START)
    assert types(events) == ["RUN_STARTED", "RUN_ERROR", "RUN_STARTED", "CUSTOM", "RUN_ERROR"]


def test_a_runs_end_has_its_own_result_and_usage():
    usage = {"request_tokens": 5, "response_tokens": 2, "total_tokens": 9, "requests": 1}
    spent = {"type": "ManagerResponseEvent", "response": "", "usage": usage}
    first = [START, spent, spent, result(True, structured_output={"a": 1})]
    events = converted(*first, START, spent | {"usage": None}, result(True))
    assert fields(events, "RUN_FINISHED", "result", "usage") == [
        ({"a": 1}, [{"inputTokens": 10, "outputTokens": 4, "totalTokens": 14}]),
        (None, None),
    ]


def test_ids_are_the_callers_or_unique():
    log = [START, result(True), text("a"), {"type": "tool-result", **CALL, "subagentId": "x"}]
    named = [converted(*log, thread_id="t", run_id="r") for _ in range(2)]
    assert fields(named[0], "RUN_STARTED", "threadId", "runId") == [("t", "r"), ("t", "r-2")]

    def ids(events, *ignored):
        return {
            id for each in events for key, id in each.items() if key.endswith("Id") and key not in ignored
        }

    assert ids(named[0], "threadId", "runId").isdisjoint(ids(named[1]))
    assert ids(converted(*log)).isdisjoint(ids(converted(*log)))


@given(st.lists(st.tuples(st.sampled_from("ab"), st.sampled_from(["", "x", "é", "\ud83d", "\ude00"]))))
def test_interleaved_text_stays_apart_in_whole_characters(pieces):
    events = converted(*(text(piece, subagentId=agent) for agent, piece in pieces))
    for id, name in fields(events, "SUBAGENT_STARTED", "subagentRunId", "name"):
        own = [event for event in events if event.get("subagentRunId") == id]
        deltas = fields(own, "TEXT_MESSAGE_CONTENT", "delta")
        joined = "".join(piece for agent, piece in pieces if agent == name)
        assert "".join(deltas) == joined.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        assert all(deltas)
        assert len(fields(own, "TEXT_MESSAGE_START", "messageId")) == bool(joined)


@pytest.mark.parametrize(
    "turn",
    [
        {"type": "tool-call-start", **CALL},
        sub_agent("a"),
        {"type": "workflow-phase-start", "phase": "discovery", "label": ""},
    ],
)
def test_a_message_ends_when_its_agent_turns_to_something_else(turn):
    assert len(fields(converted(text("a"), turn, text("b")), "TEXT_MESSAGE_START", "role")) == 2
    assert fields(converted(text("\ud83d"), turn, text("\ude00")), "TEXT_MESSAGE_CONTENT", "delta") == ["😀"]


STARTED = {"type": "tool-call-start", **CALL}
PIECE = {"type": "tool-call-delta", "toolCallId": "1", "argsTextDelta": '{"a":'}
COMPLETE = {"type": "tool-call-complete", **CALL, "args": {"b": 1}}
RESULT = {"type": "tool-result", **CALL, "result": "ok"}


@pytest.mark.parametrize(
    ("log", "calls"),
    [
        ([STARTED, PIECE, COMPLETE, RESULT], [('{"b":1}', 1)]),
        ([PIECE, COMPLETE], [('{"b":1}', 0)]),
        ([STARTED, PIECE], [('{"a":', 0)]),
        ([STARTED, PIECE, RESULT], [('{"a":', 1)]),
        ([RESULT], [("", 1)]),
        ([COMPLETE, RESULT, RESULT], [('{"b":1}', 2)]),
        (
            [COMPLETE, RESULT, STARTED, COMPLETE | {"args": "\ud83d"}, RESULT],
            [('{"b":1}', 1), ('"\\ud83d"', 1)],
        ),
        ([COMPLETE, COMPLETE | {"subagentId": "a", "args": 2}, RESULT], [('{"b":1}', 1), ("2", 0)]),
    ],
)
def test_each_call_has_its_arguments_and_results(log, calls):
    events = converted(*log)
    arguments = dict(fields(events, "TOOL_CALL_ARGS", "toolCallId", "delta"))
    results = fields(events, "TOOL_CALL_RESULT", "toolCallId")
    ids = fields(events, "TOOL_CALL_START", "toolCallId")
    assert [(arguments.get(id, ""), results.count(id)) for id in ids] == calls
    assert fields(events, "TOOL_CALL_END", "toolCallId") == ids


def test_sub_agents_nest_and_end_as_they_turned_out():
    events = converted(
        sub_agent("a", name="Lead"),
        sub_agent("b", parentSubagentId="a"),
        {"type": "error", "error": {"message": "no route"}, "subagentId": "b"},
        sub_agent("b", "failed"),
        text("late", subagentId="b"),
        sub_agent("b"),
        sub_agent("b", "completed"),
        text("never spawned", subagentId="c"),
    )
    a, b, b_again, c = fields(events, "SUBAGENT_STARTED", "subagentRunId")
    started = fields(events, "SUBAGENT_STARTED", "name", "parentSubagentRunId")
    assert started == [("Lead", None), ("b", a), ("b", None), ("c", None)]
    assert fields(events, "TEXT_MESSAGE_START", "subagentRunId") == [b, c]
    assert fields(events, "SUBAGENT_FINISHED", "subagentRunId") == [b_again, c]
    assert fields(events, "SUBAGENT_ERROR", "subagentRunId", "code") == [(b, "failed"), (a, "cut_off")]
    assert fields(events, "SUBAGENT_ERROR", "message")[0] == "no route"


@pytest.mark.parametrize(
    "ends", [[], [sub_agent("a", "completed")], [sub_agent(id, "failed") for id in "abc"]]
)
def test_children_end_before_their_parents(ends):
    spawns = sub_agent("a"), sub_agent("b", parentSubagentId="a"), sub_agent("c", parentSubagentId="b")
    events = converted(*spawns, text("hi", subagentId="c"), STARTED | {"subagentId": "c"}, *ends)
    a, b, c = fields(events, "SUBAGENT_STARTED", "subagentRunId")
    endings = [event for event in events[:-1] if event["type"].endswith(("_END", "_FINISHED", "_ERROR"))]
    assert [(event["type"].split("_")[0], event["subagentRunId"]) for event in endings] == [
        *[("TEXT", c), ("TOOL", c)],
        *[("SUBAGENT", c), ("SUBAGENT", b), ("SUBAGENT", a)],
    ]


def test_runs_that_overlap_are_sent_one_after_another():
    say, done = panda("user_notification", {"text": "mine"}), panda("completed_task", {})
    events = converted(START, say, text("a"), done, START, result(False), text("b"))
    events = [event for event in events if event["type"] not in ("TEXT_MESSAGE_START", "TEXT_MESSAGE_END")]
    assert [event.get("delta") or event.get("code") or event["type"] for event in events] == [
        *["RUN_STARTED", "cut_off"],
        *["RUN_STARTED", "mine", "RUN_FINISHED"],
        *["RUN_STARTED", "a", "b", "RUN_FINISHED"],
        *["RUN_STARTED", "failed"],
    ]


def test_a_cancelled_run_says_so():
    assert converted(START, {"type": "WorkflowCancelledEvent"})[-1]["outcome"] == {"type": "cancelled"}


def test_a_log_of_no_known_event_never_looks_finished():
    events = converted({"type": "turn.failed"})
    assert (types(events), events[-1]["code"]) == (["RUN_STARTED", "CUSTOM", "RUN_ERROR"], "no_known_event")


def test_a_run_that_the_caller_names_starts_before_its_first_event():
    def source():
        raise AssertionError("read too early")
        yield

    assert next(ag_ui.convert(source(), thread_id="t", run_id="r"))["runId"] == "r"


RAW_ERROR = {"message": "refused", "requestBodyValues": SECRET, "responseHeaders": {"cookie": SECRET}}


@pytest.mark.parametrize(
    "value",
    [
        *(
            each | {"record": each["record"] | {"assessment": SECRET, "systemPrompt": SECRET}}
            for each in trace_records()
        ),
        sub_agent("a", input={"password": SECRET}),
        {"type": "ScreenshotEvent", "screenshot": base64.b64encode(SECRET.encode()).decode()},
        {"type": "step-finish", "messages": [SECRET]},
        {"type": "command-output", "data": SECRET},
        {"type": "new", "key": SECRET},
        text("a", unknownKey=SECRET),
    ],
)
def test_secrets_stay_out_by_default(value):
    output = json.dumps(converted(value))
    assert SECRET not in output
    assert base64.b64encode(SECRET.encode()).decode() not in output


@pytest.mark.parametrize("payloads", [False, True])
@pytest.mark.parametrize(
    ("error", "message"),
    [(RAW_ERROR, "refused"), ({"headers": SECRET}, ""), ({"message": [SECRET]}, ""), ([SECRET], "")],
)
def test_an_error_carries_only_its_message(error, message, payloads):
    for value in (
        {"type": "error", "error": error, "subagentId": "a"},
        RESULT | {"result": {"type": "error-json", "value": error}},
    ):
        output = json.dumps(converted(value, sub_agent("a", "failed"), payloads=payloads))
        assert SECRET not in output
        assert message in output


def test_custom_events_have_a_payload_only_on_request():
    for value in trace_records():
        bare = {"family": "apex", "type": "trace-record"}
        assert fields(converted(value), "CUSTOM", "name", "value") == [("apex.trace-record", bare)]
        assert fields(converted(value, payloads=True), "CUSTOM", "value") == [bare | {"payload": value}]


def collect_sync(values, into):
    into.extend(ag_ui.convert(read(values)))


def collect_async(values, into):
    async def source():
        for event in read(values):
            yield event

    async def collect():
        async for event in ag_ui.aconvert(source()):
            into.append(event)

    asyncio.run(collect())


both_ways = pytest.mark.parametrize("collect", [collect_sync, collect_async])


@both_ways
def test_output_comes_before_the_next_event_is_read(collect):
    events, latest = [], []

    def source():
        for value in [START, result(False), text("a"), STARTED, COMPLETE, RESULT, START]:
            latest.append(events[-1]["type"] if events else None)
            yield value

    collect(source(), events)
    assert latest == [
        *[None, "RUN_STARTED", "RUN_ERROR", "TEXT_MESSAGE_CONTENT"],
        *["TOOL_CALL_START", "TOOL_CALL_END", "TOOL_CALL_RESULT"],
    ]
    assert events[-1]["code"] == "cut_off"


@both_ways
@pytest.mark.parametrize("before", [[], [text("a")], [START, result(True)]])
def test_a_source_that_raises_ends_in_an_error_that_leaks_nothing(collect, before):
    def source():
        yield from before
        raise OSError(SECRET)

    events = []
    with pytest.raises(OSError, match=SECRET):
        collect(source(), events)
    assert (events[-1]["type"], events[-1]["code"]) == ("RUN_ERROR", "source_error")
    assert [each for each in types(events) if each.startswith("RUN_")][-2] == "RUN_STARTED"
    assert SECRET not in json.dumps(events)


def test_memory_is_flat():
    def peak(rounds):
        def source():
            for number in map(str, range(rounds)):
                yield from [text("a" * 50), COMPLETE | {"toolCallId": number}]
                yield from [sub_agent(number), sub_agent(number, "completed"), text("b", subagentId=number)]

        tracemalloc.start()
        try:
            deque(ag_ui.convert(read(source())), maxlen=0)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)  # imports
    assert peak(6000) < 1.2 * peak(3000)


@given(st.text(st.sampled_from('a"\n\r\u2028\x85\x1b\ud83d😀')))
def test_a_frame_is_one_line_of_utf8(value):
    event = {"type": "CUSTOM", "name": "n", "value": [value, 2**70]}
    line, blank = ag_ui.as_sse(event).encode().decode().splitlines()
    assert (json.loads(line.removeprefix("data: ")), blank) == (event, "")


def test_the_command_goes_on_past_an_invalid_event():
    done = subprocess.run(
        [sys.executable, "-m", "agent_events", "convert", "-", "--to", "ag-ui"],
        input="".join(f"{json.dumps(each)}\n" for each in [text("a"), text(1), text("b")]).encode(),
        capture_output=True,
    )
    events = [json.loads(frame.removeprefix(b"data: ")) for frame in done.stdout.split(b"\n\n")[:-1]]
    assert fields(events, "TEXT_MESSAGE_CONTENT", "delta") == ["a", "b"]
    assert (events[-1]["type"], done.returncode) == ("RUN_FINISHED", 1)


def test_a_log_of_only_invalid_events_does_not_look_finished():
    status, out, _ = invoke(
        "convert", "-", "--to", "ag-ui", stdin=jsonl({"type": "error"}, {"type": "RUN_ERROR"})
    )
    assert (status, [event.type for event in read(out.encode())]) == (1, ["RUN_STARTED", "RUN_ERROR"])
