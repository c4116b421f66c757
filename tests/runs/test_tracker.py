"""Runs are kept apart and timed, and every view gets well-nested steps in flat memory."""

import gc
import io
import json
import random
import sys
from datetime import UTC, datetime, timedelta

import pytest

from agent_events import Summary, ag_ui, read, summarize
from agent_events import activities as do
from agent_events.runs.order import OrderCheck
from agent_events.runs.timeline import Timeline
from agent_events.runs.tracker import Tracker
from agent_events.runtime.envelope import Envelope
from common import EVENT_TYPES, LOGS, delta, examples, panda

NOON = datetime(2026, 5, 1, 12, tzinfo=UTC)
START = {"type": "StartEvent"}
CALL = {"toolCallId": "1", "toolName": "ls"}


def at(second, run, value):
    [event] = read([value])
    return event.within(Envelope(NOON + timedelta(seconds=second), run, {}))


def result(success, reason=""):
    return {"type": "ResultEvent", "success": success, "reason": reason, "steps": 3}


def summary_of(events):
    summary = Summary()
    for event in events:
        summary.add(event)
    return summary


def test_interleaved_runs_of_one_family_do_not_disturb_each_other():
    tap = {"type": "ToolExecutionEvent", "tool_name": "tap", "tool_args": {}, "success": False, "summary": ""}
    log = [
        at(0, "a", START),
        at(1, "b", START),
        at(2, "c", START),
        at(5, "b", tap),
        at(6, "b", result(False, "down")),
        at(9, "a", result(True)),
    ]
    summary = summary_of(log)
    assert [(run.id, run.outcome, run.seconds, run.events, run.failed_calls) for run in summary.per_run] == [
        ("a", "succeeded", 9, 2, 0),
        ("b", "failed", 5, 3, 1),
        ("c", "cut_off", None, 1, 0),
    ]
    assert (summary.outcome, summary.steps, summary.tool_calls[0].seconds) == ("succeeded", 3, 4)
    ends = [
        (each["type"], each.get("runId")) for each in ag_ui.convert(log) if each["type"].startswith("RUN_")
    ]
    assert ends == [
        *[("RUN_STARTED", "a"), ("RUN_FINISHED", "a"), ("RUN_STARTED", "b"), ("RUN_ERROR", None)],
        *[("RUN_STARTED", "c"), ("RUN_ERROR", None)],
    ]


def test_a_call_is_timed_from_its_whole_arguments_within_its_own_run():
    summary = summary_of(
        [
            at(0, "a", {"type": "tool-call-start", **CALL}),
            at(2, "a", {"type": "tool-call-complete", **CALL, "args": "a"}),
            at(3, "b", {"type": "tool-call-complete", **CALL, "args": "b"}),
            at(7, "a", {"type": "tool-result", **CALL, "result": "a"}),
            at(1, "b", {"type": "tool-result", **CALL, "result": "b"}),  # the clock went back
            at(8, "c", {"type": "tool-result", **CALL, "result": "c"}),
        ]
    )
    assert [(call.arguments, call.result, call.seconds) for call in summary.tool_calls] == [
        ("a", "a", 5),
        ("b", "b", None),
        (None, "c", None),
    ]


def test_an_envelopes_time_replaces_the_events_own():
    assert summary_of([at(0, None, panda("completed_task", {}))]).per_run[0].started == NOON


def test_the_timeline_names_a_run_while_others_are_open():
    timeline = Timeline(out := io.StringIO())
    for event in at(0, "a", START), at(1, "b", START), at(2, "a", result(False)), at(3, "b", result(False)):
        timeline.add(event)
    assert out.getvalue() == "12:00:02 [a] == failed\n12:00:03 == failed\n"


