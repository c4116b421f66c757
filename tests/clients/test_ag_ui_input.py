"""The protocol's own packages judge the `ag_ui` family: @ag-ui/core its verdicts, @ag-ui/client its order."""

import json
import random
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings

from agent_events import ag_ui
from agent_events.testing import event_dicts, mutations
from clients.toolchains import run
from families.ag_ui_streams import EXAMPLES, first_breach, random_streams

EDGES = [
    2**53 - 1,
    2**53,
    -(2**53) + 1,
    -(2**53),
    "/",
    "a",
    "/~",
    "/~2",
    "/a~0~1/",
    "/\n",
    "\n",
    "user",
    "tool",
]


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    folder = shutil.copytree(
        Path(__file__).parent / "ag-ui-input", tmp_path_factory.mktemp("judge") / "project"
    )
    run("npm", "install", "--no-audit", "--no-fund", cwd=folder)
    return lambda script, given: json.loads(run("node", script, cwd=folder, input=json.dumps(given)).stdout)


def changed(value, change):
    """Copies of `value`, each with one of the changes that `change` gives for one of its parts."""
    yield from change(value)
    if isinstance(value, dict):
        yield from (value | {key: new} for key in value for new in changed(value[key], change))
    elif isinstance(value, list):
        yield from (
            [*value[:at], new, *value[at + 1 :]]
            for at, old in enumerate(value)
            for new in changed(old, change)
        )


def test_the_verdicts_are_those_of_the_protocol(judge):
    protocol = judge("verdicts.mjs", [])
    assert sorted(protocol["types"]) == sorted({example["type"] for example in EXAMPLES})
    generated = []

    @settings(
        max_examples=300, derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck
    )
    @given(event_dicts("ag_ui"))
    def collect(event):
        generated.append(event)

    def with_key_or_edge(part):
        # A key that we failed to declare would take any value.
        return [{key: None} | part for key in protocol["keys"]] if isinstance(part, dict) else EDGES

    collect()
    events = EXAMPLES + generated
    events += [mutant for event in events for mutant in mutations(event)]
    events += [mutant for event in EXAMPLES for mutant in changed(event, with_key_or_edge)]
    theirs = judge("verdicts.mjs", events)["verdicts"]
    differing = [
        each
        for each, verdict in zip(events, theirs, strict=True)
        if ag_ui.is_valid(json.dumps(each)) != verdict
    ]
    assert differing[:5] == []
    assert min(theirs.count(True), theirs.count(False)) > 5000


ACTIVITY = {"messageId": "m", "activityType": "plan"}
# Too rare to come about by chance. Each is a list of a type, a sub-agent and other keys.
RARE = [
    [
        ("ACTIVITY_SNAPSHOT", "a", ACTIVITY | {"content": {}}),
        ("ACTIVITY_SNAPSHOT", "b", ACTIVITY | {"content": {}, "replace": False}),
        ("ACTIVITY_DELTA", "b", ACTIVITY | {"patch": []}),
    ],
    [
        ("TEXT_MESSAGE_CHUNK", "a", {"messageId": "m"}),
        ("TEXT_MESSAGE_CHUNK", "b", {"messageId": "n"}),
        ("TEXT_MESSAGE_CHUNK", None, {"delta": "whose?"}),
    ],
    [
        ("TOOL_CALL_START", "a", {"toolCallId": "c", "toolCallName": "look"}),
        ("REASONING_ENCRYPTED_VALUE", "b", {"subtype": "tool-call", "entityId": "c", "encryptedValue": ""}),
    ],
]


def test_the_first_breach_is_where_the_client_stops(judge):
    rng = random.Random(1)
    streams = [stream for _ in range(400) for stream in random_streams(rng)]
    for rare in RARE:
        events = [
            {"type": type, **keys} | ({"subagentRunId": agent} if agent else {}) for type, agent, keys in rare
        ]
        streams.append([ag_ui.RunStartedEvent(thread_id="t", run_id="r"), *map(ag_ui.parse, events)])
    wire = [[event.to_dict() for event in stream] for stream in streams]
    theirs = judge("order.mjs", wire)
    ours = map(first_breach, streams)
    assert [(a, b, stream) for a, b, stream in zip(ours, theirs, wire, strict=True) if a != b][:1] == []
    assert theirs.count(None) == 400 < len(theirs) / 4
