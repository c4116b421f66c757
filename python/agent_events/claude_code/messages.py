"""The blocks of one agent's messages as activities. With partial messages on, each block comes twice."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any, TypeAlias

from ..runs import activities as do
from . import generated as claude

Said: TypeAlias = type[do.Text] | type[do.Reasoning]

# Where the tools that time themselves say so, and how many of their units make a second.
_DURATIONS = {"totalDurationMs": 1000, "durationMs": 1000, "durationSeconds": 1}


class Draft:
    """What has been streamed of one model message."""

    def __init__(self, id: str | None = None, name: str = "") -> None:
        self._id = id
        self._name = name  # unique in the session, which `id` may not be
        self._calls: dict[int, str] = {}
        self._spoken: set[int] = set()
        self._to_be_repeated: Counter[Said] = Counter()

    def add(self, part: claude.StreamPart) -> Iterator[do.Activity]:
        match part:
            case claude.ContentBlockStart(
                content_block=claude.ToolUseBlock() | claude.ServerToolUseBlock() as call
            ):
                self._calls[part.index] = call.id
                yield do.ToolCallDelta(call.id, call.name)
            case claude.ContentBlockDelta(delta=claude.InputJsonDelta() as delta) if (
                part.index in self._calls
            ):
                yield do.ToolCallDelta(self._calls[part.index], text=delta.partial_json)
            case claude.ContentBlockStart(content_block=piece) | claude.ContentBlockDelta(delta=piece):
                said, text = _words(piece)
                if text:
                    self._to_be_repeated[said] += part.index not in self._spoken
                    self._spoken.add(part.index)
                    yield said(text, message=f"{self._name}.{part.index}")

    def finish(self, message: claude.ModelMessage) -> Iterator[do.Activity]:
        was_streamed = None in (self._id, message.id) or self._id == message.id
        for block in message.content:
            said, text = _words(block)
            if text and was_streamed and self._to_be_repeated[said]:
                self._to_be_repeated[said] -= 1
            elif text:
                yield said(text, whole=True)
            elif isinstance(block, claude.ToolUseBlock | claude.ServerToolUseBlock):
                yield do.ToolCall(block.id, block.name, block.input)
            elif isinstance(block, claude.ServerToolResultBlock):
                yield _server_result(block)
            elif isinstance(block, claude.ToolResultBlock):
                yield tool_result(block)
            else:
                yield do.Other()


def tool_result(block: claude.ToolResultBlock, details: Any = None) -> do.ToolResult:
    content = block.content
    if isinstance(content, list):
        content = "\n".join(
            part.text if isinstance(part, claude.TextBlock) else f"[{part.type}]" for part in content
        )
    return do.ToolResult(block.tool_use_id, None, content, bool(block.is_error), _seconds(details))


def _server_result(block: claude.ServerToolResultBlock) -> do.ToolResult:
    match block.content:
        case {"type": str(kind), **rest} if kind.endswith("_error"):
            return do.ToolResult(block.tool_use_id, None, rest.get("error_code", kind), True)
        case [{"text": str(text)}, *_] if block.is_error:
            return do.ToolResult(block.tool_use_id, None, text, True)
    return do.ToolResult(block.tool_use_id, None, block.content, bool(block.is_error))


def _seconds(details: Any) -> float | None:
    for key, per_second in _DURATIONS.items() if isinstance(details, dict) else ():
        if type(details.get(key)) in (int, float) and 0 <= details[key] < 2**53:
            return float(details[key] / per_second)
    return None


def _words(piece: object) -> tuple[Said, str]:
    if isinstance(piece, claude.ThinkingBlock | claude.ThinkingDelta):
        return do.Reasoning, piece.thinking
    return do.Text, piece.text if isinstance(piece, claude.TextBlock | claude.TextDelta) else ""
