"""PandaAGI's events as activities: those of its page, those of 0.6, or the mix that `adapt` gives."""

from collections import deque
from collections.abc import Iterator
from typing import Any

from ..runs import activities as do
from . import generated as panda
from .documented import TOOLS, Documented, as_documented

_RESULT_OF = {tool.on_end: tool.on_start or tool.on_end for tool in TOOLS.values() if tool.on_end}
_OPEN_CALLS = 64  # most documented calls never get a result


class Mapper:
    def __init__(self) -> None:
        self._running = False
        self._calls = 0
        # There are no call ids, so a result is matched by its tool and its arguments.
        self._open: deque[do.ToolCall] = deque(maxlen=_OPEN_CALLS)

    def __call__(self, event: panda.StreamEvent) -> Iterator[do.Activity]:
        if not self._running:
            self._running = True
            yield do.Start()
        for activity in self._activities(event):
            if isinstance(activity, do.End):
                self._running = False
                self._open.clear()
            yield activity

    def _activities(self, event: panda.StreamEvent) -> Iterator[do.Activity]:
        match event:
            case panda.ToolStartEvent(data=data):
                yield self._call(data.tool_name, data.input_params)
                if panda.is_user_notification_event(message := as_documented(event)):
                    yield do.Text(message.data.text, whole=True)
            case panda.ToolEndEvent(data=data):
                yield from self._result(data.tool_name, data.input_params, data.output_params)
                if data.tool_name == "completed_task":
                    yield _completed(data.input_params.get("success"))
            case panda.ErrorEvent(data=data) if data.tool_name is not None:
                yield from self._result(data.tool_name, data.input_params or {}, data.error, failed=True)
            case panda.ErrorEvent() | panda.AgentConnectionErrorEvent():
                yield do.End(False, do.message_of(event.data.error))
            case panda.CompletedTaskEvent():
                if self._open and self._open[-1].name == event.type:
                    yield from self._result(event.type, {}, {})
                yield _completed(event.data.success)
            case panda.UserNotificationEvent():
                yield do.Text(event.data.text, whole=True)
            case panda.UserQuestionEvent(data=data):
                yield do.Text(data.question or data.text or "", whole=True)
                yield do.End(True, "asked the user a question")
            case panda.UseSkillEvent(data=data) if data.result is None:
                yield self._call(data.skill_name, data.parameters)
            case panda.UseSkillEvent(data=data):
                failed = (data.result or {}).get("success") is False
                yield from self._result(data.skill_name, data.parameters, data.result, failed)
            case panda.AgentConnectionSuccessEvent():
                yield do.Other("connected")
            case _ if event.type in _RESULT_OF:
                result = event.to_dict()["data"]
                failed = isinstance(result, dict) and result.get("success") is False
                echoed = {"url": result["url"]} if panda.is_web_navigation_result_event(event) else {}
                if failed:  # a page that failed to load says why in its content
                    result = result.get("content") or result
                yield from self._result(_RESULT_OF[event.type], echoed, result, failed)
            case _:
                yield self._call(event.type, event.to_dict()["data"])

    def _call(self, name: str, arguments: Any) -> do.ToolCall:
        self._calls += 1
        self._open.append(do.ToolCall(f"call-{self._calls}", name, arguments))
        return self._open[-1]

    def _result(
        self, name: str, arguments: dict[str, Any], result: Any, failed: bool = False
    ) -> Iterator[do.Activity]:
        calls = [call for call in self._open if _documented(call.name) == _documented(name)]
        if not calls:
            calls = [self._call(name, arguments)]
            yield calls[0]
        call = max(calls, key=lambda call: _likeness(call.arguments, arguments))
        if not (_likeness(call.arguments, arguments) > 0 or call.arguments == arguments):
            call = calls[-1]  # the SDK runs one at a time, so an earlier one has failed in silence
        self._open.remove(call)
        yield do.ToolResult(call.id, call.name, result, failed)


def _likeness(started: dict[str, Any], ended: dict[str, Any]) -> int:
    # Not equality: the SDK adds its defaults to the arguments between a call's start and its end.
    return sum(1 if key in ended and ended[key] == value else -1 for key, value in started.items())


def _documented(name: str) -> str:
    tool = TOOLS.get(name, Documented())
    return tool.on_start or tool.on_end or name


def _completed(flag: object) -> do.End:
    return do.End(False, "the task was not completed") if str(flag).lower() == "false" else do.End(True)
