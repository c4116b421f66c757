"""Guards narrow, and constructors and listeners are checked, under strict mypy and pyright."""

import json
import re
import subprocess
import sys

import pytest

PROGRAM = """
from typing import assert_type

from agent_events import AgentEventBus, Event, UnknownEvent, apex, follow, mobilerun, pandaagi, read

event = apex.parse(b"")
if apex.is_tool_result_event(event):
    assert_type(event, apex.ToolResultEvent)
    assert_type(event.subagent_id, str | None)
    print(event.text)  # wrong
if event.type == "text-delta":
    assert_type(event.text, str)
for each in read("log"):
    if mobilerun.is_result_event(each):
        assert_type(each.steps, int)
maybe = pandaagi.parse(b"", allow_unknown=True)
if not isinstance(maybe, UnknownEvent):
    assert_type(maybe.timestamp, str)
events: list[pandaagi.StreamEvent] = [pandaagi.UserNotificationEvent(data={"text": "hi"})]
shot: Event = mobilerun.ScreenshotEvent(screenshot=b"png")
apex.ToolCallStartEvent(tool_call_id="1", tool_name="ls")
apex.TextDeltaEvent(text="a", subagentid="w")  # wrong
apex.TextDeltaEvent(text=1)  # wrong
AgentEventBus().on(apex.TextDeltaEvent, lambda delta: print(delta.text))
AgentEventBus().on(apex.ErrorEvent, lambda error: print(error.text))  # wrong
AgentEventBus().on("text-delta", lambda delta: print(delta.text))
pandaagi.adapt([print])

async def result() -> bool | None:
    return (await follow("log")).success
"""
WRONG = {number for number, line in enumerate(PROGRAM.splitlines(), 1) if line.endswith("# wrong")}


def check(folder, *command):
    (folder / "program.py").write_text(PROGRAM)
    arguments = [sys.executable, "-m", *command, "program.py"]
    out = subprocess.run(arguments, cwd=folder, capture_output=True, text=True).stdout
    assert {int(line) for line in re.findall(r"program\.py:(\d+)\S* (?:- )?error", out)} == WRONG, out


def test_mypy(tmp_path):
    check(tmp_path, "mypy", "--strict")


@pytest.mark.clients  # pyright runs on Node
def test_pyright(tmp_path):
    (tmp_path / "pyrightconfig.json").write_text(json.dumps({"typeCheckingMode": "strict"}))
    check(tmp_path, "pyright", "--pythonpath", sys.executable)
