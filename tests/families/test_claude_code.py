"""Claude Code's lines: what stays valid as the format grows, and what the views make of a session."""

import json
from dataclasses import field, make_dataclass

import pytest

from agent_events import InvalidEvent, claude_code, dumps, parse, read, summarize, validate
from agent_events.activities import Outcome
from common import LOGS, NOW, jsonl, run

LOG = LOGS / "claude_code.jsonl"


def line(type, session="s", **fields):
    return {"type": type, "session_id": session, **fields}


def system(subtype, **fields):
    return line("system", subtype=subtype, **fields)


def assistant(*blocks, id="m", agent=None, **fields):
    return line(
        "assistant",
        message={"id": id, "model": "big", "content": list(blocks)},
        parent_tool_use_id=agent,
        **fields,
    )


def text(words):
    return {"type": "text", "text": words}


def call(id, name="Agent", agent=None):
    return assistant({"type": "tool_use", "id": id, "name": name, "input": {}}, agent=agent)


def answer(id, agent=None, details=None, **fields):
    message = {"content": [{"type": "tool_result", "tool_use_id": id, "content": "done", **fields}]}
    return line("user", message=message, parent_tool_use_id=agent, tool_use_result=details)


def result(subtype="success", is_error=False, **fields):
    return line(
        "result",
        subtype=subtype,
        is_error=is_error,
        duration_ms=1500,
        duration_api_ms=9,
        num_turns=1,
        **fields,
    )


def part(type, **fields):
    return line("stream_event", event={"type": type, **fields})


def streamed(id, *pieces):
    return [
        part("message_start", message={"id": id, "model": "big", "content": []}),
        part("content_block_start", index=0, content_block=text("")),
        *(
            part("content_block_delta", index=0, delta={"type": "text_delta", "text": each})
            for each in pieces
        ),
    ]


def task(id, type="local_agent"):
    return system("task_started", task_id=f"task-{id}", tool_use_id=id, description="look", task_type=type)


def notice(id, status="completed"):
    return system("task_notification", task_id=f"task-{id}", status=status, summary="look")


def spent(total, turn):
    usage = {"big": {"inputTokens": total, "outputTokens": total}}
    return result(modelUsage=usage, usage={"input_tokens": turn, "output_tokens": turn})


def runs(*lines):
    return summarize(read(jsonl(*lines))).per_run


INIT = system("init", model="big")


def test_the_example():
    summary = summarize(read(LOG))
    [turn] = summary.per_run
    assert (turn.id, turn.outcome, turn.seconds, turn.model) == (
        "harbour-1",
        Outcome.SUCCEEDED,
        6.4,
        "claude-sonnet-4-6",
    )
    assert turn.text == "I will read the tide table.\nHigh tide at Oban is at 06:12."
    assert [(each.name, each.agent, each.failed, each.result, each.seconds) for each in turn.tool_calls] == [
        ("Read", None, True, "File does not exist.", None),
        ("Agent", None, False, "06:12, from data/tides.csv", 2.3),
        ("Grep", "toolu_2", False, "data/tides.csv: Oban,high,06:12", None),
    ]
    [helper] = turn.root.children
    assert (helper.name, helper.status, helper.model) == ("Explore", "completed", "claude-haiku-4-5")
    usage = turn.usage
    assert (usage.input_tokens, usage.output_tokens) == (20 + 8192 + 1300, 240)
    assert (usage.cache_read_tokens, usage.cache_write_tokens) == (8192, 1300)


@pytest.mark.parametrize(
    "new",
    [
        system("next_release", tools=7),
        result("paused_for_tea", terminal_reason="tea"),
        assistant({"type": "hologram", "text": 7}),
        answer("t", content=[{"type": "smell", "text": 7}]),
        part("ping"),
        part("content_block_delta", index=0, delta={"type": "smell_delta", "text": 7}),
        line("control_request", request_id="r", request={"subtype": "dance", "input": 7}),
    ],
)
def test_what_is_new_is_valid_and_kept(new):
    assert json.loads(dumps(parse(new))) == new
    assert runs(INIT, new, result())[0].outcome is Outcome.SUCCEEDED


