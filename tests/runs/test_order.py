"""`validate --order`."""

import json
import random

import pytest

from common import LOGS, delta, examples, jsonl, panda, read_all, run

HIDDEN = "Start FastAgentExecute ManagerInput ManagerPlan Screenshot RecordUIState Finalize Result"
TURN = "FastAgentInput Screenshot RecordUIState FastAgentResponse FastAgentToolCall ToolExecution"
PLAN = "RecordUIState ManagerContext ManagerResponse ManagerPlanDetails ManagerPlan"


@pytest.fixture
def breaches(tmp_path):
    """Checks each log as a file of its own, and gives the line and the kind of each finding."""

    def check(*logs):
        for number, events in enumerate(logs):
            (tmp_path / f"{number}.jsonl").write_bytes(jsonl(*events))
        status, out, _ = run("validate", "--order", "--allow-unknown", "--format", "json", ".", cwd=tmp_path)
        found = [[] for _ in logs]
        for each in map(json.loads, out.splitlines()[:-1]):
            kind = "warning" if each.get("warning") else each["code"]
            found[int(each["file"].split(".")[0])].append((each["line"], kind))
        assert status == any(kind != "warning" for log in found for _, kind in log)
        return found

    return check


def mobile(names):
    return [examples("mobilerun", f"{name}Event")[0] for name in names.split()]


def random_run(rng):
    """A run, spelt out from the grammar in docs/order.md."""

    def maybe(names):
        return names.split() * rng.randint(0, 1)

    def turn():
        return ["FastAgentInput", *maybe("Screenshot"), *maybe("RecordUIState"), "FastAgentResponse"]

    def plan():
        start = [*maybe("Screenshot"), "RecordUIState", *maybe("ExternalUserMessageApplied")]
        return start + PLAN.split()[1:]

    if rng.random() < 0.5:
        body = ["FastAgentExecute"]
        for _ in range(rng.randint(0, 3)):
            tools = f"FastAgentToolCall {'ToolExecution ' * rng.randint(0, 2)} FastAgentOutput"
            body += turn() + maybe(" ".join([tools, *maybe("ExternalUserMessageApplied")]))
        ends = ["FastAgentEnd"] * rng.randint(1, 2)
        body += rng.choice(
            [
                [*turn(), "FastAgentToolCall", "ToolExecution", *ends],
                [*rng.choice([turn(), turn()[:1]]), *maybe("ExternalUserMessageDropped"), *ends],
                turn()[: rng.randint(1, 3)],
            ]
        )
    else:
        body = ["ManagerInput"]
        for _ in range(rng.randint(0, 3)):
            act = ["ExecutorContext", "ExecutorResponse", *maybe("ExecutorAction"), *maybe("ToolExecution")]
            body += plan() + maybe(" ".join([*act, "ExecutorActionResult"]))
        body += rng.choice([plan()[: rng.randint(0, 4)], ["ExternalUserMessageDropped"]])
    names = ["Start", *body, "Finalize", *maybe("Screenshot"), *maybe("RecordUIState"), "Result"]
    if rng.random() < 0.3:
        abort = rng.choice(["WorkflowFailed", "WorkflowTimedOut", "WorkflowCancelled"])
        names[rng.randint(1, len(names) - 1) :] = [abort]
    return names


def test_no_false_alarm_on_mobilerun_runs_and_trajectories(breaches):
    rng = random.Random(0)
    streams = [random_run(rng) + random_run(rng) for _ in range(150)]
    trajectories = [
        [name for name in names if name not in HIDDEN.split() and "Workflow" not in name] for names in streams
    ]
    logs = [" ".join(names) for names in streams + [each[: rng.randint(0, 20)] for each in trajectories]]
    logs += [
        "Start Finalize Result",
        "Start Finalize Result FastAgentInput FastAgentResponse",
        "Start ManagerInput RecordUIState Screenshot ManagerContext Finalize RecordUIState Screenshot Result",
        "CodeActInput CodeActResponse CodeActCode ToolExecution CodeActOutput CodeActEnd CodeActEnd",
        "ManagerContext ManagerResponse ManagerPlanDetails ScripterInput ScripterEnd ManagerContext",
    ]
    assert breaches(*map(mobile, logs)) == [[]] * len(logs)


