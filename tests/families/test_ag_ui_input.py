"""AG-UI as a family: what the views make of it, from our own logs and from a real producer."""

import json

import pytest
from pydantic_ai import Agent, ModelRetry
from pydantic_ai.models.test import TestModel as ScriptedModel
from pydantic_ai.ui.ag_ui import AGUIAdapter

from agent_events import ag_ui, read, summarize, validate
from agent_events.activities import Outcome
from common import LOGS, finish, invoke, jsonl

IDS = {"threadId": "thread", "runId": "run"}
START, FINISH = {"type": "RUN_STARTED", **IDS}, {"type": "RUN_FINISHED", **IDS}


def event(type, **fields):
    return {"type": type, **fields}


def said(delta, **fields):
    return event("TEXT_MESSAGE_CHUNK", delta=delta, **fields)


def runs(*events):
    return summarize(read(jsonl(*events))).per_run


def test_the_example():
    [only] = summarize(read(LOGS / "ag_ui.sse")).per_run
    assert (only.id, only.outcome, only.seconds) == ("run-1", Outcome.SUCCEEDED, 2.7)
    assert only.text == "I will check the timetable.\nThe next ferry leaves at 14:05 and costs £4.70."
    assert [(each.name, each.agent, each.arguments, each.result) for each in only.tool_calls] == [
        ("timetable", None, {"from": "Oban", "to": "Mull"}, "14:05, 16:40"),
        ("fare", "fares-1", {"route": "Oban-Mull"}, "4.70"),
    ]
    assert [each.seconds for each in only.tool_calls] == [0.45, 0.37]
    assert [(each.name, each.status) for each in only.root.children] == [("Fares", "completed")]
    assert (only.usage.input_tokens, only.usage.output_tokens, only.usage.cache_read_tokens) == (
        1840,
        96,
        1024,
    )


@pytest.mark.parametrize(
    ("last", "outcome", "reason"),
    [
        (FINISH, "succeeded", ""),
        (FINISH | {"outcome": {"type": "cancelled"}}, "cancelled", ""),
        (
            FINISH | {"outcome": {"type": "interrupt", "interrupts": [{"id": "i", "reason": "pay"}]}},
            "succeeded",
            "waits for an answer: pay",
        ),
        (event("RUN_ERROR", message="no"), "failed", "no"),
        (event("RAW", event=1), "cut_off", "the log stops before the run's end"),
    ],
)
def test_outcomes(last, outcome, reason):
    assert [(each.outcome, each.reason) for each in runs(START, last)] == [(outcome, reason)]


def test_later_events_belong_to_the_agent_that_opened_their_message_or_call():
    [only] = runs(
        START,
        event("SUBAGENT_STARTED", subagentRunId="sub", name="helper"),
        said("inner ", messageId="m", subagentRunId="sub"),
        said("words"),
        event("TOOL_CALL_START", toolCallId="c", toolCallName="look", parentMessageId="m"),
        event("TOOL_CALL_END", toolCallId="c"),
        event("TOOL_CALL_RESULT", messageId="r", toolCallId="c", content=[{"type": "text", "text": "seen"}]),
        event("SUBAGENT_ERROR", subagentRunId="sub", message="lost"),
        FINISH,
    )
    assert (only.text, only.agents["sub"].text, only.agents["sub"].status) == ("", "inner words", "failed")
    assert [(each.agent, each.arguments, each.result) for each in only.tool_calls] == [("sub", {}, "seen")]


def test_only_the_assistants_words_are_the_agents_text():
    history = event("MESSAGES_SNAPSHOT", messages=[{"id": "b", "role": "assistant", "content": "answer"}])
    [only] = runs(
        START, said("question", messageId="a", role="user"), said("answer", messageId="b"), history, FINISH
    )
    assert only.text == "answer"


def test_the_end_of_an_earlier_run_is_not_the_open_runs():
    log = [START, START | {"runId": "other"}, FINISH, event("RUN_ERROR", message="down")]
    for events in log, ag_ui.convert(read(log)):
        assert [(each.id, each.outcome) for each in runs(*events)] == [
            ("run", "cut_off"),
            ("other", "failed"),
        ]


def snapshot(*messages):
    return event("MESSAGES_SNAPSHOT", messages=list(messages))


def message(id, role, content="", **fields):
    return {"id": id, "role": role, "content": content, **fields}


