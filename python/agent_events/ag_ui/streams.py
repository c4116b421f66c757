"""Messages and calls come as start, content and end events, or as chunks. This reads both alike."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Iterator
from enum import Enum, StrEnum, auto
from typing import Any, NamedTuple, TypeVar

from . import generated as ag

Key = TypeVar("Key")
Value = TypeVar("Value")

_REMEMBERED = 10_000


class Stream(StrEnum):
    TEXT = "message"
    CALL = "tool call"
    REASONING = "reasoning message"
    STRETCH = "stretch of reasoning"

    @property
    def id_key(self) -> str:
        return "toolCallId" if self is Stream.CALL else "messageId"


class Step(Enum):
    OPEN = auto()
    ADD = auto()
    CLOSE = auto()


class Move(NamedTuple):
    """`agent` is the sub-agent that the event names, if any. A chunked stream closes with its last chunk."""

    stream: Stream
    step: Step
    id: str
    agent: str | None
    event: Any


class Fault(NamedTuple):
    """A chunk that cannot be placed, or that contradicts the first of its stream."""

    message: str
    pointer: str = ""


class Recent(OrderedDict[Key, Value]):
    """Forgets its oldest keys, so that a long run takes flat memory."""

    def __setitem__(self, key: Key, value: Value) -> None:
        super().__setitem__(key, value)
        if len(self) > _REMEMBERED:
            self.popitem(last=False)


_MOVES: dict[type, tuple[Stream, Step]] = {
    ag.TextMessageStartEvent: (Stream.TEXT, Step.OPEN),
    ag.TextMessageContentEvent: (Stream.TEXT, Step.ADD),
    ag.TextMessageEndEvent: (Stream.TEXT, Step.CLOSE),
    ag.ToolCallStartEvent: (Stream.CALL, Step.OPEN),
    ag.ToolCallArgsEvent: (Stream.CALL, Step.ADD),
    ag.ToolCallEndEvent: (Stream.CALL, Step.CLOSE),
    ag.ReasoningMessageStartEvent: (Stream.REASONING, Step.OPEN),
    ag.ReasoningMessageContentEvent: (Stream.REASONING, Step.ADD),
    ag.ReasoningMessageEndEvent: (Stream.REASONING, Step.CLOSE),
    ag.ReasoningStartEvent: (Stream.STRETCH, Step.OPEN),
    ag.ReasoningEndEvent: (Stream.STRETCH, Step.CLOSE),
}
_CHUNKS: dict[type, Stream] = {
    ag.TextMessageChunkEvent: Stream.TEXT,
    ag.ToolCallChunkEvent: Stream.CALL,
    ag.ReasoningMessageChunkEvent: Stream.REASONING,
}
# Any other event closes the chunked stream of its own agent.
_CLOSE_ALL = {ag.RunStartedEvent, ag.RunFinishedEvent, ag.RunErrorEvent, ag.MessagesSnapshotEvent}
_CLOSE_NONE = {
    ag.RawEvent,
    ag.ActivitySnapshotEvent,
    ag.ActivityDeltaEvent,
    ag.ReasoningEncryptedValueEvent,
    ag.SubagentStartedEvent,
}
# What a later chunk may repeat but not change, with the value that the first one implies by silence.
_SETTLED: dict[Stream, list[tuple[str, str, str | None]]] = {
    Stream.TEXT: [("role", "/role", "assistant"), ("name", "/name", None)],
    Stream.CALL: [("tool_call_name", "/toolCallName", None), ("parent_message_id", "/parentMessageId", None)],
    Stream.REASONING: [],
}


class Streams:
    def __init__(self) -> None:
        self._chunked: dict[str | None, Move] = {}  # how each agent's open one began
        self._last_chunks: dict[str | None, Any] = {}

    def moves(self, event: Any) -> Iterator[Move | Fault]:
        kind = type(event)
        if stream := _CHUNKS.get(kind):
            yield from self._chunk(stream, event)
            return
        if self._chunked and kind not in _CLOSE_NONE:
            for agent in list(self._chunked) if kind in _CLOSE_ALL else [event.subagent_run_id]:
                yield from self._close(agent)
        if move := _MOVES.get(kind):
            yield Move(*move, _id_of(move[0], event), event.subagent_run_id, event)

    def _chunk(self, stream: Stream, chunk: Any) -> Iterator[Move | Fault]:
        id, agent = _id_of(stream, chunk), chunk.subagent_run_id
        fitting = [each for each in self._chunked.values() if each.stream is stream and id in (None, each.id)]
        first = next((each for each in fitting if each.agent == agent), None)
        if first is None and fitting and (agent is None or id is not None):
            first = fitting[0]
            if agent is not None:
                yield Fault(f"is not the agent that opened this {stream}", "/subagentRunId")
            elif len(fitting) > 1:
                yield Fault(f"names no {stream} and no agent, and several sub-agents have one open")
        if first:
            for name, pointer, implied in _SETTLED[stream]:
                settled = getattr(first.event, name)
                if getattr(chunk, name) not in (None, implied if settled is None else settled):
                    yield Fault(f"differs from the first chunk of this {stream}", pointer)
        else:
            yield from self._close(agent)
            if id is None:
                yield Fault(f"is needed in the first chunk of a {stream}", f"/{stream.id_key}")
            elif stream is Stream.CALL and chunk.tool_call_name is None:
                yield Fault(f"is needed in the first chunk of a {stream}", "/toolCallName")
            yield (first := Move(stream, Step.OPEN, id or "", agent, chunk))
            self._chunked[agent] = first
        self._last_chunks[first.agent] = chunk
        if chunk.delta is not None:
            yield first._replace(step=Step.ADD, event=chunk)

    def _close(self, agent: str | None) -> Iterator[Move]:
        if first := self._chunked.pop(agent, None):
            yield first._replace(step=Step.CLOSE, event=self._last_chunks.pop(agent))


def _id_of(stream: Stream, event: Any) -> Any:
    return event.tool_call_id if stream is Stream.CALL else event.message_id