def test_each_mobilerun_breach_is_reported_once(breaches):
    cases = {
        f"Start FastAgentExecute {TURN} {'FastAgentEnd ' * 3} Finalize Result": [(11, "out_of_order")],
        "Start FastAgentExecute FastAgentInput FastAgentToolCall ToolExecution Finalize Result": [
            (4, "out_of_order")
        ],
        f"Start ManagerInput {PLAN} FastAgentOutput Finalize Result": [(8, "out_of_order")],
        f"Start ManagerInput {PLAN} ExecutorInput Finalize Result": [(8, "out_of_order")],
        "Start Finalize Result Result": [(4, "out_of_order")],
        "Start Finalize Result WorkflowCancelled": [(4, "out_of_order")],
        "ManagerInput Finalize Result": [(1, "out_of_order")],
        "FastAgentInput FastAgentOutput": [(2, "out_of_order")],
        f"Start FastAgentExecute {TURN} FastAgentEnd FastAgentEnd Finalize": [(11, "cut_off")],
        "Start ManagerInput Start Finalize Result": [(3, "cut_off")],
    }
    assert breaches(*map(mobile, cases)) == list(cases.values())


def test_an_unknown_or_broken_event_causes_no_breach(breaches):
    events, _ = read_all(LOGS / "mobilerun.jsonl")
    events[5:6] = [{"type": "NewEvent"}, {"type": "FastAgentResponseEvent"}]
    broken_end = [*mobile("Start Finalize"), {"type": "ResultEvent", "success": True, "reason": ""}]
    assert breaches(events, broken_end * 2) == [[(7, "missing")], [(3, "missing"), (6, "missing")]]


def tool(stage, name="ls", agent="", id="1"):
    return {"type": f"tool-{stage}", "toolCallId": id, "toolName": name, "args": {}, "subagentId": agent}


def trace(kind, agent=None, **fields):
    record = next(
        each["record"] for each in examples("apex", "trace-record") if each["record"]["type"] == kind
    )
    return {"type": "trace-record", "record": record | {"agentId": agent} | fields}


SPAWN = {"type": "subagent-spawn", "subagentId": "w"}
DONE = {"type": "subagent-complete", "subagentId": "w", "status": "failed"}
ARGUMENTS = {"type": "tool-call-delta", "toolCallId": "1", "argsTextDelta": "{"}
THOUGHT = {"type": "reasoning-delta", "text": ""}


def test_what_apex_may_do(breaches):
    logs = [
        [tool("call-complete"), tool("result"), tool("result"), tool("result", "cat")],
        [
            tool("call-complete"),
            tool("call-complete", "cat", "w"),
            tool("result", "cat", "w"),
            tool("result"),
        ],
        [tool("call-start"), tool("call-start", id="2"), ARGUMENTS, tool("call-complete", id="2")],
        [SPAWN, SPAWN, DONE, DONE, {"type": "error", "error": 1, "subagentId": "w"}, delta(subagentId="x")],
        [{"type": "reasoning-start"}, THOUGHT, {"type": "reasoning-start"}, SPAWN],
        [
            trace("step", stepIndex=7),
            *[trace("init"), trace("step", stepIndex=0), trace("step", stepIndex=1)] * 2,
        ],
        [trace("init"), trace("init", "w"), trace("step", "w", stepIndex=0), trace("step", stepIndex=0)],
    ]
    assert breaches(*logs) == [[]] * len(logs)


def test_what_apex_never_does(breaches):
    assert (
        breaches(
            [delta(), DONE],
            [tool("call-complete"), tool("result", "cat")],
            [delta(), {"type": "app-analysis-progress", "totalApps": 1, "completedApps": 2}],
            [trace("init"), trace("step", stepIndex=1), trace("step", stepIndex=2)],
        )
        == [[(2, "out_of_order")]] * 4
    )


def test_what_is_only_unusual_is_a_warning(breaches):
    assert breaches([tool("call-complete"), ARGUMENTS, THOUGHT, THOUGHT]) == [
        [(2, "warning"), (3, "warning")]
    ]


def test_where_a_pandaagi_run_ends(breaches):
    search, failed_tool = panda("web_search", {"query": ""}), panda("error", {"error": "", "tool_name": "t"})
    finish = {"tool_name": "completed_task", "input_params": {}, "output_params": {}}
    ends = [panda("completed_task", {}), panda("user_question", {"text": ""}), panda("error", {"error": ""})]
    assert breaches(
        [event for end in (*ends, panda("tool_end", finish)) for event in (search, end)],
        [search, failed_tool],
        [ends[0], panda("tool_start", finish)],
        [search, *mobile("Start Finalize Result"), ends[0]],
    ) == [[], [(2, "cut_off")], [(2, "cut_off")], []]
