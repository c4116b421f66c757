"""PandaAGI's events as activities: those of its page, those of 0.6, or the mix that `adapt` gives."""

import re
from bisect import bisect_right
from collections import deque
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from .. import activities as do
from . import generated as panda
from .documented import TOOLS, as_documented

_RESULT_OF = {tool.on_end: tool.on_start or tool.on_end for tool in TOOLS.values() if tool.on_end}
_DOCUMENTED = {name: tool.on_start or tool.on_end for name, tool in TOOLS.items()}
_OPEN_CALLS = 64  # most documented calls never get a result
_OFFSET = re.compile(r"(Z|[+-]\d\d:\d\d)$")
_CLOCK_SLIP = timedelta(seconds=1)  # a clock that is set back a little is not in another zone
_ZONES = sorted(
    timedelta(hours=hours)
    for hours in (*range(-12, 15), -9.5, -3.5, -2.5, 3.5, 4.5, 5.5, 5.75, 6.5, 8.75, 9.5, 10.5, 12.75, 13.75)
)


class Mapper:
    def __init__(self) -> None:
        self._running = False
        self._calls = 0
        # There are no call ids, so a result is matched by its tool and its arguments.
        self._open: deque[do.ToolCall] = deque(maxlen=_OPEN_CALLS)
        self._utc_start: datetime | None = None  # of the latest 0.6 call
        self._zone = _ZONES[-1]  # the most that the agent's clock can be ahead of UTC

    def __call__(self, event: panda.StreamEvent) -> Iterator[do.Activity]:
        activities = list(self._activities(event))
        is_result = do.ToolResult in map(type, activities)
        time = self._time(event, is_result)
        # 0.6 also ends a run, with no event, when a turn has no call.
        if is_result and _is_of_06(event) and not self._open and type(activities[-1]) is not do.End:
            activities.append(do.MayEnd(do.Outcome.UNKNOWN))
        if not self._running and activities != [do.Other()]:
            self._running = True
            yield do.Start(time=time)
        for activity in activities:
            activity.time = time
            if type(activity) is do.End:
                self._running = False
                self._open.clear()
            yield activity

    def _time(self, event: panda.StreamEvent, is_result: bool) -> datetime | None:
        """0.6 stamps a call's start in UTC, and its end by the local clock, sometimes with a false Z."""
        stamp = vars(event).get("timestamp", "")
        time = do.time_of(stamp)
        if not is_result:
            self._utc_start = time if stamp.endswith("Z") else None
        elif time and self._utc_start and (_is_of_06(event) or not _OFFSET.search(stamp)):
            elapsed = time - self._utc_start
            zone = _ZONES[max(bisect_right(_ZONES, elapsed + _CLOCK_SLIP) - 1, 0)]
            if event.type != "error":  # some errors are in UTC
                zone = self._zone = min(zone, self._zone)
            return self._utc_start + (elapsed - zone)
        return time

    def _activities(self, event: panda.StreamEvent) -> Iterator[do.Activity]:
        # On the tag, since a class pattern costs a Python call for each model that it is not.
        match event.type:
            case "tool_start":
                yield self._call(event.data.tool_name, event.data.input_params)
                is_message = _documented(event.data.tool_name) == "user_notification"
                if is_message and panda.is_user_notification_event(message := as_documented(event)):
                    yield do.Text(message.data.text, whole=True)
            case "tool_end":
                name, arguments = event.data.tool_name, event.data.input_params
                yield from self._result(name, arguments, output := event.data.output_params, _failed(output))
                if name == "completed_task":
                    yield _completed(arguments.get("success"))
            case "error" if event.data.tool_name is not None:
                error = event.data
                yield from self._result(event.data.tool_name, error.input_params or {}, error.error, True)
            case "error" | "AGENT_CONNECTION_ERROR":
                yield do.End(do.Outcome.FAILED, do.message_of(event.data.error))
            case "completed_task":
                if self._open and self._open[-1].name == event.type:
                    yield from self._result(event.type, {}, {})
                yield _completed(event.data.success)
            case "user_notification":
                yield do.Text(event.data.text, whole=True)
            case "user_question":
                yield do.Text(event.data.question or event.data.text or "", whole=True)
                yield do.End(do.Outcome.SUCCEEDED, "asked the user a question")
            case "use_skill" if event.data.result is None:
                yield self._call(event.data.skill_name, event.data.parameters)
            case "use_skill":
                skill = event.data
                yield from self._result(
                    skill.skill_name, skill.parameters, skill.result, _failed(skill.result)
                )
            case "agent_connection_success":
                yield do.Other("connected")
            case tag if tag in _RESULT_OF:
                result = event.to_dict()["data"]
                echoed = {"url": result["url"]} if tag == "web_navigation_result" else {}
                if isinstance(kept := event.model_extra.get("input_params"), dict):  # by `adapt`
                    echoed = kept
                yield from self._result(_RESULT_OF[tag], echoed, result, _failed(result))
            case tag if tag in _DOCUMENTED.values():
                yield self._call(tag, event.to_dict()["data"])
            case _:
                yield do.Other()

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
        call = calls[-1]  # if none is alike: the SDK runs one at a time, so an earlier one failed in silence
        if len(calls) > 1:
            best = max(calls, key=lambda call: _likeness(call.arguments, arguments))
            if _likeness(best.arguments, arguments) > 0 or best.arguments == arguments:
                call = best
        self._open.remove(call)
        if failed and isinstance(result, dict):  # a page that failed to load says why in its content
            result = result.get("content") or result
        yield do.ToolResult(call.id, call.name, result, failed)


def _is_of_06(result: panda.StreamEvent) -> bool:
    """As it was sent, or as `adapt` gives it."""
    return result.type in ("tool_end", "error") or "input_params" in result.model_extra


def _likeness(started: dict[str, Any], ended: dict[str, Any]) -> int:
    # Not equality: the SDK adds its defaults to the arguments between a call's start and its end.
    return sum(1 if key in ended and ended[key] == value else -1 for key, value in started.items())


def _documented(name: str | None) -> str | None:
    return _DOCUMENTED.get(name or "", name)


def _failed(result: Any) -> bool:
    return isinstance(result, dict) and result.get("success") is False


def _completed(flag: object) -> do.End:
    """Only a clear yes, or no flag at all, is a success."""
    if flag is None or str(flag).strip().lower() in ("true", "yes", "1"):
        return do.End(do.Outcome.SUCCEEDED)
    return do.End(do.Outcome.FAILED, "the task was not completed")
