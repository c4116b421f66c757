"""The layouts that the agents really write, and their SDKs' live objects."""

import datetime
import enum
import json

import pytest
from pydantic import BaseModel

from agent_events import InvalidEvent, UnknownEvent, apex, dumps, mobilerun, pandaagi
from common import NOW, examples, panda, read_all

FLAT = {"type": "shell_view", "timestamp": NOW, "id": "sh", "new": None}
VIEW = panda("shell_view", {"id": "sh", "new": None})
FOUND = [{"url": "u", "title": ""}]
FIELDS = {"success": True, "reason": "r"}
FINAL = {"type": "FinalizeEvent", **FIELDS}
RESPONSE = {"type": "FastAgentResponseEvent", "thought": ""}
LAYOUTS = [
    (pandaagi, FLAT, VIEW),
    (pandaagi, {"type": "completed_task", "timestamp": NOW}, panda("completed_task", {})),
    (pandaagi, {"type": "error", "timestamp": NOW, "error": "e"}, panda("error", {"error": "e"})),
    (
        pandaagi,
        {"type": "web_search_result", "timestamp": NOW, "results": FOUND, "page": 2},
        panda("web_search_result", FOUND) | {"page": 2},
    ),
    (
        pandaagi,
        {"event_type": "error", "timestamp": NOW, "data": {"error": None}, "n": 1},
        panda("error", {"error": None}) | {"n": 1},
    ),
    (pandaagi, {"data": {"type": "shell_view", "payload": FLAT, "timestamp": NOW, "id": None}}, VIEW),
    (pandaagi, {"data": {"payload": FLAT, "turn": 1}, "room": 2}, VIEW | {"turn": 1, "room": 2}),
    (mobilerun, {"__is_pydantic": True, "value": FIELDS, "qualified_name": "droidrun.FinalizeEvent"}, FINAL),
    (mobilerun, {"type": "FinalizeEvent", "value": FIELDS, "qualified_name": None, "types": None}, FINAL),
    (mobilerun, {"value": FIELDS, "qualified_name": "a.FinalizeEvent", "reason": 1}, FINAL | {"reason_": 1}),
    (
        mobilerun,
        {"type": "StartEvent", "value": {}, "qualified_name": "a.StartEvent"},
        {"type": "StartEvent"},
    ),
    (mobilerun, RESPONSE | {"tool_call_status": {}}, RESPONSE),
    *(
        (apex, each["record"], {"type": "trace-record", "record": each["record"]})
        for each in examples("apex", "trace-record")
    ),
]


@pytest.mark.parametrize(("family", "native", "canonical"), LAYOUTS)
def test_a_native_layout_becomes_canonical(family, native, canonical):
    text = json.dumps(native)
    for source in (native, text, canonical, family.parse(canonical)):
        assert family.from_native(source).to_dict() == canonical
    assert json.dumps(native) == text
    assert read_all([native, text.encode()]) == ([canonical] * 2, [])


def test_an_event_with_data_is_never_flat():
    with pytest.raises(InvalidEvent, match="/data/query: missing"):
        pandaagi.from_native(panda("web_search", {}) | {"query": "q"})


def test_an_unknown_type_in_a_native_layout_is_kept():
    new = {"event_type": "dream", "data": 1}
    wrapped = {"type": "DreamEvent", "value": {"type": "lucid"}, "qualified_name": "a.DreamEvent"}
    kept = [{"type": "dream", "data": 1}, {"type": "DreamEvent", "type_": "lucid"}, {"type": "step"}]
    assert read_all([new, wrapped, {"type": "step"}]) == (kept, [])
    assert isinstance(pandaagi.from_native(new, allow_unknown=True), UnknownEvent)


def test_the_cloud_layout_is_named():
    cloud = {"trajectory": [{"event": "FinalizeEvent", "data": FIELDS}]}
    with pytest.raises(InvalidEvent, match="cloud API"):
        mobilerun.from_native(cloud)
    assert [error.problems[0].code for error in read_all([cloud, *cloud["trajectory"]])[1]] == [
        "unsupported_layout"
    ] * 2


class Event(BaseModel):
    """Shaped like the workflow library's base class."""

    def to_dict(self):
        return {}


def live(name, **fields):
    namespace = {"__annotations__": dict.fromkeys(fields, object), "__module__": __name__}
    return type(name, (Event,), namespace)(**fields)


def test_live_mobilerun_objects():
    class Alarm(BaseModel):
        at: datetime.time
        days: tuple[int, ...]

    status = enum.Enum("Status", {"VALID": "valid"})
    objects = [
        live("ScreenshotEvent", screenshot=b"\xfb\xff"),
        live("ResultEvent", **FIELDS, steps=1, structured_output=Alarm(at="06:30", days=(1,))),
        live("FastAgentResponseEvent", thought="", tool_call_status=status.VALID),
        live("WorkflowFailedEvent", step_name="s", exception=KeyError("k")),
    ]
    shot, result, response, failure = events = [mobilerun.from_native(each) for each in objects]
    assert shot.screenshot == "+/8="
    assert result.structured_output == {"at": "06:30:00", "days": [1]}
    assert response.tool_call_status == "valid"
    assert failure.exception.exception_type == "builtins.KeyError"
    assert read_all(objects) == ([event.to_dict() for event in events], [])


