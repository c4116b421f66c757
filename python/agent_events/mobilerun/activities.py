"""Mobilerun's events as activities."""

from collections.abc import Iterator
from typing import Any

from ..runs import activities as do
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


class Mapper:
    def __init__(self) -> None:
        self._streaming = False
        self._previous: object = None
        self._last_text = ""
        self._calls = 0
        self._action_was_reported = False

    def __call__(self, event: mobile.StreamEvent) -> Iterator[do.Activity]:
        previous, self._previous = self._previous, event
        if type(event) is mobile.StartEvent or (type(event) in STREAM_ONLY and not self._streaming):
            self._streaming = True
            yield do.Start()
        if "usage" in vars(event):
            yield _usage(vars(event)["usage"])
        if not (event.type.endswith("EndEvent") and event == previous):  # each is sent twice
            yield from self._activities(event)

    def _activities(self, event: mobile.StreamEvent) -> Iterator[do.Activity]:
        match event:
            case mobile.StartEvent() | mobile.ManagerResponseEvent():
                pass
            case mobile.ExecutorResponseEvent():
                self._action_was_reported = False
            case (
                mobile.FastAgentResponseEvent()
                | mobile.CodeActResponseEvent()
                | mobile.ScripterThinkingEvent()
            ):
                yield from self._said(event.thought, "")
            case mobile.ManagerPlanDetailsEvent():
                yield from self._said(event.thought, event.answer or event.plan)
            case mobile.ExecutorActionEvent():
                yield from self._said(event.thought, event.description)
            case mobile.ToolExecutionEvent():
                self._action_was_reported = True
                yield self._call(event.tool_name, event.tool_args)
                yield self._result(event.tool_name, event.summary, not event.success)
            # Before 0.5.0, and for an action that never ran, this is the only record of the call.
            case mobile.ExecutorActionResultEvent() if not self._action_was_reported:
                name = str(event.action.get("action", "action"))
                yield self._call(name, event.action)
                result = event.summary if event.success else event.error or event.summary
                yield self._result(name, result, not event.success)
            case mobile.CodeActCodeEvent() | mobile.ScripterExecutionEvent():
                yield do.ToolCall("code", "code", {"code": event.code})
            case mobile.CodeActOutputEvent() | mobile.ScripterExecutionResultEvent():
                yield do.ToolResult("code", "code", event.output)
            case mobile.ScripterEndEvent():
                yield from self._said("", event.message) if event.message else [do.Other()]
            case mobile.FastAgentEndEvent() | mobile.CodeActEndEvent() if not self._streaming:
                yield from self._end(event.success, event.reason)
            case mobile.ResultEvent():
                yield from self._end(event.success, event.reason, event.structured_output)
            case mobile.WorkflowFailedEvent(exception=error):
                yield from self._end(False, error.exception_message or error.exception_type)
            case mobile.WorkflowTimedOutEvent():
                yield from self._end(False, f"timed out after {event.timeout:g} s")
            case mobile.WorkflowCancelledEvent():
                yield from self._end(False, "cancelled")
            case _:
                yield do.Other(_note(event))

    def _said(self, thought: str, text: str) -> Iterator[do.Activity]:
        if thought:
            yield do.Reasoning(thought, whole=True)
        if text:
            self._last_text = text
            yield do.Text(text, whole=True)

    def _call(self, name: str, arguments: Any) -> do.ToolCall:
        self._calls += 1
        return do.ToolCall(f"call-{self._calls}", name, arguments)

    def _result(self, name: str, result: str, failed: bool) -> do.ToolResult:
        return do.ToolResult(f"call-{self._calls}", name, result, failed)

    def _end(self, success: bool, reason: str, output: dict[str, Any] | None = None) -> Iterator[do.Activity]:
        if success and reason != self._last_text:  # the manager's answer comes again as the reason
            yield from self._said("", reason)
        self._streaming, self._last_text = False, ""
        yield do.End(success, reason, output)


def _usage(usage: mobile.UsageResult | None) -> do.Usage:
    if usage is None:
        return do.Usage(unreported=1)
    return do.Usage(usage.request_tokens, usage.response_tokens, usage.total_tokens, usage.requests)


def _note(event: mobile.StreamEvent) -> str | None:
    match event:
        case mobile.FastAgentExecuteEvent():
            return f"task: {event.instruction}"
        case mobile.ScreenshotEvent():
            return f"screenshot ({len(event.screenshot.rstrip('=')) * 3 // 4:,} bytes)"
        case mobile.ExternalUserMessageAppliedEvent():
            return f"user messages applied: {len(event.message_ids)}"
        case mobile.ExternalUserMessageDroppedEvent():
            return f"user messages dropped: {len(event.message_ids)} ({event.reason})"
    return None
