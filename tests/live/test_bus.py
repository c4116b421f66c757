"""`AgentEventBus`."""

import json
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import pytest

from agent_events import AgentEventBus, apex, pandaagi, parse, read
from agent_events.runtime.envelope import Envelope
from common import ROOT, delta, jsonl, panda, run

SCENARIOS = json.loads((ROOT / "tests/bus-scenarios.json").read_bytes())["scenarios"]
TEXT = parse(delta())


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario["name"])
def test_the_scenarios_that_typescript_also_passes(scenario, caplog):
    buses, calls, received = defaultdict(AgentEventBus), [], {}
    scripts = dict(scenario.get("listeners", {}))

    @cache
    def listener(name):
        def listen(event):
            calls.append(name)
            received[name] = event
            for step in scripts.pop(name, ()):
                perform(step)

        return listen

    def failures():
        return [record.exc_info[0] for record in caplog.records if record.exc_info]

    def perform(step):
        bus = buses[step.get("bus", "main")]
        match step["do"]:
            case "throw":
                raise RuntimeError
            case "remove_all":
                bus.remove_all_listeners(step.get("type"))
            case "attach":
                bus.attach_child(buses[step["child"]], step["id"])
            case "emit":
                emit(bus, step)
            case method:
                assert getattr(bus, method)(step["type"], listener(step["listener"])) is bus

    def emit(bus, step):
        event, earlier_calls, earlier_failures = apex.parse(step["event"]), len(calls), len(failures())
        actual = {
            "returns": bus.emit(event),
            "event": event.to_dict(),
            "calls": calls[earlier_calls:],
            "received": {name: received[name].to_dict() for name in step.get("received", ())},
            "failures": len(failures()) - earlier_failures,
        }
        assert actual == actual | {"failures": 0} | {key: step[key] for key in actual if key in step}

    for step in scenario["steps"]:
        perform(step)
    assert set(failures()) <= {RuntimeError}  # an assertion inside a listener is only logged


def test_topics_of_every_kind_keep_one_order():
    bus, heard = AgentEventBus(), []
    topics = ["*", apex.ErrorEvent, "error", pandaagi.BaseStreamEvent]
    for number, topic in enumerate(topics):
        bus.on(topic, lambda _, number=number: heard.append(number))
    for value in ({"type": "error", "error": 1}, panda("error", {"error": ""}), {"type": "new"}):
        bus.emit(parse(value, allow_unknown=True))
    assert heard == [0, 1, 2, 0, 2, 3, 0]


def test_a_class_and_its_name_are_one_topic():
    assert not AgentEventBus().on(apex.TextDeltaEvent, print).off("text-delta", print).emit(TEXT)
    assert not AgentEventBus().on("text-delta", print).remove_all_listeners(apex.TextDeltaEvent).emit(TEXT)


def test_mistakes_are_refused():
    async def listener(event): ...

    bus, child = AgentEventBus(), AgentEventBus()
    with pytest.raises(ValueError, match='did you mean "text-delta"'):
        bus.on("text_delta", print)
    with pytest.raises(TypeError, match="never awaits"):
        bus.on("*", listener)
    with pytest.raises(TypeError, match="parse it first"):
        bus.emit(delta())
    with pytest.raises(ValueError, match="itself"):
        child.attach_child(bus.attach_child(child, "c"), "loop")


def test_an_unheard_error_is_logged_without_its_body(caplog):
    error = apex.ErrorEvent(error={"message": "quota\x1b", "prompt": "secret"})
    parent, child = AgentEventBus(), AgentEventBus()
    assert not parent.attach_child(child, "c").emit(error)
    assert caplog.messages == ["Nobody listens to an error event: quota\\u001b"]
    parent.on("error", lambda _: None)
    assert child.emit(error)
    assert len(caplog.messages) == 1


def test_other_families_and_unknown_events_are_forwarded():
    parent, child, heard = AgentEventBus(), AgentEventBus(), []
    parent.attach_child(child, "c").on("*", lambda event: heard.append(event.to_dict()))
    child.emit(parse({"type": "StartEvent"}))
    child.emit(apex.parse({"type": "new"}, allow_unknown=True))
    assert heard == [{"type": "StartEvent"}, {"type": "new", "subagentId": "c", "sessionId": "c"}]


def test_several_threads():
    bus, always, once = AgentEventBus(), [], []
    bus.on("*", always.append)

    def work(_):
        for _ in range(300):
            bus.once("text-delta", once.append).on("error", print).emit(TEXT)
            bus.off("error", print)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(work, range(4)))
    finally:
        sys.setswitchinterval(interval)
    assert (len(always), len(once)) == (1200, 1200)


def test_a_forwarded_event_keeps_its_envelope():
    parent, child, heard = AgentEventBus(), AgentEventBus(), []
    parent.attach_child(child, "c").on("*", heard.append)
    child.emit(TEXT.within(envelope := Envelope(run="r")))
    assert (heard[0].subagent_id, heard[0].envelope) == ("c", envelope)


OWN_PROGRAM = """
import asyncio, door
from agent_events import AgentEventBus, follow
from agent_events.handlers import CloudEventsHandler, LogsHandler

bus, child, heard = AgentEventBus(), AgentEventBus(), []
bus.attach_child(child, "c").on("opened", lambda event: heard.append(event.by))
bus.on(door.Shut, lambda event: heard.append(event.type)).on("shut", print).off(door.Shut, print)

async def main():
    await follow("door.jsonl", [child.emit, CloudEventsHandler("timed.jsonl"), LogsHandler()], family=door)
    await follow("timed.jsonl", bus.emit, family=door)

asyncio.run(main())
assert heard == ["ana", "shut"] * 2, heard
"""


def test_a_users_own_family_by_class_and_by_name(tmp_path):
    def schema(kind):
        properties = {"kind": {"const": kind}, "by": {"type": "string"}}
        return {"title": kind.title(), "required": ["kind"], "properties": properties}

    (tmp_path / "door.json").write_text(json.dumps({"oneOf": [schema("opened"), schema("shut")]}))
    (log := tmp_path / "door.jsonl").write_bytes(jsonl({"kind": "opened", "by": "ana"}, {"kind": "shut"}))
    assert run("codegen", "door.json", "--out", "door", cwd=tmp_path)[0] == 0
    done = subprocess.run([sys.executable, "-c", OWN_PROGRAM], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr, "kind=" in done.stdout) == (0, "", False)

    heard = []  # with no generated code, its events share one class
    bus = AgentEventBus(tmp_path / "door.json").on("shut", heard.append)
    assert [bus.emit(event) for event in read(log, family=tmp_path / "door.json")] == [False, True]
