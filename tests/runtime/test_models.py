"""Building events, reading them and writing them."""

import json
import math
import subprocess
import sys

import pytest
from pydantic import TypeAdapter, ValidationError

from agent_events import (
    InvalidEvent,
    UnknownEvent,
    UnknownEventType,
    apex,
    dumps,
    mobilerun,
    pandaagi,
    parse,
    schema,
)
from common import NOW, delta, panda


def test_a_constructor_takes_python_names_and_fills_the_type():
    event = apex.ToolCallStartEvent(tool_call_id="1", tool_name="ls", subagent_id=None)
    assert json.loads(dumps(event)) == {"type": "tool-call-start", "toolCallId": "1", "toolName": "ls"}
    assert event.model_dump_json() == dumps(event)
    assert event.model_dump() == event.to_dict()
    assert (event.subagent_id or "root") == "root"


def test_a_constructor_refuses_a_misspelt_argument_and_a_wrong_value():
    with pytest.raises(TypeError, match='did you mean "subagent_id"'):
        apex.TextDeltaEvent(text="a", subagentid="w")
    with pytest.raises(ValidationError):
        apex.TextDeltaEvent(text=1)


def test_an_absent_field_reads_as_its_default_and_stays_absent():
    value = {"type": "FastAgentEndEvent", "success": True, "reason": ""}
    assert mobilerun.parse(value).tool_call_count == 0
    assert json.loads(dumps(mobilerun.parse(value))) == value


def test_the_ways_of_pandaagis_page():
    event = pandaagi.UserNotificationEvent(data={"text": "hi", "attachments": ["a.md"]})
    assert pandaagi.is_valid(dumps(event))
    assert isinstance(event, pandaagi.BaseStreamEvent)
    assert event.type == pandaagi.EventType.USER_NOTIFICATION
    assert event.type.startswith("user_")
    assert (event.data["text"], event.data.get("attachments", []), event.data.get("x", 1)) == (
        "hi",
        ["a.md"],
        1,
    )
    connected = parse(
        panda("agent_connection_success", {"file_system": {"directory": "/w", "structure": {}}})
    )
    assert connected.data.get("file_system", {}).get("directory", "unknown") == "/w"
    assert connected.data.get("directory", "absent") == "absent"
    with pytest.raises(KeyError):
        connected.data["directory"]


def test_a_screenshot_takes_and_gives_bytes():
    event = mobilerun.ScreenshotEvent(screenshot=b"\xfb\xff")
    assert (event.screenshot, bytes(event.screenshot)) == ("+/8=", b"\xfb\xff")
    assert bytes(parse(dumps(event)).screenshot) == b"\xfb\xff"


def test_events_work_in_match():
    match parse(delta("hi")):
        case apex.ReasoningDeltaEvent():
            text = None
        case apex.TextDeltaEvent(text=text):
            pass
    assert text == "hi"


def test_an_event_is_frozen_and_shares_nothing_with_its_source():
    source = {"type": "error", "error": [1]}
    event = apex.parse(source)
    source["error"].append(2)
    assert event.error == [1]
    with pytest.raises(ValidationError):
        event.error = 2


@pytest.mark.parametrize("addition", [math.nan, {1}, {1: 2}, b"x", (1,)], ids=repr)
def test_dumps_raises_rather_than_alter_a_value(addition):
    event = apex.parse({"type": "error", "error": []})
    event.error.append(addition)
    with pytest.raises(InvalidEvent):
        dumps(event)


@pytest.mark.parametrize(
    "update", [{"text": 1}, {"text": None}, {"text": b"aGk="}, {"type": "error"}, {"type": "x"}]
)
def test_dumps_raises_rather_than_write_an_invalid_event(update):
    with pytest.raises(InvalidEvent):
        dumps(apex.parse(delta()).model_copy(update=update))


def test_a_valid_copy_is_written():
    copy = apex.parse(delta()).model_copy(update={"subagent_id": "w"})
    assert json.loads(dumps(copy)) == delta(subagentId="w")


def test_an_unknown_type_is_refused_or_kept_whole():
    value = {"type": "text_delta", "family": 1, "nested": {"a": None}}
    with pytest.raises(UnknownEventType, match='did you mean "text-delta"'):
        apex.parse(value)
    assert not apex.is_valid(value)
    event = apex.parse(value, allow_unknown=True)
    assert (type(event), event.type, event.family) == (UnknownEvent, "text_delta", "apex")
    assert json.loads(dumps(event)) == value
    with pytest.raises(InvalidEvent):
        apex.parse(delta(1), allow_unknown=True)