@pytest.mark.parametrize("seed", range(40))
def test_whatever_the_log_holds_steps_are_well_nested_and_each_event_counts_once(seed):
    rng = random.Random(seed)
    family = rng.choice([family for family, _ in EVENT_TYPES])
    pool = [each for name, tag in EVENT_TYPES if name == family for each in examples(name, tag)]
    log = [
        event.within(Envelope(None, rng.choice("ab"), {}))
        for event in read(rng.choices(pool, k=80), family=family)
    ]
    finished = []
    tracker = Tracker(on_run=finished.append)
    steps = [step for event in log for step in tracker.add(event)] + tracker.close()
    assert sum(run.events for run in finished) == len(log)
    for run in finished:
        first, *own, last = [
            step for step in steps if step.run is run and type(step.activity) is not do.Other
        ]
        assert (type(first.activity), type(last.activity), last.activity.outcome) == (
            do.Start,
            do.End,
            run.outcome,
        )
        running, calls = set(), set()
        for step in own:
            if type(step.activity) is do.SubAgent:
                assert (step.activity.status == "running") != (step.agent in running)
                running ^= {step.agent}
            elif type(step.activity) in (do.ToolResult, do.NoResult):
                calls.discard(step.call)
            elif step.call and step.first:
                calls.add(step.call)
        assert (running, calls) == (set(), set())


def test_what_a_log_leaves_open_ends_from_the_inside_out():
    tracker = Tracker()
    for parent, child in ("", "a"), ("a", "b"):
        tracker.add(at(0, None, {"type": "subagent-spawn", "subagentId": child, "parentSubagentId": parent}))
    tracker.add(at(4, None, {"type": "tool-call-start", **CALL, "subagentId": "b"}))
    steps = tracker.close()
    assert [(type(step.activity), step.agent.id, step.agent.status) for step in steps] == [
        (do.NoResult, "b", "cut_off"),
        (do.SubAgent, "b", "cut_off"),
        (do.SubAgent, "a", "cut_off"),
        (do.End, None, None),
    ]
    assert {step.activity.time for step in steps} == {NOON + timedelta(seconds=4)}


def test_order_is_checked_within_each_run_and_a_cut_off_one_is_named():
    check, finalize = OrderCheck(), {"type": "FinalizeEvent", "success": True, "reason": ""}
    log = [at(0, id, value) for value in (START, finalize) for id in "ab"] + [at(0, "a", result(True))]
    assert [breach for event in log for breach in check.check(event)] == []
    assert [breach.problem.message.split(":")[0] for breach in check.close()] == ['the run "b" is cut off']


def test_a_summary_can_always_be_encoded():
    half = "\ud83d"
    summary = summarize(
        [delta(half), {"type": half}, {"type": "tool-call-complete", **CALL, "args": {"a": [half]}}]
    )
    written = json.dumps(summary.to_dict(), ensure_ascii=False, allow_nan=False).encode()
    assert json.loads(written)["tool_calls"][0]["arguments"] == {"a": ["\ufffd"]}
    assert summary.text == half  # its other half may yet come


def one_long_run(id):
    spawn = {"type": "subagent-spawn", "subagentId": id}
    call = {"type": "tool-call-complete", **CALL, "toolCallId": id, "args": {}}
    return read([delta("a" * 50), call, spawn, spawn | {"type": "subagent-complete", "status": "failed"}])


def many_runs(id):
    return [at(0, id, START), at(1, id, result(True, "done"))]


class Nowhere(io.StringIO):
    def write(self, text):
        return len(text)


@pytest.mark.parametrize("part", [one_long_run, many_runs])
@pytest.mark.parametrize(
    "make", [lambda: Summary(details=False), lambda: Timeline(Nowhere())], ids=["summary", "show"]
)
def test_memory_is_flat(part, make):
    view, held = make(), []
    for start in 0, 1100:
        for event in (event for id in range(start, start + 1100) for event in part(str(id))):
            view.add(event)
        gc.collect()
        held.append(sys.getallocatedblocks())
    assert held[1] - held[0] < 500


def test_a_time_in_the_middle_of_a_run_is_not_its_start():
    timed = summarize(LOGS / "claude_code.jsonl").per_run[0]
    assert (timed.started, timed.latest_time is not None, timed.seconds is not None) == (None, True, True)
