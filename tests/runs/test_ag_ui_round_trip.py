"""An export reads back as its log does, and a log that is AG-UI already is passed on."""

import json
import random

import pytest

from agent_events import ag_ui, read, summarize
from common import EVENT_TYPES, FAMILIES, LOGS, ROOT, examples

SHARED = ROOT.parent / "shared"
FOLDERS = [LOGS, SHARED / "samples", SHARED / "recordings", SHARED / "faults/runs"]


def facts(events):
    return [
        (
            run.outcome,
            run.text,
            # Loosely, since an id that is spawned twice is two sub-agents in AG-UI.
            sorted("".join(agent.text for agent in run.agents.values()).replace("\n", "")),
            sorted(
                json.dumps([call.name, call.arguments, call.partial_arguments, call.results, call.failed])
                for call in run.tool_calls
            ),
        )
        for run in summarize(events).per_run
    ]


def check_round_trip(events):
    frames = "".join(map(ag_ui.as_sse, ag_ui.convert(events, payloads=True))).encode()
    assert facts(read([frames], family="ag_ui")) == facts(events)


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_logs_on_disk(folder):
    if not folder.is_dir():
        pytest.skip("the outside samples are absent")
    for path in sorted(path for path in folder.rglob("*.*") if path.suffix != ".md"):
        if facts(events := list(read(path))):
            check_round_trip(events)


# AG-UI is passed on, so it must be in an order that AG-UI allows.
CONVERTED = [family for family in FAMILIES if family != "ag_ui"]


@pytest.mark.parametrize("families", [*zip(CONVERTED), CONVERTED], ids="+".join)
def test_events_in_any_order(families):
    pool = [
        event
        for family, tag in EVENT_TYPES
        if family in families
        for event in read(examples(family, tag), family=family)
    ]
    for seed in range(60):
        rng = random.Random(seed)
        check_round_trip(rng.choices(rng.sample(pool, rng.randint(2, len(pool))), k=rng.randint(1, 40)))


NAMES = {"threadId": "thread", "runId": "run"}
CALL = {"toolCallId": "call"}
OWN = [
    {"type": "RUN_STARTED", **NAMES, "timestamp": 1000},
    {"type": "STATE_SNAPSHOT", "snapshot": {"city": "Oslo"}},
    {"type": "TEXT_MESSAGE_START", "messageId": "said", "role": "assistant"},
    {"type": "TEXT_MESSAGE_CONTENT", "messageId": "said", "delta": "Type password=yours."},
    {"type": "TEXT_MESSAGE_END", "messageId": "said"},
    {"type": "TOOL_CALL_START", **CALL, "toolCallName": "get", "parentMessageId": "said"},
    {"type": "TOOL_CALL_ARGS", **CALL, "delta": '{"a'},
    {"type": "TOOL_CALL_ARGS", **CALL, "delta": '": 1}'},
    {"type": "TOOL_CALL_END", **CALL},
    {"type": "TOOL_CALL_RESULT", **CALL, "messageId": "result", "content": "ok"},
    {"type": "TOOL_CALL_CHUNK", "toolCallId": "chunked", "toolCallName": "get", "delta": "{"},
    {"type": "TOOL_CALL_CHUNK", "delta": "}"},
    {"type": "STATE_DELTA", "delta": [{"op": "replace", "path": "/city", "value": "Bergen"}]},
    {"type": "RUN_FINISHED", **NAMES, "timestamp": 3000},
]


def exported(log, **options):
    return list(ag_ui.convert(read(log, family="ag_ui"), **options))


def test_ag_ui_is_passed_on_as_it_is():
    assert exported(OWN * 2) == OWN * 2


def test_the_callers_ids_come_before_the_logs():
    first, *middle, last = exported(OWN, thread_id="t", run_id="r")
    assert [(each["threadId"], each["runId"]) for each in (first, last)] == [("t", "r")] * 2
    assert middle == OWN[1:-1]


def test_ag_ui_is_masked_on_its_way():
    log = [
        OWN[0],
        {"type": "STATE_SNAPSHOT", "snapshot": {"apiKey": "SECRET"}},
        {"type": "STATE_DELTA", "delta": [{"op": "add", "path": "/user/password", "value": "SECRET"}]},
        OWN[5],
        *({"type": "TOOL_CALL_ARGS", **CALL, "delta": piece} for piece in ('{"tok', 'en": "', 'SECRET"}')),
        OWN[8],
        OWN[9] | {"content": '{"cookie": "SECRET"}', "rawEvent": {"authorization": "SECRET"}},
        OWN[10] | {"delta": '{"pass'},
        OWN[11] | {"delta": 'word": "SECRET'},
        OWN[-1],
    ]
    assert "SECRET" not in json.dumps(exported(log))
    assert exported(log, payloads=True) == log


def test_a_call_that_its_sub_agent_never_finishes_keeps_its_pieces():
    agent = {"subagentRunId": "helper"}
    start, stop = {"type": "SUBAGENT_STARTED", "name": ""}, {"type": "SUBAGENT_ERROR", "message": ""}
    log = [OWN[0], *(each | agent for each in (start, OWN[5], OWN[6], stop)), OWN[8], OWN[-1]]
    check_round_trip(list(read(log, family="ag_ui")))


def test_ag_ui_that_is_cut_at_either_end_is_opened_and_closed():
    assert [(each["type"], each.get("code")) for each in exported(OWN[:4])[-2:]] == [
        ("TEXT_MESSAGE_END", None),
        ("RUN_ERROR", "cut_off"),
    ]
    assert [each["type"] for each in exported(OWN[3:])[:3]] == [each["type"] for each in (OWN[0], *OWN[2:4])]
