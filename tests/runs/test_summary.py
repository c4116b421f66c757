"""`summarize` and `show`."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent_events import dumps, read, summarize
from common import EVENT_TYPES, LOGS, delta, examples, jsonl, panda, read_all, run

RUN = read_all(LOGS / "mobilerun.jsonl")[0]
TRAJECTORY = read_all(LOGS / "trajectory.json")[0]
FAILED = {"type": "WorkflowCancelledEvent"}
EXAMPLES = [each for family, tag in EVENT_TYPES for each in examples(family, tag)]
EVENTS = [event for family, tag in EVENT_TYPES for event in read(examples(family, tag), family=family)]


def summary_of(*events):
    return summarize(read(events))


def shown(*events):
    return run("show", "-", stdin=jsonl(*events))[1].split("\n\noutcome")[0].splitlines()


@pytest.mark.parametrize(
    ("events", "runs"),
    [
        ([], []),
        (RUN, ["succeeded"]),
        ([*RUN, {"type": "new"}], ["succeeded"]),
        (RUN[:-1], ["cut_off"]),
        (RUN[3:-2], ["cut_off"]),
        ([*RUN[:4], FAILED, *RUN[:4], *RUN], ["cancelled", "cut_off", "succeeded"]),
        (TRAJECTORY, ["succeeded"]),
        (TRAJECTORY + TRAJECTORY[:-2], ["succeeded", "unknown"]),
        ([delta(), {"type": "error", "error": {}}], ["failed"]),
        ([{"type": "error", "error": {}}, delta()], ["unknown"]),
        (
            [panda("completed_task", {"success": "False"}), panda("completed_task", {})],
            ["failed", "succeeded"],
        ),
        (
            [panda("error", {"error": None}), panda("error", {"error": "", "tool_name": "t"})],
            ["failed", "unknown"],
        ),
    ],
)
def test_outcomes(events, runs):
    summary = summary_of(*events)
    assert summary.runs == runs
    assert summary.outcome == (runs or ["unknown"])[-1]
    assert summary.success == {"succeeded": True, "unknown": None}.get(summary.outcome, False)


@pytest.mark.parametrize("events", [RUN, TRAJECTORY])
def test_doubled_end_events_count_once(events):
    summary = summary_of(*events)
    assert [(call.name, len(call.results)) for call in summary.tool_calls] == [("click", 1), ("complete", 1)]
    assert (summary.text, summary.counts["FastAgentEndEvent"]) == ("The 06:30 alarm is on", 2)


def test_usage_is_added_per_call():
    response = next(event for event in RUN if "usage" in event)
    usage = summary_of(response, response, response | {"usage": None}).usage
    assert (usage.total_tokens, usage.requests, usage.unreported) == (2 * 1358, 2, 1)
    assert summarize(LOGS / "apex.jsonl").usage.input_tokens == 1840 + 920 + 2210


def test_an_action_is_one_call_with_or_without_its_execution():
    context, execution, result = (
        examples("mobilerun", f"{name}Event")[0]
        for name in ("ExecutorResponse", "ToolExecution", "ExecutorActionResult")
    )
    assert len(summary_of(context, execution, result, context, result).tool_calls) == 2


def test_calls_that_share_or_reuse_an_id():
    def tool(stage, agent, **fields):
        return {"type": f"tool-{stage}", "toolCallId": "1", "toolName": "t", "subagentId": agent, **fields}

    summary = summary_of(
        tool("call-start", "a"),
        tool("call-complete", "b", args="b"),
        tool("call-delta", "a", argsTextDelta="differs"),
        tool("call-complete", "a", args="a"),
        tool("result", "b", result=1),
        tool("result", "a", result=2),
        tool("result", "a", result=3),
        tool("call-start", "a"),
        tool("call-delta", "a", argsTextDelta="{"),
    )
    assert [
        (call.agent, call.arguments, call.partial_arguments, call.results) for call in summary.tool_calls
    ] == [
        ("a", "a", "", [2, 3]),
        ("b", "b", "", [1]),
        ("a", None, "{", []),
    ]


def test_pandaagi_results_find_their_calls():
    def tool(tag, file):
        return panda(tag, {"tool_name": "file_read", "input_params": {"file": file}, "output_params": file})

    summary = summary_of(
        tool("tool_start", "a"), tool("tool_start", "b"), tool("tool_end", "a"), tool("tool_end", "b")
    )
    assert [(call.arguments["file"], call.result) for call in summary.tool_calls] == [("a", "a"), ("b", "b")]


def spawn(id, parent=""):
    return {"type": "subagent-spawn", "subagentId": id, "parentSubagentId": parent}


def test_the_tree_of_agents_and_their_texts():
    summary = summary_of(
        delta("\ud83d", subagentId="leaf"),
        spawn("branch"),
        spawn("leaf", "branch"),
        delta("root", subagentId=""),
        delta("\ude00", subagentId="leaf"),
        spawn("branch", "leaf"),
        {"type": "subagent-complete", "subagentId": "leaf", "status": "failed"},
    )
    [branch] = summary.root.children
    [leaf] = branch.children
    assert (summary.text, branch.status, leaf.status, leaf.text, leaf.children) == (
        "root",
        "running",
        "failed",
        "😀",
        [],
    )


@settings(max_examples=settings().max_examples // 2)
@given(st.lists(st.sampled_from(EVENTS), max_size=40))
def test_any_sequence_of_events_has_a_summary(events):
    before = list(map(dumps, events))
    assert json.loads(json.dumps(summarize(events).to_dict()))["events"] == len(events)
    assert list(map(dumps, events)) == before


def test_show_indents_sub_agents_and_keeps_their_lines_whole():
    assert shown(
        spawn("a"),
        spawn("b", "a"),
        delta("[bold]one \ud83d", subagentId="a"),
        delta("two", subagentId="b"),
        delta("\ude00\nthree", subagentId="a"),
        delta(" four", subagentId="b"),
    ) == [
        "  [a] + started",
        "    [b] + started",
        "  [a] | [bold]one 😀",
        "  [a] | three",
        "    [b] | two four",
    ]


def test_show_keeps_bodies_to_itself():
    secret = {"message": "quota", "requestBodyValues": "SECRET"}
    records = [
        event
        | {
            "record": {
                key: "SECRET" if key in ("systemPrompt", "assessment") else value
                for key, value in event["record"].items()
            }
        }
        for event in examples("apex", "trace-record")
    ]
    events = [
        *records,
        {"type": "error", "error": secret},
        {"type": "error", "error": {"name": "TypeValidationError", "value": "SECRET"}},
        {"type": "ScreenshotEvent", "screenshot": "SECRET00"},
        {"type": "new", "body": "SECRET"},
        {
            "type": "tool-result",
            "toolCallId": "",
            "toolName": "t",
            "result": {"type": "error-json", "value": secret},
        },
    ]
    for output_format in ("text", "json"):
        status, out, _ = run("show", "-", "--format", output_format, stdin=jsonl(*events))
        assert (status, out.count("quota"), "SECRET" in out) == (0, 2, False)


def test_show_takes_every_event_type():
    status, out, _ = run("show", "-", stdin=jsonl(*EXAMPLES))
    assert (status, f"events        {len(EXAMPLES)} (" in out) == (0, True)


def test_show_as_json_is_the_summary_alone():
    log = LOGS / "mobilerun.jsonl"
    assert json.loads(run("show", log, "--format", "json")[1]) == {
        "file": str(log),
        **summarize(log).to_dict(),
    }


def test_a_spawn_may_come_after_its_childs():
    [a] = summary_of(spawn("a"), spawn("c", "b"), spawn("b", "a")).root.children
    assert [(b.id, [c.id for c in b.children]) for b in a.children] == [("b", ["c"])]


def test_a_reused_id_with_another_tool_is_another_call():
    results = [{"type": "tool-result", "toolCallId": "1", "toolName": name} for name in "aab"]
    assert [(call.name, len(call.results)) for call in summary_of(*results).tool_calls] == [
        ("a", 2),
        ("b", 1),
    ]


def test_pages_find_their_visits():
    visits = [panda("web_navigation", {"url": url}) for url in "ab"]
    pages = [panda("web_navigation_result", {"url": url, "content": "", "status_code": 200}) for url in "ab"]
    assert [call.result["url"] for call in summary_of(*visits, *pages).tool_calls] == ["a", "b"]


def test_interleaved_families_keep_their_own_runs():
    events = [panda("web_search", {"query": ""}), *RUN[:3], panda("completed_task", {}), *RUN[3:]]
    assert summary_of(*events).runs == ["succeeded"] * 2


def test_show_starts_a_line_for_a_new_message_and_never_splits_an_emoji():
    events = [delta("one", messageId="1"), delta("two \ud83d", messageId="2"), spawn("a"), delta("\ude00")]
    assert shown(*events) == ["| one", "| two ", "  [a] + started", "| 😀"]
