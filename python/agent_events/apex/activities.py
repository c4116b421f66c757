"""Apex's events as activities. It marks neither the start nor the end of a run."""

from collections.abc import Iterator

from ..runs import activities as do
from . import generated as apex

_FAILED_RESULTS = ("error-text", "error-json", "execution-denied")


class Mapper:
    def __init__(self) -> None:
        self._messages: dict[str | None, str] = {}  # each agent's latest

    def __call__(self, event: apex.StreamEvent) -> Iterator[do.Activity]:
        agent = vars(event).get("subagent_id") or None
        # On the tag, since a class pattern costs a Python call for each model that it is not.
        if event.type == "text-delta" or event.type == "reasoning-delta":
            first = False
            if event.text and (message := event.message_id):
                first = self._messages.get(agent, message) != message
                self._messages[agent] = message
            yield (do.Text if event.type == "text-delta" else do.Reasoning)(event.text, agent, first=first)
        elif event.type == "tool-call-delta":
            yield do.ToolCallDelta(event.tool_call_id, None, event.args_text_delta, agent)
        else:
            yield from _activities(event, agent)


def _activities(event: apex.StreamEvent, agent: str | None) -> Iterator[do.Activity]:
    match event:
        case apex.ToolCallStartEvent():
            yield do.ToolCallDelta(event.tool_call_id, event.tool_name, "", agent)
        case apex.ToolCallCompleteEvent():
            yield do.ToolCall(event.tool_call_id, event.tool_name, event.args, agent)
        case apex.ToolResultEvent(result={"type": kind} as result) if kind in _FAILED_RESULTS:
            yield do.ToolResult(event.tool_call_id, event.tool_name, result.get("value", result), True, agent)
        case apex.ToolResultEvent():
            yield do.ToolResult(event.tool_call_id, event.tool_name, event.result, False, agent)
        case apex.ToolOutputDeniedEvent():
            yield do.ToolResult(event.tool_call_id, event.tool_name, "denied", True, agent)
        case apex.ToolApprovalRequestEvent():
            yield do.Other(f"{event.tool_name} awaits approval", agent)
        case apex.SubagentSpawnEvent():
            yield do.SubAgent(event.subagent_id, "running", event.name, event.parent_subagent_id or None)
        case apex.SubagentCompleteEvent():
            yield do.SubAgent(event.subagent_id, event.status, None, event.parent_subagent_id or None)
        case apex.WorkflowPhaseStartEvent():
            yield do.Phase(event.phase, event.label)
        case apex.WorkflowPhaseCompleteEvent():
            yield do.Phase(event.phase, finished=True)
        case apex.AppAnalysisProgressEvent():
            yield do.Other(f"{event.completed_apps} of {event.total_apps} apps analysed")
        case apex.ContextCompactedEvent():
            yield do.Other(f"context compacted ({event.kind})", agent)
        case apex.ErrorEvent():
            yield do.Error(do.message_of(event.error), agent)
        case apex.TraceRecordEvent(record=apex.StepRecord(usage=usage) as record):
            # Not `cumulative_usage`, which repeats the earlier steps.
            total = usage.input_tokens + usage.output_tokens
            yield do.Usage(usage.input_tokens, usage.output_tokens, total, 1, agent=agent or record.agent_id)
        case apex.TraceRecordEvent(record=record):
            yield do.Other(f"trace record ({record.type})", agent or record.agent_id)
        case _:
            yield do.Other(None, agent)
