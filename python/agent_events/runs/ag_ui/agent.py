"""One agent's messages and tool calls, as AG-UI events."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from .. import activities as do
from ..records import ToolUse
from .wire import AgUiEvent, as_json, deltas, fitting, metadata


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


class AgentWriter:
    """`owner` is the fields that attribute an event to this agent; the root agent has none."""

    def __init__(self, ids: Iterator[str], owner: dict[str, str], shown: Callable[[Any], Any]) -> None:
        self.owner = owner
        self._ids = ids
        self._shown = shown
        self._message: _Message | None = None
        self._has_spoken = False
        self._open_calls: dict[ToolUse, str] = {}
        self._closed_calls: WeakKeyDictionary[ToolUse, str] = WeakKeyDictionary()

    def say(self, said: do.Text | do.Reasoning, first: bool) -> Iterator[AgUiEvent]:
        if not said.text:
            return
        kind, message = _KINDS[type(said)], self._message
        if message is None or message.kind is not kind or first:
            yield from self.end_message()
            message = self._message = _Message(kind, {"messageId": next(self._ids), **self.owner})
            is_text = type(said) is do.Text
            marks = metadata(continues=is_text and self._has_spoken and not first)
            self._has_spoken |= is_text
            for name, fields in kind.opening.items():
                yield {"type": name, **message.names, **fields, **marks}
        text, message.half = message.half + said.text, ""
        if "\ud800" <= text[-1] <= "\udbff":
            text, message.half = text[:-1], text[-1]
        for delta in deltas(do.well_formed(text)):
            yield {"type": kind.content, **message.names, "delta": delta}
        if said.whole:
            yield from self.end_message()

    def pause(self) -> Iterable[AgUiEvent]:
        """The agent turns to something else, so its message is over, unless it is in mid-character."""
        return () if self._message and self._message.half else self.end_message()

    def end_message(self) -> Iterator[AgUiEvent]:
        message, self._message = self._message, None
        if message:
            if message.half:
                yield {"type": message.kind.content, **message.names, "delta": do.well_formed(message.half)}
            for name in message.kind.closing:
                yield {"type": name, **message.names}

    def call(self, activity: do.Activity, call: ToolUse) -> Iterator[AgUiEvent]:
        """Pieces are kept back: a secret can lie across two, and the final arguments may differ from them."""
        is_closed = call in self._closed_calls
        if type(activity) is do.ToolCallDelta:
            if call.name and not is_closed:
                yield from self._start_call(call)
        elif type(activity) is do.ToolCall:
            yield from self._end_call(call, as_json(self._shown(activity.arguments)), unfinished=False)
        elif not is_closed:
            yield from self._end_call(
                call, do.well_formed(self._shown(call.partial_arguments)), unfinished=True
            )
        if type(activity) is do.ToolResult:
            value = self._shown(activity.result)
            yield {
                "type": "TOOL_CALL_RESULT",
                "messageId": next(self._ids),
                "toolCallId": self._closed_calls[call],
                "role": "tool",
                "content": fitting(do.well_formed(value) if isinstance(value, str) else as_json(value)),
                **metadata(failed=activity.failed, json=not isinstance(value, str)),
                **self.owner,
            }

    def id_of_call(self, own_id: str | None) -> str | None:
        calls = [*self._closed_calls.items(), *self._open_calls.items()] if own_id else []
        return next((id for call, id in reversed(calls) if call.id == own_id), None)

    def _start_call(self, call: ToolUse) -> Iterator[AgUiEvent]:
        if call not in self._open_calls:
            yield from self.pause()
            id = self._open_calls[call] = next(self._ids)
            yield {"type": "TOOL_CALL_START", "toolCallId": id, "toolCallName": call.name or "", **self.owner}

    def _end_call(self, call: ToolUse, arguments: str, unfinished: bool) -> Iterator[AgUiEvent]:
        yield from self._start_call(call)
        id = self._closed_calls[call] = self._open_calls.pop(call)
        for delta in deltas(arguments):
            yield {"type": "TOOL_CALL_ARGS", "toolCallId": id, "delta": delta, **self.owner}
        yield {"type": "TOOL_CALL_END", "toolCallId": id, **metadata(unfinished=unfinished), **self.owner}