LOOK = {"id": "c", "type": "function", "function": {"name": "look", "arguments": '{"at": 1}'}}
THREAD = [
    message("1", "assistant", "of an earlier turn"),
    message("2", "user", "question"),
    message("3", "assistant", "one moment", toolCalls=[LOOK]),
    message("4", "tool", toolCallId="c", error="too dark"),
    message("5", "assistant", "sorry"),
]


def test_what_only_a_snapshot_tells_is_counted_once():
    first, second = runs(
        *(START, snapshot(*THREAD[:3]), snapshot(*THREAD), FINISH),
        *(START, snapshot(*THREAD, message("6", "assistant", "and more")), FINISH),
    )
    assert (first.text, second.text, second.tool_calls) == ("one moment\nsorry", "and more", [])
    assert [(each.arguments, each.results, each.failed) for each in first.tool_calls] == [
        ({"at": 1}, ["too dark"], True)
    ]
    assert runs(START | {"input": IDS | {"messages": THREAD}}, snapshot(*THREAD), FINISH)[0].text == ""


def test_a_snapshot_adds_only_the_result_to_what_was_streamed():
    call = event("TOOL_CALL_CHUNK", toolCallId="c", toolCallName="look", delta="{}")
    [only] = runs(START, call, said("sorry", messageId="renamed later"), snapshot(*THREAD), FINISH)
    assert (only.text, [each.results for each in only.tool_calls]) == ("sorry", [["too dark"]])


def test_a_failure_that_is_told_afterwards_does_not_repeat_the_result():
    _, sse = pydantic_ai_run(ModelRetry("no such port"))
    assert [len(each.results) for each in summarize(sse).tool_calls] == [1, 1]
    for flags in [], ["--compact"]:
        out = invoke("show", "-", *flags, stdin=sse)[1]
        assert (out.count("no such port"), out.count(") failed") + out.count("sea_state failed")) == (1, 1)


@pytest.mark.parametrize(
    ("events", "words"),
    [
        ([said("a", messageId="m"), said("b"), FINISH], "comes before any RUN_STARTED"),
        ([START, said("a"), said("b"), FINISH], "is needed in the first chunk of a message"),
        ([START, event("STEP_STARTED", stepName="s"), FINISH], "the run finishes while the step"),
        (
            [
                START,
                *[event("TEXT_MESSAGE_CONTENT", messageId="m", delta="")] * 2,
                event("RUN_ERROR", message=""),
            ],
            "is not open",
        ),
        ([START, START, FINISH], "cut off"),
        ([START, event("STEP_STARTED"), event("STEP_FINISHED", stepName="s"), FINISH], "stepName"),
    ],
)
def test_one_fault_of_order_gives_one_report(events, words, tmp_path):
    (tmp_path / "log").write_bytes(jsonl(*events))
    [problem] = validate(tmp_path / "log", order=True)
    assert words in str(problem)


def pydantic_ai_run(*errors):
    """The adapter's event objects and its SSE text, for an agent whose tool first raises `errors`."""
    agent, errors = Agent(ScriptedModel(custom_output_text="It is calm today.")), list(errors)

    @agent.tool_plain
    def sea_state(port: str) -> str:
        if errors:
            raise errors.pop()
        return "calm"

    request = IDS | {"messages": [{"id": "m", "role": "user", "content": "How is the sea?"}]}
    adapter = AGUIAdapter(agent, AGUIAdapter.build_run_input(json.dumps(request).encode()))

    async def collect():
        return [each async for each in adapter.run_stream()]

    objects = finish(collect())
    return objects, "".join(map(adapter.build_event_stream().encode_event, objects)).encode()


@pytest.mark.parametrize(
    ("errors", "outcome", "text", "failures"),
    [
        ([], "succeeded", "It is calm today.", [False]),
        ([ModelRetry("again")], "succeeded", "It is calm today.", [True, False]),
        ([OSError("no buoy")], "failed", "", [True]),
    ],
    ids=["plain", "retry", "error"],
)
def test_pydantic_ai(errors, outcome, text, failures, tmp_path):
    objects, sse = pydantic_ai_run(*errors)
    assert list(map(ag_ui.from_native, objects)) == list(read(objects)) == list(read(sse))
    (tmp_path / "log").write_bytes(sse)
    assert list(validate(tmp_path / "log", order=True, strict=True)) == []
    [only] = summarize(read(sse)).per_run
    assert (only.id, only.outcome, only.text) == ("run", outcome, text)
    assert [(each.name, each.arguments, each.failed) for each in only.tool_calls] == [
        ("sea_state", {"port": "a"}, failed) for failed in failures
    ]