def test_a_shared_type_goes_to_the_family_that_it_looks_like():
    assert parse({"type": "error", "error": "x"}).family == "apex"
    assert parse(panda("error", {"error": "x"})).family == "pandaagi"
    with pytest.raises(InvalidEvent, match="/data/error"):
        parse(panda("error", {"error": 1}))


@pytest.mark.parametrize(
    ("value", "problems"),
    [
        ([], [("", "wrong_type")]),
        ({}, [("/type", "missing")]),
        ({"type": ["x"]}, [("/type", "wrong_type")]),
        (
            {"type": "tool-call-start", "toolName": 1},
            [("/toolCallId", "missing"), ("/toolName", "wrong_type")],
        ),
        ({"type": "subagent-complete", "subagentId": "", "status": "done"}, [("/status", "unknown_value")]),
        (
            {"type": "app-analysis-progress", "totalApps": -1, "completedApps": 0},
            [("/totalApps", "out_of_range")],
        ),
        ({"type": "trace-record", "record": {"type": "x"}}, [("/record/type", "unknown_value")]),
        (panda("completed_task", {}) | {"timestamp": "noon"}, [("/timestamp", "bad_format")]),
        (panda("file_replace", {"file": "f", "old_str": "a"}), [("/data/new_str", "missing")]),
        (panda("web_search_result", [{"url": "", "title": ""}, {"url": ""}]), [("/data/1/title", "missing")]),
        (panda("web_search", {"query": "", "max_results": "many"}), [("/data/max_results", "bad_format")]),
    ],
)
def test_an_error_names_the_place_in_the_closest_variant(value, problems):
    with pytest.raises(InvalidEvent) as caught:
        parse(value)
    assert [(each.pointer, each.code) for each in caught.value.problems] == problems
    assert caught.value.raw is value


def test_an_error_is_small_and_safe_to_send():
    with pytest.raises(InvalidEvent) as caught:
        parse({"type": "ScreenshotEvent", "screenshot": "\ud83d\x1b" + "A" * 100_000})
    for text in (str(caught.value), json.dumps(caught.value.to_dict(), ensure_ascii=False)):
        assert len(text.encode()) < 400
        assert text.isprintable()


def test_the_union_works_in_a_plain_adapter():
    adapter = TypeAdapter(pandaagi.StreamEvent)
    text = json.dumps(panda("web_search", {"query": "q"}))
    assert json.loads(adapter.dump_json(adapter.validate_json(text))) == json.loads(text)
    assert adapter.json_schema()["discriminator"]["propertyName"] == "type"
    with pytest.raises(ValidationError):
        adapter.validate_json(text.replace(NOW, "noon"))


def test_schema_gives_a_copy():
    schema("apex").clear()
    assert "TextDeltaEvent" in schema("apex")["definitions"]
    with pytest.raises(ValueError, match="choose from"):
        schema("../apex")


@pytest.mark.parametrize("family", ["apex", "pandaagi"])
def test_validating_one_family_imports_nothing_else(family):
    code = f"import sys; from agent_events import {family}; {family}.is_valid(b'{{}}'); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    ours = {name.split(".")[1] for name in loaded if name.startswith("agent_events.")}
    assert ours == {"runtime", "catalog", family}
    assert not {"click", "rich", "jsonschema", "asyncio"} & set(loaded)


def test_a_payload_reads_as_a_dict():
    data = parse(panda("file_read", {"file": "f", "end_line": None, "new": 1})).data
    assert dict(data) == dict(data.items()) == {key: data[key] for key in data} == data.to_dict()
    assert (len(data), "end_line" in data, "start_line" in data, list(data.values())) == (
        3,
        True,
        False,
        ["f", None, 1],
    )


def test_pydantics_own_options_leave_an_absent_field_absent():
    event = apex.ToolResultEvent(tool_call_id="1", tool_name="t")
    assert json.loads(event.model_dump_json(indent=2)) == event.to_dict()


def test_a_flood_of_bad_items_gives_a_bounded_error():
    good = {"url": "", "title": ""}
    assert len(parse(panda("web_search_result", [good] * 2500)).data) == 2500
    with pytest.raises(InvalidEvent) as caught:
        parse(panda("web_search_result", [good] * 1500 + [{}] * 100_000))
    assert (len(caught.value.problems), caught.value.problems[0].pointer) == (1000, "/data/1500/url")


def test_dumps_refuses_what_its_escapes_take_past_the_size_limit():
    with pytest.raises(InvalidEvent, match="64 MiB"):
        dumps(apex.TextDeltaEvent(text="x" * (63 << 20) + "\x7f" * 300_000))