@pytest.mark.parametrize(
    ("wrong", "pointer"),
    [
        (system("init", tools=7), "/tools"),
        (system(7), "/subtype"),
        (result(is_error="no"), "/is_error"),
        (assistant(text(7)), "/message/content/0/text"),
        (answer("t", content=[text(7)]), "/message/content/0/content/0/text"),
        (part("content_block_delta", index=0, delta={"type": "text_delta", "text": 7}), "/event/delta/text"),
    ],
)
def test_what_is_known_is_checked(wrong, pointer):
    with pytest.raises(InvalidEvent) as caught:
        parse(wrong)
    assert [problem.pointer for problem in caught.value.problems] == [pointer]


def test_known_subtypes_and_blocks_have_their_classes():
    assert (type(parse(INIT)), type(parse(system("new")))) == (
        claude_code.InitEvent,
        claude_code.OtherSystemEvent,
    )
    blocks = parse(assistant(text("a"), {"type": "new"})).message.content
    assert list(map(type, blocks)) == [claude_code.TextBlock, claude_code.OtherBlock]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([INIT, result(is_error=True, result="API Error")], [("failed", "API Error")]),
        ([result("error_during_execution", True, errors=["a", "b"])], [("failed", "a; b")]),
        ([INIT, result("error_max_turns")], [("failed", "error_max_turns")]),
        (
            [INIT, result("new", True, terminal_reason="aborted_tools")],
            [("cancelled", "the turn was interrupted")],
        ),
        ([assistant(text("a"))], [("cut_off", "the log stops before the run's end")]),
        ([INIT, INIT, result()], [("cut_off", "the log stops before the run's end"), ("succeeded", "")]),
        ([INIT, result(), notice("t"), line("prompt_suggestion", suggestion="more")], [("succeeded", "")]),
        (
            [INIT, INIT | {"session_id": "other"}, result("new", True, session="other"), result()],
            [("succeeded", ""), ("failed", "new")],
        ),
    ],
)
def test_outcomes(lines, expected):
    assert [(each.outcome, each.reason) for each in runs(*lines)] == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([*streamed("m", "a", "b"), assistant(text("ab")), result(result="ab")], "ab"),
        ([*streamed("m", "a"), assistant(text("a")), assistant(text("a"))], "a\na"),
        ([*streamed("m", "a"), assistant(text("a")), *streamed("n", "b", "c")], "a\nbc"),
        ([*streamed("broken", "a"), assistant(text("b"))], "a\nb"),
        ([*streamed("m", "a"), assistant(text("inner"), agent="t"), assistant(text("a"))], "a"),
        ([result(result="alone")], "alone"),
        ([assistant(text("API Error"), error="overloaded"), result(is_error=True, result="API Error")], ""),
    ],
)
def test_text_is_shown_once(lines, expected):
    assert runs(*lines)[0].text == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([spent(10, 8), spent(25, 12)], [10, 15]),
        ([spent(10, 8), spent(4, 4)], [10, 4]),
        ([spent(10, 8), spent(12, 12)], [10, 12]),
        ([spent(10, 8), spent(0, 0), spent(25, 12)], [10, 0, 15]),
        ([spent(10, 8), line("conversation_reset", new_conversation_id="n"), spent(25, 1)], [10, 25]),
        ([result(usage={"output_tokens": 3})], [3]),
    ],
    ids=["running total", "restart", "restart above the total", "crash", "clear", "no totals"],
)
def test_a_turn_counts_only_its_own_tokens(lines, expected):
    assert [each.usage.output_tokens for each in runs(*lines)] == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([task("t"), notice("t", "failed"), answer("t")], {"t": (None, "failed")}),
        (
            [task("t"), system("task_updated", task_id="task-t", patch={"status": "killed"})],
            {"t": (None, "cancelled")},
        ),
        ([task("t"), answer("t", details={"status": "completed"})], {"t": (None, "completed")}),
        ([call("u", "Read", "t"), answer("u", "t"), answer("t", is_error=True)], {"t": (None, "failed")}),
        (
            [task("t"), call("u", agent="t"), task("u"), notice("u"), notice("t")],
            {"t": (None, "completed"), "u": ("t", "completed")},
        ),
        ([task("t"), answer("t")], {"t": (None, None)}),
        ([task("t", "local_bash"), answer("t"), notice("t")], {}),
    ],
    ids=["failed", "killed", "no notice", "no task lines", "nested", "in the background", "a command"],
)
def test_sub_agents(lines, expected):
    [turn] = runs(INIT, call("t"), *lines, result())
    assert {id: (agent.parent, agent.status) for id, agent in turn.agents.items() if id} == expected


