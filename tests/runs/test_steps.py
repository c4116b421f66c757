"""What the tracker makes of each activity, and what a summary and the AG-UI export then say."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

import pytest

from agent_events import Summary, UnknownEvent, ag_ui
from agent_events import activities as do
from agent_events.runs.order import OrderCheck
from agent_events.runs.tracker import Tracker
from agent_events.runtime.envelope import Envelope
from scripted import TOY, at, scripted

FAILED, SUCCEEDED = do.Outcome.FAILED, do.Outcome.SUCCEEDED


def heard(events):
    tracker = Tracker()
    return [step.activity for event in events for step in tracker.add(event)]


def summary_of(events):
    summary = Summary()
    for event in events:
        summary.add(event) if event else summary.add_invalid()
    return summary


def test_a_time_is_text_or_milliseconds():
    stamps = ["2026-05-01T12:00:00", "2026-05-01T14:00:00+02:00", at(0).timestamp() * 1000]
    assert list(map(do.time_of, stamps)) == [at(0)] * 3
    assert do.time_of(stamps[1]).utcoffset() == timedelta(hours=2)
    assert list(map(do.time_of, [None, "noon", 1e300])) == [None] * 3


def test_the_steps_that_a_log_leaves_out_have_its_agents_and_times():
    end = do.SubAgent("a", "failed", "late", "1", time=at(1))
    piece = do.ToolCallDelta("1", "ls", agent="b", time=at(2))
    script = [end, end, piece, do.ToolCallEnd("2", agent="b", time=at(3)), do.End(FAILED, time=at(4))]
    assert heard(scripted(*script, run="r")) == [
        do.Start("r", time=at(1)),
        replace(end, status="running"),
        end,
        do.Other("failed", agent="a", time=at(1)),
        do.SubAgent("b", "running", time=at(2)),
        piece,
        do.Other(agent="b", time=at(3)),
        do.NoResult(agent="b", time=at(4)),
        do.SubAgent("b", "cut_off", time=at(4)),
        script[-1],
    ]


@pytest.mark.parametrize(
    ("activity", "lapses"),
    [
        (do.Text("a"), True),
        (do.ToolCall("1", "ls", {}), True),
        (do.Phase("plan"), True),
        (do.SubAgent("a", "running"), True),
        (do.Text("a", agent="a"), False),
        (do.ToolResult("1"), False),
        (do.Phase("plan", finished=True), False),
        (do.SubAgent("b", "running", agent="a"), False),
        (do.SubAgent("a", "completed"), False),
    ],
    ids=lambda each: type(each).__name__,
)
def test_a_possible_end_lapses_only_when_the_root_agent_works_on(activity, lapses):
    summary = summary_of(scripted(do.MayEnd(FAILED), activity))
    assert (summary.outcome, summary.steps) == ("unknown" if lapses else "failed", None)


def test_a_call_counts_once_by_its_last_result():
    results = [do.ToolResult(id, failed=failed) for id, failed in zip("1122", (1, 1, 1, 0), strict=True)]
    instant = [do.ToolCall("3", "ls", {}, time=at(1)), do.ToolResult("3", time=at(1))]
    [run] = summary_of(scripted(*results, *instant)).per_run
    assert (run.call_count, run.failed_calls, run.tool_calls[2].seconds) == (3, 1, 0)


def test_a_call_is_given_up_once_1024_others_have_followed_it():
    steps = heard(scripted([do.ToolCall(str(n), "ls", {}) for n in range(1025)]))
    assert [n for n, step in enumerate(steps) if type(step) is do.NoResult] == [1025]


def test_every_event_is_counted_to_a_run():
    unknown = UnknownEvent.keep({"type": "new"}, TOY).within(Envelope(at(1), "a"))
    a, b = (scripted([], do.End(SUCCEEDED), run=run) for run in "ab")
    summary = summary_of([a[0], None, b[0], unknown, unknown, a[1], None])
    assert heard([a[0], unknown]) == [do.Start("a"), do.Other("new", time=at(1))]
    summary.tracker.close()
    assert [(run.id, run.events, run.invalid) for run in summary.per_run] == [("a", 4, 2), ("b", 1, 0)]
    assert (summary.invalid, summary.tracker.known, summary.tracker.unknown) == (2, 3, 2)


def test_the_run_that_has_been_silent_longest_is_closed_to_make_room():
    [start] = scripted(do.Start())
    starts = [start.within(Envelope(None, str(number))) for number in range(10_001)]
    summary = summary_of([*starts[:2], *scripted(do.Other(), run="0"), *starts[2:]])
    assert [step.run.id for step in summary.tracker.close()][:2] == ["0", "2"]


def test_a_closed_tracker_starts_afresh():
    summary = summary_of(scripted(do.Text("a")))
    summary.tracker.close()
    summary.add(UnknownEvent.keep({"type": "new"}, None))
    summary.add(*scripted(do.Text("b")))
    assert [(run.text, run.events) for run in summary.per_run] == [("a", 1), ("b", 2)]


@pytest.mark.parametrize(("run", "name"), [(None, "the last one"), ("r", 'the run "r"')])
def test_a_run_that_another_cuts_off_is_named(run, name):
    check = OrderCheck()
    breaches = [each for event in scripted(do.Start(), do.Start(), run=run) for each in check.check(event)]
    assert breaches == [(("", "cut_off", f"a new run starts, and {name} was cut off"), False)]


def test_a_summary_as_json():
    first = [do.Text("One."), do.Error("token=a"), do.End(FAILED)]
    second = [do.Text("Two."), do.SubAgent("a", "running", "helper"), do.Model("small", agent="a")]
    second += [
        do.ToolCallDelta("1", "ls", "{", agent="a"),
        do.ToolResult("1", result=1, seconds=2, agent="a"),
    ]
    summary = summary_of(scripted(first, second, do.End(SUCCEEDED, "done", [float("nan"), at(0)])))
    whole = summary.to_dict()
    assert [row["outcome"] for row in whole.pop("per_run")] == whole.pop("runs") == ["failed", "succeeded"]
    assert set(whole.pop("usage").values()) == {0}
    call = {"id": "1", "name": "ls", "agent": "a", "arguments": None, "partial_arguments": "{"}
    assert whole == {
        "outcome": "succeeded",
        "success": True,
        "reason": "done",
        "structured_output": ["NaN", str(at(0))],
        "events": 3,
        "invalid": 0,
        "counts": {"Text": 2, "End": 1},
        "errors": ["token=[masked]"],
        "tool_calls": [call | {"results": [1], "complete": False, "failed": False, "seconds": 2}],
        "agents": [
            {"id": None, "name": None, "status": None, "parent": None, "model": None, "text": "One.\nTwo."},
            {"id": "a", "name": "helper", "status": "cut_off", "parent": None, "model": "small", "text": ""},
        ],
    }
    assert list(summary.agents) == [None, "a"]
    assert repr(summary) == "<Summary: succeeded, 3 events, 1 tool calls>"


def exported(events, **options):
    """The export, with its random ids cut to their numbers, and its times in seconds."""

    def plain(key, value):
        if key == "timestamp":
            return value / 1000 - at(0).timestamp()
        return value.rpartition("-")[2] if key.endswith("Id") else value

    return [{key: plain(key, each[key]) for key in each} for each in ag_ui.convert(events, **options)]


def test_the_export_has_the_links_times_and_tokens_of_the_log():
    script = [
        do.Start(time=at(0)),
        do.Phase("plan", "Looking", time=at(1)),
        do.ToolCall("x", "spawn", {}, time=at(2), afterwards=True),
        do.SubAgent("a", "running", call="x"),
        do.Error("token=a", agent="a", time=at(3)),
        do.Usage(5, 1, cache_read_tokens=2, cache_write_tokens=3, model="small", agent="a"),
        do.SubAgent("a", "unknown"),
        do.End(FAILED, time=at(4)),
    ]
    call, agent = {"toolCallId": "1", "timestamp": 1}, {"subagentRunId": "2"}
    usage = {"model": "small", "inputTokens": 5, "outputTokens": 1, "totalTokens": 6}
    usage |= {"cachedInputTokens": 2, "cacheWriteInputTokens": 3}
    error = {"family": "toy", "type": "Error", "message": "token=[masked]"}
    assert exported(scripted(*script, run="r"), thread_id="t") == [
        {"type": "RUN_STARTED", "threadId": "t", "runId": "r", "protocolVersion": "1.0", "timestamp": 0},
        {"type": "STEP_STARTED", "stepName": "plan", "metadata": {"label": "Looking"}, "timestamp": 1},
        {"type": "TOOL_CALL_START", "toolCallName": "spawn", **call},
        {"type": "TOOL_CALL_ARGS", "delta": "{}", **call},
        {"type": "TOOL_CALL_END", **call},
        {"type": "SUBAGENT_STARTED", "name": "a", "parentToolCallId": "1", **agent},
        {"type": "CUSTOM", "name": "toy.Error", "value": error, "timestamp": 3, **agent},
        {"type": "CUSTOM", "name": "toy.Usage", "value": {"family": "toy", "type": "Usage"}, **agent},
        {"type": "SUBAGENT_FINISHED", "metadata": {"outcome": "unknown"}, **agent},
        {"type": "STEP_FINISHED", "stepName": "plan", "timestamp": 4},
        {
            "type": "RUN_ERROR",
            "message": "the run failed",
            "code": "failed",
            "usage": [usage],
            "timestamp": 4,
        },
    ]


def test_a_result_has_its_own_time_and_a_possible_end_adds_no_event():
    result = [do.ToolResult("1", time=at(2)), do.MayEnd(SUCCEEDED)]
    events = exported(scripted(do.ToolCall("1", "ls", {}, time=at(1)), result))
    assert [(each["type"], each["timestamp"]) for each in events[3:]] == [
        ("TOOL_CALL_END", 1),
        ("TOOL_CALL_RESULT", 2),
        ("RUN_FINISHED", 2),
    ]


def test_only_text_that_goes_on_after_a_break_is_marked_as_continuing():
    events = exported(scripted(do.Reasoning("a"), do.Text("b"), do.Reasoning("c"), do.Text("d")))
    marks = [each.get("metadata") for each in events if each["type"].endswith("MESSAGE_START")]
    assert marks == [None, None, None, {"continues": True}]


def test_an_export_that_queues_a_run_may_be_advanced_from_any_thread():
    a, b = (scripted(do.Text("x"), do.End(SUCCEEDED), run=run) for run in "ab")
    events = ag_ui.convert([a[0], b[0], a[1], b[1]])
    next(each for each in events if each["type"] == "RUN_FINISHED")
    with ThreadPoolExecutor() as pool:
        assert pool.submit(list, events).result()[-1]["runId"] == "b"


def test_the_async_export_takes_the_same_options():
    events = scripted(do.ToolCall("1", "get", {"token": "a"}))

    async def source():
        yield events[0]

    async def main():
        return [each async for each in ag_ui.aconvert(source(), payloads=True, thread_id="t", run_id="r")]

    start, _, arguments, *_ = asyncio.run(main())
    assert (start["threadId"], start["runId"], arguments["delta"]) == ("t", "r", '{"token":"a"}')
