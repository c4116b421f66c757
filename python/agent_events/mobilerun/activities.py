"""Mobilerun's events as activities."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from .. import activities as do
from . import generated as mobile

# A trajectory file lacks these. Where one is seen, the log is a stream, which owes us its last event.
STREAM_ONLY = {
    mobile.StartEvent,
    mobile.FastAgentExecuteEvent,
    mobile.ManagerInputEvent,
    mobile.ManagerPlanEvent,
    mobile.ScreenshotEvent,
    mobile.RecordUIStateEvent,
    mobile.FinalizeEvent,
}
_FAILED_RESULT = re.compile(r"<result>\s*<name>([^<]*)</name>\s*<error>(.*?)(?:</error>|\Z)", re.DOTALL)
_INVOKE = re.compile(r'<invoke name="([^"<]*)">(.*?)(?:</invoke>|\Z)', re.DOTALL)
_PARAMETER = re.compile(r'<parameter name="([^"<]*)">(.*?)(?:</parameter>|\Z)', re.DOTALL)


class Mapper:
    def __init__(self) -> None:
        self._streaming = False
        self._in_trajectory = False
        self._previous: mobile.StreamEvent | None = None
        self._last_text = ""
        self._calls = 0
        self._action_was_reported = False
        self._asked = ""  # the calls that the model last wrote
        self._failures: Counter[str] = Counter()  # among them, by tool, that a ToolExecutionEvent reported
        self._answer: do.MayEnd | None = None  # a manager's, which ends a trajectory unless a user is waiting

    def __call__(self, event: mobile.StreamEvent) -> Iterator[do.Activity]:
        previous, self._previous = self._previous, event
        if event.type.endswith("EndEvent") and event == previous:  # each is sent twice
            return
        yield from self._boundary(event)
        for activity in self._activities(event):
            if type(activity) is not do.Other:
                self._in_trajectory = not self._streaming and type(activity) is not do.End
            yield activity

    def _boundary(self, event: mobile.StreamEvent) -> Iterator[do.Activity]:
        """Ends a trajectory that another run follows, and starts a stream."""
        kind = type(event)
        if kind is mobile.ExternalUserMessageAppliedEvent and self._answer:
            self._answer = None
            yield do.MayEnd(do.Outcome.UNKNOWN)
        elif self._answer and event.type in ("StartEvent", "ManagerContextEvent", "FastAgentInputEvent"):
            yield from self._end(self._answer.outcome, self._answer.reason)
        elif kind is mobile.StartEvent and self._in_trajectory:
            yield from self._end(do.Outcome.UNKNOWN, "")
        if kind is mobile.StartEvent or (kind in STREAM_ONLY and not self._streaming):
            self._streaming, self._in_trajectory, self._answer = True, False, None
            yield do.Start()

    def _activities(self, event: mobile.StreamEvent) -> Iterator[do.Activity]:
        # On the tag, since a class pattern costs a Python call for each model that it is not.
        match event.type:
            case "StartEvent":
                pass
            case "ManagerResponseEvent":
                yield _usage(event.usage)
            case "ExecutorResponseEvent":
                self._action_was_reported = False
                yield _usage(event.usage)
            case "FastAgentResponseEvent" | "CodeActResponseEvent" | "ScripterThinkingEvent":
                yield _usage(event.usage)
                yield from self._said(event.thought, "")
            case "ManagerPlanDetailsEvent":
                yield from self._said(event.thought, event.answer or event.plan)
                if event.answer and event.answer.strip() and not self._streaming:
                    self._answer = do.MayEnd(_outcome(event.success), event.answer)
                    yield self._answer
            case "ExecutorActionEvent":
                yield from self._said(event.thought, event.description)
            case "FastAgentToolCallEvent":
                self._asked, self._failures = event.tool_calls_repr, Counter()
                yield do.Other()
            case "ToolExecutionEvent":
                self._action_was_reported = True
                self._failures[event.tool_name] += not event.success
                yield from self._call(event.tool_name, event.tool_args, event.summary, not event.success)
            case "FastAgentOutputEvent":
                yield from list(self._never_dispatched(event.output)) or [do.Other()]
            # Before 0.5.0, and for an action that never ran, this is the only record of the call.
            case "ExecutorActionResultEvent" if not self._action_was_reported:
                result = event.summary if event.success else event.error or event.summary
                name = str(event.action.get("action", "action"))
                yield from self._call(name, event.action, result, not event.success)
            case "CodeActCodeEvent" | "ScripterExecutionEvent":
                yield do.ToolCall("code", "code", {"code": event.code})
            case "CodeActOutputEvent" | "ScripterExecutionResultEvent":
                yield do.ToolResult("code", "code", event.output, event.output.startswith("Error"))
            case "ScripterEndEvent" if event.message:
                yield from self._said("", event.message)
            case "FastAgentEndEvent" | "CodeActEndEvent" if not self._streaming:
                yield from self._end(_outcome(event.success), event.reason)
            case "ResultEvent":
                yield from self._end(
                    _outcome(event.success), event.reason, event.structured_output, event.steps
                )
            case "WorkflowFailedEvent":
                error = event.exception
                yield from self._end(do.Outcome.FAILED, error.exception_message or error.exception_type)
            case "WorkflowTimedOutEvent":
                yield from self._end(do.Outcome.FAILED, f"timed out after {event.timeout:g} s")
            case "WorkflowCancelledEvent":
                yield from self._end(do.Outcome.CANCELLED, "")
            case _:
                yield do.Other(_note(event))

    def _said(self, thought: str, text: str) -> Iterator[do.Activity]:
        if thought:
            yield do.Reasoning(thought, whole=True)
        if text:
            self._last_text = text
            yield do.Text(text, whole=True)

    def _call(self, name: str, arguments: Any, result: str, failed: bool) -> Iterator[do.Activity]:
        self._calls += 1
        yield do.ToolCall(id := f"call-{self._calls}", name, arguments, afterwards=True)
        yield do.ToolResult(id, name, result, failed)

    def _never_dispatched(self, output: str) -> Iterator[do.Activity]:
        """A call with bad arguments shows only as an error in the turn's output."""
        if not (errors := _FAILED_RESULT.findall(output)):
            return
        asked = {name: dict(_PARAMETER.findall(body)) for name, body in _INVOKE.findall(self._asked)}
        # Of one tool's errors, those about arguments are the last to be taken for reported ones.
        for name, error in sorted(errors, key=lambda each: each[1].startswith("Invalid arguments")):
            if self._failures[name]:
                self._failures[name] -= 1
            else:
                yield from self._call(name, asked.get(name, {}), error, True)

    def _end(
        self, outcome: do.Outcome, reason: str, output: Any = None, steps: int | None = None
    ) -> Iterator[do.Activity]:
        # The manager's answer comes again as the reason.
        if outcome is do.Outcome.SUCCEEDED and reason != self._last_text:
            yield from self._said("", reason)
        self._streaming = self._in_trajectory = False
        self._last_text, self._answer = "", None
        yield do.End(outcome, reason, output, steps=steps)


def _outcome(success: bool | None) -> do.Outcome:
    return do.Outcome.SUCCEEDED if success else do.Outcome.FAILED


def _usage(usage: mobile.UsageResult | None) -> do.Usage:
    if usage is None or not (usage.request_tokens or usage.response_tokens or usage.total_tokens):
        return do.Usage(unreported=1)  # no model call costs nothing
    return do.Usage(usage.request_tokens, usage.response_tokens, usage.total_tokens, usage.requests)


def _note(event: mobile.StreamEvent) -> str | None:
    match event.type:
        case "FastAgentExecuteEvent":
            return f"task: {event.instruction}"
        case "ScreenshotEvent":
            return f"screenshot ({len(event.screenshot.rstrip('=')) * 3 // 4:,} bytes)"
        case "ExternalUserMessageAppliedEvent":
            return f"user messages applied: {len(event.message_ids)}"
        case "ExternalUserMessageDroppedEvent":
            return f"user messages dropped: {len(event.message_ids)} ({event.reason})"
    return None
