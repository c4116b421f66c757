"""Any log, exported to AG-UI and read back, tells the same story."""

import json
import random

import pytest

from agent_events import ag_ui, read, summarize
from common import LOGS, ROOT
from families.ag_ui_streams import first_breach, random_streams

SHARED = ROOT.parent / "shared"
FILES = sorted(LOGS.iterdir()) + sorted(SHARED.glob("recordings/*/*"))


def story(events):
    """With no ids, which the export makes anew."""
    return [
        {
            "outcome": each.outcome,
            "text": each.text,
            "all lines": sorted(line for agent in each.agents.values() for line in agent.text.splitlines()),
            "calls": sorted(
                repr((call.name, call.arguments, call.result, call.failed)) for call in each.tool_calls
            ),
        }
        for each in summarize(events).per_run
    ]


def there_and_back(events):
    return list(read("".join(map(ag_ui.as_sse, ag_ui.convert(events, payloads=True))).encode()))


def check(events):
    back = there_and_back(events)
    assert story(back) == story(events)
    assert first_breach(back) is None


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_a_log_stopped_at_any_event(path):
    events = list(read(path))
    for length in range(1, len(events) + 1):
        check(events[:length])


def test_any_stream_that_ag_ui_allows():
    rng = random.Random(1)
    for _ in range(60):
        # A stream that gives one id to both chunks and other events is seldom one that can be finished.
        *_, allowed = random_streams(rng, chunk_mark="'")
        check(allowed)


def test_a_sub_agent_that_starts_again_comes_back_as_one():
    log = []
    for text in "abc":
        log += [
            {"type": "subagent-spawn", "subagentId": "w", "input": {}},
            {"type": "text-delta", "subagentId": "w", "text": text},
            {"type": "subagent-complete", "subagentId": "w", "status": "completed"},
        ]
    [worker] = summarize(there_and_back(read(log))).root.children
    assert (worker.text, worker.status) == ("abc", "completed")


def test_a_snapshot_may_give_an_open_call_to_another_agent():
    sub, ids = {"subagentRunId": "s"}, {"threadId": "t", "runId": "r"}
    call = {"id": "c", "type": "function", "function": {"name": "f", "arguments": "{}"}}
    log = [
        {"type": "RUN_STARTED", **ids},
        {"type": "SUBAGENT_STARTED", "name": "n", **sub},
        {"type": "TOOL_CALL_START", "toolCallId": "c", "toolCallName": "f", **sub},
        {"type": "TOOL_CALL_ARGS", "toolCallId": "c", "delta": "{}", **sub},
        {"type": "MESSAGES_SNAPSHOT", "messages": [{"id": "m", "role": "assistant", "toolCalls": [call]}]},
        {"type": "TOOL_CALL_END", "toolCallId": "c"},
        {"type": "SUBAGENT_FINISHED", **sub},
        {"type": "RUN_FINISHED", **ids},
    ]
    check(list(read(log)))


def test_a_secret_is_masked_when_other_events_come_between_its_chunks():
    def chunk(agent, delta, **fields):
        return {"type": "TOOL_CALL_CHUNK", "subagentRunId": agent, "delta": delta, **fields}

    log = [
        chunk("one", '{"password": "', toolCallId="a", toolCallName="log_in"),
        {"type": "RAW", "event": 1},
        chunk("two", '{"port": "', toolCallId="b", toolCallName="tides"),
        chunk("one", 'SECRET"}'),
        chunk("two", 'Oban"}'),
        {"type": "RUN_FINISHED", "threadId": "t", "runId": "r"},
    ]
    exported = list(ag_ui.convert(read(log)))
    assert "SECRET" not in json.dumps(exported)
    calls = summarize(read(exported)).tool_calls
    assert [call.arguments for call in calls] == [{"password": "[masked]"}, {"port": "Oban"}]
