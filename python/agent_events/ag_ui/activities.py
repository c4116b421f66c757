"""AG-UI's events as activities. Our own export puts in `metadata` what the protocol has no key for."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..runs import activities as do
from . import generated as ag
from .snapshots import Snapshots, text_of
from .streams import Move, Recent, Step, Stream, Streams

# Pydantic AI says how a call ended only after its result, as plain JSON in an "encrypted" value.
_PYDANTIC_AI_FAILURES = ("failed", "denied", "interrupted", "retried")


class Mapper:
    is_ag_ui = True

    def __init__(self) -> None:
        self._streams = Streams()
        self._opened: Recent[tuple[Stream, str], Move] = Recent()  # later events need not name the agent
        self._last_result: tuple[str, do.ToolResult] | None = None
        self._snapshots = Snapshots()
        self._run: str | None = None  # the open one
        self._displaced: Recent[str, None] = Recent()  # runs inside which another started
        self._first_ids: Recent[str | None, str] = Recent()  # of the sub-agents that were started again

    def __call__(self, event: ag.StreamEvent) -> list[do.Activity]:
        moves = [move for move in self._streams.moves(event) if isinstance(move, Move)]
        if type(event) is ag.RunStartedEvent:
            moves = []  # the chunks that it closes were never finished
        activities = [each for move in moves for each in self._move(move)]
        if not moves or moves[-1].event is not event:
            activities += self._activities(event)
        activities = activities or [do.Other()]
        time = do.time_of(event.timestamp)
        for activity in activities:
            activity.time = activity.time or time
            self._snapshots.note(activity)
            if self._first_ids:
                activity.agent = self._first_ids.get(activity.agent, activity.agent)
                if type(activity) is do.SubAgent:
                    activity.id = self._first_ids.get(activity.id, activity.id)
        return activities

    def _move(self, move: Move) -> Iterator[do.Activity]:
        stream, step, id, agent, event = move
        if step is Step.OPEN:
            if stream is Stream.CALL and agent is None:
                parent = self._opened.get((Stream.TEXT, event.parent_message_id))
                move = move._replace(agent=parent and parent.agent)
            self._opened[stream, id] = move
        first = self._opened.get((stream, id), move)
        match stream, step:
            case Stream.TEXT, Step.ADD if getattr(first.event, "role", None) in (None, "assistant"):
                message = None if _note(first.event, "continues") else id
                yield do.Text(event.delta, message=message, agent=first.agent)
            case Stream.REASONING, Step.ADD:
                yield do.Reasoning(event.delta, message=id, agent=first.agent)
            case Stream.CALL, Step.OPEN:
                yield do.ToolCallDelta(id, event.tool_call_name or None, agent=first.agent)
            case Stream.CALL, Step.ADD:
                yield do.ToolCallDelta(id, text=event.delta, agent=first.agent)
            case Stream.CALL, Step.CLOSE if not _note(event, "unfinished"):
                yield do.ToolCallEnd(id, agent=first.agent, time=do.time_of(event.timestamp))

    def _activities(self, event: ag.StreamEvent) -> Iterator[do.Activity]:
        match event:
            case ag.RunStartedEvent():
                if self._run is not None:
                    self._displaced[self._run] = None
                self._run = event.run_id
                self._opened.clear()
                self._first_ids.clear()
                self._last_result = None
                self._snapshots.start(event.input.messages if event.input else ())
                yield do.Start(event.run_id)
            case ag.MessagesSnapshotEvent():
                self._snapshots.keep(event.messages)
            case ag.RunFinishedEvent() if event.run_id != self._run and event.run_id in self._displaced:
                yield do.Other("an earlier run has finished")  # which says nothing of the open one
            case ag.RunFinishedEvent():
                self._run = None
                yield from self._snapshots.untold()
                yield from map(_usage, event.usage or ())
                yield do.End(*_outcome(event), event.result)
            case ag.RunErrorEvent():
                self._run = None
                if event.code != "cut_off":  # then the snapshot may be ahead of what was yet to be streamed
                    yield from self._snapshots.untold()
                yield from map(_usage, event.usage or ())
                yield do.End(
                    do.Outcome.CUT_OFF if event.code == "cut_off" else do.Outcome.FAILED, event.message
                )
            case ag.ToolCallResultEvent():
                call = self._opened.get((Stream.CALL, event.tool_call_id))
                result = do.ToolResult(
                    event.tool_call_id,
                    result=_content(event),
                    failed=_note(event, "failed") is True,
                    agent=call.agent if call else event.subagent_run_id,
                )
                self._last_result = event.message_id, result
                yield result
            case ag.ReasoningEncryptedValueEvent() if self._last_result and _reports_failure(event):
                message_id, result = self._last_result
                if message_id == event.entity_id:
                    yield replace(result, failed=True, corrects=True)
            case ag.StepStartedEvent() | ag.StepFinishedEvent():
                finished = isinstance(event, ag.StepFinishedEvent)
                yield do.Phase(
                    event.step_name, _text_note(event, "label"), finished, agent=event.subagent_run_id
                )
            case ag.SubagentStartedEvent():
                id, parent = event.subagent_run_id, event.parent_subagent_run_id
                if earlier := _text_note(event, "restarts"):
                    self._first_ids[id] = self._first_ids.get(earlier, earlier)
                yield do.SubAgent(id, "running", event.name, event.parent_tool_call_id, agent=parent)
            case ag.SubagentFinishedEvent():
                unknown = (
                    isinstance(event.outcome, ag.SubagentSuspended) or _note(event, "outcome") == "unknown"
                )
                yield do.SubAgent(event.subagent_run_id, "unknown" if unknown else "completed")
            case ag.SubagentErrorEvent():
                status: Any = event.code if event.code in ("cancelled", "cut_off") else "failed"
                yield do.SubAgent(event.subagent_run_id, status, reason=event.message)
            case ag.CustomEvent():
                yield do.Other(event.name)


def _outcome(event: ag.RunFinishedEvent) -> tuple[do.Outcome, str]:
    reason = _text_note(event, "reason")
    match event.outcome:
        case ag.RunCancelled():
            return do.Outcome.CANCELLED, reason
        case ag.RunInterrupted(interrupts=interrupts):
            waits = "; ".join(each.message or each.reason for each in interrupts)
            return do.Outcome.SUCCEEDED, f"waits for an answer: {waits}"
    return do.Outcome.UNKNOWN if _note(event, "outcome") == "unknown" else do.Outcome.SUCCEEDED, reason


def _usage(usage: ag.TokenUsage) -> do.Usage:
    return do.Usage(
        usage.input_tokens or 0,
        usage.output_tokens or 0,
        usage.total_tokens or 0,
        cache_read_tokens=usage.cached_input_tokens or 0,
        cache_write_tokens=usage.cache_write_input_tokens or 0,
        model=usage.model,
    )


def _content(event: ag.ToolCallResultEvent) -> Any:
    text = text_of(event.content)
    return do.decoded(text) if _note(event, "json") else text


def _reports_failure(event: ag.ReasoningEncryptedValueEvent) -> bool:
    match do.decoded(event.encrypted_value):
        case {"pydantic_ai": {"outcome": outcome}}:
            return outcome in _PYDANTIC_AI_FAILURES
    return False


def _note(event: Any, key: str) -> Any:
    return event.metadata and event.metadata.get(key)


def _text_note(event: Any, key: str) -> str:
    return note if isinstance(note := _note(event, key), str) else ""
