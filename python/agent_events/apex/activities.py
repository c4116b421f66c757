"""Apex's events as activities. It marks neither the start nor the end of a run."""

from collections import OrderedDict
from collections.abc import Iterable, Iterator
from typing import Any

from .. import activities as do
from . import generated as apex

_FAILED_RESULTS = ("error-text", "error-json", "execution-denied")
_REMEMBERED = 1024

_Record = apex.InitRecord | apex.StepRecord | apex.CheckpointRecord | apex.TaskRecord


class Mapper:
    """A step's record repeats what the bus sends of it. Each thing is told once, by whichever is first."""

    def __init__(self) -> None:
        # By agent and kind: None once the bus streams it, or a record's text that the bus may yet repeat.
        self._said: OrderedDict[tuple[str | None, type], str | None] = OrderedDict()
        self._told: OrderedDict[tuple[str | None, str, type], str] = OrderedDict()  # "bus" or "record"

    def __call__(self, event: apex.StreamEvent) -> Iterable[do.Activity]:
        agent = vars(event).get("subagent_id") or None
        # On the tag, since a class pattern costs a Python call for each model that it is not.
        if event.type == "text-delta" or event.type == "reasoning-delta":
            kind = do.Text if event.type == "text-delta" else do.Reasoning
            if (recorded := self._said.get((agent, kind), "")) is not None:
                if recorded and recorded.startswith(event.text):
                    self._said[agent, kind] = recorded[len(event.text) :] or None
                    return []
                _remember(self._said, (agent, kind), None)
            return [kind(event.text, False, event.message_id or None, agent=agent)]
        if event.type == "tool-call-delta":
            return [do.ToolCallDelta(event.tool_call_id, None, event.args_text_delta, agent=agent)]
        if event.type == "trace-record":
            return self._record(event.record, agent or event.record.agent_id or None)
        return [each for each in _activities(event, agent) if self._is_news(each, "bus")]

    def _record(self, record: _Record, agent: str | None) -> Iterator[do.Activity]:
        time = do.time_of(record.timestamp)
        for activity in _recorded(record):
            activity.agent, activity.time = agent, time
            if self._is_news(activity, "record"):
                yield activity

    def _is_news(self, activity: do.Activity, source: str) -> bool:
        match activity:
            case do.Text() | do.Reasoning():
                if self._said.get((activity.agent, type(activity)), "") is None:
                    return False
                _remember(self._said, (activity.agent, type(activity)), activity.text)
            case do.ToolCallDelta():
                return self._told.get((activity.agent, activity.id, do.ToolCall), source) == source
            case do.ToolCall() | do.ToolResult():
                if self._told.pop((activity.agent, activity.id, type(activity)), source) != source:
                    return False
                _remember(self._told, (activity.agent, activity.id, type(activity)), source)
        return True


def _remember(table: OrderedDict[Any, Any], key: object, value: object) -> None:
    table[key] = value
    if len(table) > _REMEMBERED:
        table.popitem(last=False)


def _activities(event: apex.StreamEvent, agent: str | None) -> Iterator[do.Activity]:
    if event.type == "tool-call-start":
        yield do.ToolCallDelta(event.tool_call_id, event.tool_name, agent=agent)
    elif event.type == "tool-call-complete":
        yield do.ToolCall(event.tool_call_id, event.tool_name, event.args, agent=agent)
    elif event.type == "tool-result":
        yield do.ToolResult(event.tool_call_id, event.tool_name, *_result(event.result), agent=agent)
    elif event.type == "tool-output-denied":
        yield do.ToolResult(event.tool_call_id, event.tool_name, "denied", True, agent=agent)
    elif event.type == "subagent-spawn":
        yield do.SubAgent(event.subagent_id, "running", event.name, agent=event.parent_subagent_id or None)
    elif event.type == "subagent-complete":
        yield do.SubAgent(event.subagent_id, event.status, agent=event.parent_subagent_id or None)
    elif event.type == "workflow-phase-start":
        yield do.Phase(event.phase, event.label)
    elif event.type == "workflow-phase-complete":
        yield do.Phase(event.phase, finished=True)
    elif event.type == "error":
        yield do.Error(message := do.message_of(event.error), agent=agent)
        if agent is None:
            yield do.MayEnd(do.Outcome.FAILED, message)
    else:
        yield do.Other(_note(event), agent=agent)


def _note(event: apex.StreamEvent) -> str | None:
    if event.type == "tool-approval-request":
        return f"{event.tool_name} awaits approval"
    if event.type == "app-analysis-progress":
        return f"{event.completed_apps} of {event.total_apps} apps analysed"
    if event.type == "context-compacted":
        return f"context compacted ({event.kind})"
    return None


def _result(result: Any) -> tuple[Any, bool]:
    """With whether it failed. Most of Apex's tools catch their own errors, and return `success: false`."""
    match result:
        case {"type": str(kind)} if kind in _FAILED_RESULTS:
            return result.get("value", result), True
        case {"type": "json", "value": {"success": False} as value} | ({"success": False} as value):
            return value.get("error") or value.get("stderr") or value, True
    return result, False


def _recorded(record: _Record) -> Iterator[do.Activity]:
    if record.type == "init":
        yield do.Model(record.model)
    if record.type != "step":
        yield do.Other(f"trace record ({record.type})")
        return
    # A step's observations answer its own actions, or an earlier step's.
    own = {action.tool_call_id for action in record.actions}
    results = [_observed(each) for each in record.observations or ()]
    yield from (result for result in results if result.id not in own)
    if record.reasoning:
        yield do.Reasoning(record.reasoning, whole=True)
    if record.text:
        yield do.Text(record.text, whole=True)
    for action in record.actions:
        yield do.ToolCall(action.tool_call_id, action.tool_name, do.decoded(action.input_preview))
    yield from (result for result in results if result.id in own)
    yield _usage(record.usage)  # not `cumulative_usage`, which repeats the earlier steps


def _observed(seen: Any) -> do.ToolResult:
    value = do.decoded(seen.output_preview) if "json" in seen.output_type else seen.output_preview
    is_cut_failure = isinstance(value, str) and value.startswith('{"success":false')
    if seen.output_type in _FAILED_RESULTS or is_cut_failure:
        # A cut error object has no message to pick out, and the rest of it can hold prompts.
        is_cut_object = seen.output_type == "error-json" and isinstance(value, str) and value.startswith("{")
        return do.ToolResult(seen.tool_call_id, seen.tool_name, None if is_cut_object else value, True)
    return do.ToolResult(seen.tool_call_id, seen.tool_name, *_result(value))


def _usage(usage: Any) -> do.Usage:
    read, written = usage.cache_read_tokens or 0, usage.cache_write_tokens or 0
    if not (usage.input_tokens or usage.output_tokens or read or written):
        return do.Usage(unreported=1)  # Apex writes 0 for a figure that it was not given
    # Apex's input includes the cache's tokens, unless a provider has left them out and it is too small to.
    tokens = usage.input_tokens + (read + written if usage.input_tokens < read + written else 0)
    return do.Usage(
        tokens, usage.output_tokens, requests=1, cache_read_tokens=read, cache_write_tokens=written
    )