def test_a_result_held_back_for_background_work_cuts_nothing_off():
    lines = [
        INIT,
        call("t"),
        task("t"),
        answer("t"),
        notice("t"),
        INIT,
        assistant(text("a")),
        result(),
        result(),
    ]
    lines[-1] = result(result="a")
    assert [(each.outcome, each.text) for each in runs(*lines)] == [("succeeded", "a"), ("succeeded", "")]


@pytest.mark.parametrize(
    ("lines", "passes", "words"),
    [
        ([*streamed("m", "a"), *streamed("n", "a"), result()], True, ""),
        ([*streamed("m", "a")[::2], result()], False, "block 0 is not open"),
        ([*streamed("m"), streamed("m")[1], result()], False, "block 0 is already open"),
        ([INIT, answer("t"), result()], True, "waits for a result"),
        ([INIT, call("t")], False, "cut off"),
    ],
)
def test_order(lines, passes, words, tmp_path):
    (tmp_path / "log").write_bytes(jsonl(*lines))
    validation = validate(tmp_path / "log", order=True)
    assert [words in problem.message for problem in validation] == [True] * bool(words)
    assert validation.passed == passes


def test_no_view_shows_the_body_of_a_control_response():
    response = {"subtype": "success", "request_id": "r", "response": {"account": {"email": "me@example.com"}}}
    log = jsonl(
        {"type": "control_response", "response": response}, INIT, call("t") | {"timestamp": NOW}, result()
    )
    for command in (
        ["show"],
        ["show", "--format", "json"],
        ["convert", "--to", "ag-ui"],
        ["convert", "--to", "otlp"],
    ):
        status, out, _ = run(*command, "-", stdin=log)
        assert (status, "example.com" in out) == (0, False)


def sdk(name, /, *bases, **fields):
    """Stands for the SDK's object, which `nox -s upstream` has in person."""
    kind = make_dataclass(name, [(key, object, field(default=None)) for key in fields], bases=bases)
    return kind(**fields)


def test_the_objects_of_the_sdk():
    blocks = [sdk("TextBlock", text="a"), sdk("ToolUseBlock", id="t", name="Read", input={"path": None})]
    event = claude_code.from_native(
        sdk("AssistantMessage", content=blocks, model="big", message_id="m", error=None)
    )
    assert event.to_dict() == {
        "type": "assistant",
        "message": {
            "role": "assistant",
            "id": "m",
            "model": "big",
            "content": [text("a"), {"type": "tool_use", "id": "t", "name": "Read", "input": {"path": None}}],
        },
    }
    started = sdk("TaskStartedMessage", type(sdk("SystemMessage")), subtype="task_started", data=task("t"))
    assert claude_code.from_native(started) == parse(task("t"))
    info = sdk("RateLimitInfo", status="allowed", resets_at=5, raw={})
    assert claude_code.from_native(sdk("RateLimitEvent", rate_limit_info=info)).rate_limit_info.resets_at == 5