def test_live_pandaagi_objects():
    class ShellViewEvent(BaseModel):
        type: str = "shell_view"
        timestamp: str = NOW

        def to_dict(self):
            return FLAT

    assert read_all([ShellViewEvent()]) == ([VIEW], [])
    data = {"tool_name": "t", "input_params": {}, "output_params": {1: (datetime.date(2026, 1, 2),)}}
    event = pandaagi.from_native({"event_type": "tool_end", "timestamp": NOW, "data": data})
    assert event.data.output_params == {"1": ["2026-01-02"]}


@pytest.mark.parametrize("family", [apex, mobilerun, pandaagi])
@pytest.mark.parametrize(
    "junk", [None, 1, object(), [], {"type": []}, {"data": {"payload": {"type": []}}}], ids=type
)
def test_junk_is_an_invalid_event(family, junk):
    with pytest.raises(InvalidEvent):
        family.from_native(junk)
    assert len(read_all([junk])[1]) == 1


def call(name, arguments, output):
    data = {"tool_name": name, "input_params": arguments}
    return [pandaagi.ToolStartEvent(data=data), pandaagi.ToolEndEvent(data=data | {"output_params": output})]


PAGE = {"url": "u", "content": "", "status_code": 200}


@pytest.mark.parametrize(
    ("name", "arguments", "output", "types"),
    [
        (
            "web_search",
            {"query": "q", "max_results": "3"},
            {"results": FOUND},
            "web_search web_search_result",
        ),
        ("web_visit_page", {"url": "u"}, PAGE, "web_navigation web_navigation_result"),
        ("file_read", {"file": "f", "start_line": "2"}, {}, "file_read tool_end"),
        ("file_write", {"file": "f", "content": "", "append": "false"}, {}, "file_write tool_end"),
        ("file_replace", {"file": "f", "find_str": "a", "replace_str": ""}, {}, "file_replace tool_end"),
        ("file_find_in_content", {"file": "f", "regex": "."}, {}, "file_find tool_end"),
        ("file_search_by_name", {"path": ".", "glob_pattern": "*"}, {}, "file_find tool_end"),
        ("explore_directory", {"path": "."}, {}, "file_explore tool_end"),
        ("shell_exec_command", {"id": "1", "exec_dir": ".", "command": "ls"}, {}, "shell_exec tool_end"),
        ("shell_view_output", {"id": "1", "wait_seconds": "0.5"}, {}, "shell_view tool_end"),
        ("shell_write_to_process", {"id": "1", "input": "y"}, {}, "shell_write tool_end"),
        ("user_send_message", {"text": "hi"}, "sent", "user_notification tool_end"),
        ("completed_task", {"success": "true"}, {}, "tool_start completed_task"),
        ("generate_image", {"prompt": "p"}, {"saved_files": ["a.png"]}, "tool_start image_generation"),
        ("planning", {}, "noted", "tool_start tool_end"),
        ("web_search", {}, "no results", "tool_start tool_end"),
    ],
)
def test_a_tool_event_as_the_documented_one(name, arguments, output, types):
    for event, tag in zip(call(name, arguments, output), types.split(), strict=True):
        documented = pandaagi.as_documented(event)
        assert (documented.type, documented.timestamp) == (tag, event.timestamp)
        assert (documented is event) == (tag == event.type)
        assert pandaagi.is_valid(dumps(documented))
        assert pandaagi.as_documented(documented) is documented


def test_documented_payloads():
    message, _ = call("user_send_message", {"text": "hi", "attachments": "a.md, b.png"}, "")
    assert pandaagi.as_documented(message).data.attachments == ["a.md", "b.png"]
    replace, _ = call("file_replace", {"file": "f", "find_str": "a", "replace_str": "b"}, {})
    assert pandaagi.as_documented(replace).data.to_dict() == {"file": "f", "old_str": "a", "new_str": "b"}
    _, image = call("generate_image", {"prompt": "p"}, {"saved_files": ["a.png"]})
    assert pandaagi.as_documented(image).data.to_dict() == {"prompt": "p", "saved_files": ["a.png"]}


@pytest.mark.parametrize(
    "value",
    [
        {"type": "FastAgentOutputEvent", "output": "", "qualified_name": "q", "value": {"a": 1}},
        {"type": "new", "qualified_name": "package.function", "value": {"a": 1}},
        {"type": "task", "agentId": "a"},
    ],
)
def test_an_event_that_only_resembles_a_native_layout_is_kept_whole(value):
    assert read_all([value]) == ([value], [])


def test_a_native_layout_cannot_smuggle_another_familys_type():
    assert read_all([{"event_type": "text-delta", "text": 5}])[0] == []


def test_what_a_tool_returned_is_never_consumed():
    rows = iter([1])
    for output in (rows, {(1, 2): 3}):
        data = {"tool_name": "t", "input_params": {}, "output_params": output}
        with pytest.raises(InvalidEvent):
            pandaagi.from_native({"event_type": "tool_end", "timestamp": NOW, "data": data})
    assert list(rows) == [1]
