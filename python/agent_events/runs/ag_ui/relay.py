"""A run whose events are AG-UI's already. They keep their ids, and are only masked and left well closed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from ...runtime.events import Event
from ...runtime.native import without
from .. import activities as do
from ..records import Step, ToolUse
from .run import RunWriter
from .wire import AgUiEvent, deltas, metadata


class _Span(NamedTuple):
    """Something that one event opens and another closes. `needs` makes an opener, where the log has none."""

    key: str
    opener: str
    closer: str
    needs: dict[str, Any] = {}  # noqa: RUF012
    cut: dict[str, Any] = {}  # noqa: RUF012  # what the closer holds, where the log has none


_TEXT = _Span("messageId", "TEXT_MESSAGE_START", "TEXT_MESSAGE_END", {"role": "assistant"})
_THOUGHT = _Span("messageId", "REASONING_MESSAGE_START", "REASONING_MESSAGE_END", {"role": "reasoning"})
_REASONING = _Span("messageId", "REASONING_START", "REASONING_END")
_CALL = _Span(
    "toolCallId", "TOOL_CALL_START", "TOOL_CALL_END", {"toolCallName": ""}, metadata(unfinished=True)
)
_STEP = _Span("stepName", "STEP_STARTED", "STEP_FINISHED")
_SUB_AGENT = _Span(
    "subagentRunId",
    "SUBAGENT_STARTED",
    "SUBAGENT_ERROR",
    {"name": ""},
    {"message": "the log stops before its end", "code": "cut_off"},
)
_INSIDE = {"TEXT_MESSAGE_CONTENT": _TEXT, "REASONING_MESSAGE_CONTENT": _THOUGHT, "TOOL_CALL_ARGS": _CALL}
_SPANS = {
    **{
        name: span
        for span in (_TEXT, _THOUGHT, _REASONING, _CALL, _STEP, _SUB_AGENT)
        for name in (span.opener, span.closer)
    },
    "SUBAGENT_FINISHED": _SUB_AGENT,
    **_INSIDE,
}


class Relay(RunWriter):
    def __init__(self, names: dict[str, str], shown: Callable[[Any], Any], first: AgUiEvent) -> None:
        super().__init__(names, shown)
        self._first = first
        self._last: AgUiEvent | None = None
        self._open: dict[tuple[str, str, str | None], tuple[_Span, dict[str, str]]] = {}
        # Arguments wait until they are whole, since a secret can lie across two pieces.
        self._arguments: dict[str, list[AgUiEvent]] = {}
        self._chunks: dict[ToolUse, list[AgUiEvent]] = {}
        self._unannounced: ToolUse | None = None  # its first chunk, which opens it, has yet to be sent

    def start(self) -> AgUiEvent:
        return self._masked(self._first) | self.names if self._first else super().start()

    def add(self, step: Step, event: Event | None) -> Iterable[AgUiEvent] | None:
        return None if type(step.activity) is do.Other else ()

    def relay(self, event: AgUiEvent, steps: list[Step]) -> Iterator[AgUiEvent]:
        kind = event["type"]
        call = None  # the tracker knows which call a chunk goes on with
        for step in steps:
            if type(step.activity) is do.ToolCallDelta:
                call = step.call if kind == "TOOL_CALL_CHUNK" else None
            elif step.call:
                yield from self._release(self._chunks.pop(step.call, []))
                if type(step.activity) is not do.ToolCall and step.call.id in self._arguments:  # cut short
                    yield from self._in_span(
                        {"type": _CALL.closer, _CALL.key: step.call.id, **_CALL.cut}, _CALL
                    )
        if self._unannounced is not call:
            yield from self._announce()
        if kind == "MESSAGES_SNAPSHOT":  # it can give a call to another agent, before our late pieces go out
            for pieces in self._arguments.values():
                pieces[:] = [without(piece, "subagentRunId") for piece in pieces]
        if call in self._chunks:
            self._chunks[call].append(event if call is self._unannounced else event | {"toolCallId": call.id})
        elif call:
            self._chunks[call], self._unannounced = [event], call
        elif steps and type(steps[-1].activity) is do.End:
            self._last = self._masked(event) | (self.names if kind == "RUN_FINISHED" else {})
        elif span := _SPANS.get(kind):
            yield from self._in_span(event, span)
        elif kind not in ("RUN_STARTED", "RUN_FINISHED"):
            yield self._masked(event)

    def finish(self, end: do.End, code: str | None = None) -> Iterator[AgUiEvent]:
        for pieces in self._chunks.values():
            *whole, last = self._release(pieces)
            yield from [*whole, last | _CALL.cut]
        if not self._last or self._last["type"] == "RUN_FINISHED":  # an error needs nothing closed
            for span, names in reversed(list(self._open.values())):
                yield from self._in_span({"type": span.closer, **names, **span.cut}, span)
        for pieces in self._arguments.values():
            yield from self._release(pieces)
        yield from [self._last] if self._last else super().finish(end, code)

    def _in_span(self, event: AgUiEvent, span: _Span) -> Iterator[AgUiEvent]:
        kind, id = event["type"], event[span.key]
        names = {key: event[key] for key in (span.key, "subagentRunId") if key in event}
        key = span.opener, id, event.get("subagentRunId") if span is _STEP else None
        if kind == (span.opener if key in self._open else _CALL.closer):  # it would say nothing new
            return
        if key not in self._open:
            # Only a step's closer needs its agent, and a snapshot can give a message to another.
            self._open[key] = span, names if span is _STEP else {span.key: id}
            if kind != span.opener:  # the log begins in the middle
                yield {"type": span.opener, **names, **span.needs}
        if kind != span.opener and kind not in _INSIDE:
            del self._open[key]
            if span is _CALL:
                yield from self._release(self._arguments.pop(id, []))
        if kind == "TOOL_CALL_ARGS":
            self._arguments.setdefault(id, []).append(event)
        else:
            yield self._masked(event)

    def _announce(self) -> Iterator[AgUiEvent]:
        """Another event comes between a call's chunks. So the call opens now, and its late chunks name it."""
        call, self._unannounced = self._unannounced, None
        if call in self._chunks:
            self._chunks[call] = [piece | {"toolCallId": call.id} for piece in self._chunks[call]]
            yield self._masked(without(self._chunks[call][0], "delta"))

    def _release(self, pieces: list[AgUiEvent]) -> list[AgUiEvent]:
        """The pieces of one call's arguments: as they came, unless they hold a secret."""
        text = "".join(piece.get("delta", "") for piece in pieces)
        out = list(map(self._masked, pieces))
        if (shown := self._shown(text)) != text:
            out = [out[0] | {"delta": delta} for delta in deltas(shown)]
        pieces.clear()
        return out

    def _masked(self, event: AgUiEvent) -> AgUiEvent:
        """Not its ids, nor a piece of text: the agent's own words are shown as they are."""
        kept = {
            key: value
            for key, value in event.items()
            if isinstance(value, str) and (key == "delta" or key.endswith("Id"))
        }
        shown: AgUiEvent = self._shown(event)
        return shown | kept
