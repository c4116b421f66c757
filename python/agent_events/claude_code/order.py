"""The little that Claude Code guarantees of its order. A turn with no result is left to the cut-off check."""

from collections.abc import Iterator

from ..runs.order import Breach, breach
from . import generated as claude


class Rules:
    def __init__(self) -> None:
        self._blocks: dict[tuple[str | None, str | None], set[int]] = {}  # open, by session and agent
        self._unanswered: set[str] = set()
        self._doubts = 0  # unreadable events, each of which may explain one breach

    def forgive(self) -> None:
        self._doubts += 1

    def check(self, event: claude.StreamEvent) -> Iterator[Breach]:
        for found in self._breaches(event):
            if self._doubts:
                self._doubts -= 1
            else:
                yield found

    def _breaches(self, event: claude.StreamEvent) -> Iterator[Breach]:
        match event:
            case claude.PartialMessageEvent():
                writer = event.session_id, event.parent_tool_use_id
                blocks = self._blocks.pop(writer, set())
                yield from _stream(event.event, blocks)
                if blocks:
                    self._blocks[writer] = blocks
            case claude.AssistantEvent():
                calls = (block for block in event.message.content if isinstance(block, claude.ToolUseBlock))
                self._unanswered.update(call.id for call in calls)
            case claude.UserEvent(message=claude.UserMessage(content=list(content))):
                for index, block in enumerate(content):
                    if isinstance(block, claude.ToolResultBlock):
                        if block.tool_use_id not in self._unanswered:
                            # A resumed session can answer a call from before this log.
                            message = "no call of this id waits for a result"
                            yield breach(message, f"/message/content/{index}/tool_use_id", is_warning=True)
                        self._unanswered.discard(block.tool_use_id)


def _stream(part: claude.StreamPart, blocks: set[int]) -> Iterator[Breach]:
    match part:
        case claude.MessageStart():  # a request that is tried again leaves its blocks open
            blocks.clear()
        case claude.ContentBlockStart() | claude.ContentBlockDelta() | claude.ContentBlockStop():
            starts = isinstance(part, claude.ContentBlockStart)
            if starts == (part.index in blocks):
                yield breach(f"block {part.index} is {'already' if starts else 'not'} open", "/event/index")
            blocks.add(part.index)
            if isinstance(part, claude.ContentBlockStop):
                blocks.remove(part.index)
