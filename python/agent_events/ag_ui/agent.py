"""One agent's messages and tool calls, as AG-UI events."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ..runs import activities as do
from .wire import AgUiEvent, as_json, deltas, fitting, well_formed

_REMEMBERED_CALLS = 1024  # that a late result can still be joined to


class _Kind(NamedTuple):
    opening: dict[str, dict[str, str]]
    content: str
    closing: list[str]


_KINDS = {
    do.Text: _Kind(
        {"TEXT_MESSAGE_START": {"role": "assistant"}}, "TEXT_MESSAGE_CONTENT", ["TEXT_MESSAGE_END"]
    ),
    do.Reasoning: _Kind(
        {"REASONING_START": {}, "REASONING_MESSAGE_START": {"role": "reasoning"}},
        "REASONING_MESSAGE_CONTENT",
        ["REASONING_MESSAGE_END", "REASONING_END"],
    ),
}


@dataclass(slots=True)
class _Message:
    kind: _Kind
    names: dict[str, str]
    half: str = ""  # of an emoji, waiting for its other half


@dataclass(slots=True)
class _Call:
    id: str
    name: str
    pieces: list[str] = field(default_factory=list)


class Agent:
    """`owner` is the fields that attribute an event to this agent; the root agent has none."""

    def __init__(self, ids: Iterator[str], owner: dict[str, str]) -> None:
        self.owner = owner
        self._ids = ids
        self._message: _Message | None = None
        self._open_calls: dict[str, _Call] = {}
        self._closed_calls: OrderedDict[tuple[str, str], str] = OrderedDict()  # our id, by its id and name

    def say(self, said: do.Text | do.Reasoning) -> Iterator[AgUiEvent]:
        if not said.text:
            return
        kind, message = _KINDS[type(said)], self._message
        if message is None or message.kind is not kind or said.whole or (said.first and not message.half):
            yield from self._end_message()
            message = self._message = _Message(kind, {"messageId": next(self._ids), **self.owner})
            for name, fields in kind.opening.items():
                yield {"type": name, **message.names, **fields}
        text, message.half = message.half + said.text, ""
        if "\ud800" <= text[-1] <= "\udbff":
            text, message.half = text[:-1], text[-1]
        for delta in deltas(well_formed(text)):
            yield {"type": kind.content, **message.names, "delta": delta}
        if said.whole:
            yield from self._end_message()

    def pause(self) -> Iterable[AgUiEvent]:
        """The agent turns to something else, so its message is over, unless it is in mid-character."""
        return () if self._message and self._message.half else self._end_message()

    def write_call(self, delta: do.ToolCallDelta) -> Iterator[AgUiEvent]:
        if delta.name is not None:
            yield from self._start_call(delta.id, delta.name)
        # Kept back: the final arguments may differ, and not every 1.x client can replace what it was sent.
        if delta.text and (call := self._open_calls.get(delta.id)):
            call.pieces.append(delta.text)

    def call(self, call: do.ToolCall) -> Iterator[AgUiEvent]:
        yield from self._start_call(call.id, call.name)
        yield from self._end_call(call.id, as_json(call.arguments))

    def result(self, result: do.ToolResult) -> Iterator[AgUiEvent]:
        key = result.id, result.name
        if result.id in self._open_calls or key not in self._closed_calls:
            yield from self._start_call(result.id, result.name)
            yield from self._end_call(result.id)
        value = result.result
        yield {
            "type": "TOOL_CALL_RESULT",
            "messageId": next(self._ids),
            "toolCallId": self._closed_calls[key],
            "role": "tool",
            "content": fitting(well_formed(value) if isinstance(value, str) else as_json(value)),
            **({"metadata": {"failed": True}} if result.failed else {}),
            **self.owner,
        }

    def close(self) -> Iterator[AgUiEvent]:
        yield from self._end_message()
        for id in list(self._open_calls):
            yield from self._end_call(id)

    def _end_message(self) -> Iterator[AgUiEvent]:
        message, self._message = self._message, None
        if message:
            if message.half:
                yield {"type": message.kind.content, **message.names, "delta": well_formed(message.half)}
            for name in message.kind.closing:
                yield {"type": name, **message.names}

    def _start_call(self, id: str, name: str) -> Iterator[AgUiEvent]:
        if call := self._open_calls.get(id):
            if call.name == name:
                return
            yield from self._end_call(id)
        yield from self.pause()
        call = self._open_calls[id] = _Call(next(self._ids), name)
        yield {"type": "TOOL_CALL_START", "toolCallId": call.id, "toolCallName": name, **self.owner}

    def _end_call(self, id: str, arguments: str | None = None) -> Iterator[AgUiEvent]:
        call = self._open_calls.pop(id)
        for delta in deltas(arguments or well_formed("".join(call.pieces))):
            yield {"type": "TOOL_CALL_ARGS", "toolCallId": call.id, "delta": delta, **self.owner}
        yield {"type": "TOOL_CALL_END", "toolCallId": call.id, **self.owner}
        self._closed_calls[id, call.name] = call.id
        self._closed_calls.move_to_end((id, call.name))
        if len(self._closed_calls) > _REMEMBERED_CALLS:
            self._closed_calls.popitem(last=False)
