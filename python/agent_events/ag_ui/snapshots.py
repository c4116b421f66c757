"""What a run tells only in a `MESSAGES_SNAPSHOT`, which also repeats the history of the whole thread."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import takewhile

from ..runs import activities as do
from . import generated as ag
from .streams import Recent


class Snapshots:
    """A snapshot may rename messages, so what a run has streamed stands for all of its kind."""

    def __init__(self) -> None:
        self._history: Recent[str, None] = Recent()  # the ids of earlier runs' messages
        self._turn: list[ag.Message] = []  # what the last snapshot holds after the user's last message
        self._streamed: set[type] = set()
        self._unanswered: Recent[str, str | None] = Recent()  # the agent of each call

    def start(self, given: Sequence[ag.Message]) -> None:
        for message in *self._turn, *given:
            self._history[message.id] = None
        self._turn, self._streamed, self._unanswered = [], set(), Recent()

    def keep(self, messages: Sequence[ag.Message]) -> None:
        self._turn = list(takewhile(lambda message: message.role != "user", reversed(messages)))[::-1]

    def note(self, activity: do.Activity) -> None:
        self._streamed.add(type(activity))
        if type(activity) is do.ToolCallDelta:
            self._unanswered[activity.id] = activity.agent
        elif type(activity) is do.ToolResult:
            self._unanswered.pop(activity.id, None)
        elif type(activity) is do.Text and activity.message:
            self._history[activity.message] = None

    def untold(self) -> Iterator[do.Activity]:
        """For the end of a run, when nothing more can be streamed."""
        for message in self._turn:
            if message.id in self._history:
                continue
            if isinstance(message, ag.AssistantMessage):
                yield from self._said(message)
            elif isinstance(message, ag.ToolMessage) and message.tool_call_id in self._unanswered:
                id, result = message.tool_call_id, message.error or text_of(message.content)
                yield do.ToolResult(id, None, result, bool(message.error), agent=self._unanswered.pop(id))
        self.start(())

    def _said(self, message: ag.AssistantMessage) -> Iterator[do.Activity]:
        agent = message.subagent_run_id
        if message.content and do.Text not in self._streamed:
            yield do.Text(message.content, whole=True, agent=agent)
        if do.ToolCallDelta not in self._streamed:
            for call in message.tool_calls or ():
                self._unanswered[call.id] = agent
                arguments = do.decoded(call.function.arguments or "{}")
                yield do.ToolCall(call.id, call.function.name, arguments, agent=agent)


def text_of(content: str | Sequence[ag.ContentPart]) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(part.text if isinstance(part, ag.TextPart) else f"[{part.type}]" for part in content)
