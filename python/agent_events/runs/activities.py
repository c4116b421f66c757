"""A small vocabulary for what an agent does. Each family maps its events to it, and every view reads only it.

`agent` is a sub-agent's id, or None for the root agent.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from ..runtime.extras import family_extra
from ..runtime.models import Event, UnknownEvent

_MESSAGE_KEYS = ("message", "error", "reason", "name")


@dataclass(slots=True)
class Start:
    """A run is under way that will mark its end. If no `End` follows, it was cut off."""

    agent: None = None


@dataclass(slots=True)
class End:
    success: bool
    reason: str = ""
    structured_output: dict[str, Any] | None = None
    agent: None = None


@dataclass(slots=True)
class Text:
    """A piece of the agent's text, which may hold half an emoji. A `whole` one is a message in itself."""

    text: str
    agent: str | None = None
    whole: bool = False
    first: bool = False  # of a new message


@dataclass(slots=True)
class Reasoning:
    """As `Text`, for the model's thinking."""

    text: str
    agent: str | None = None
    whole: bool = False
    first: bool = False  # of a new message


@dataclass(slots=True)
class ToolCallDelta:
    """A call is being written. It may never become a `ToolCall`, or become one with other arguments."""

    id: str
    name: str | None
    text: str
    agent: str | None = None


@dataclass(slots=True)
class ToolCall:
    """Ids are unique only within one agent, and only until their result."""

    id: str
    name: str
    arguments: Any
    agent: str | None = None


@dataclass(slots=True)
class ToolResult:
    """A call may have none, or several. The call itself may not have been seen."""

    id: str
    name: str
    result: Any
    failed: bool = False
    agent: str | None = None

    def __post_init__(self) -> None:
        if self.failed:  # then it can be a raw error object
            self.result = message_of(self.result)


@dataclass(slots=True)
class SubAgent:
    """`agent` is its parent."""

    id: str
    status: Literal["running", "completed", "failed"]
    name: str | None = None
    agent: str | None = None


@dataclass(slots=True)
class Phase:
    name: str
    label: str = ""
    finished: bool = False
    agent: None = None


@dataclass(slots=True)
class Usage:
    """The tokens of one model call, or of several. Never a running total."""

    input_tokens: int = 0
    output_tokens: int = 0
    total_tokens: int = 0
    requests: int = 0
    unreported: int = 0  # calls that gave no figures
    agent: str | None = None


@dataclass(slots=True)
class Error:
    message: str
    agent: str | None = None


@dataclass(slots=True)
class Other:
    """An event with no counterpart here. `note` is safe to show. With none, a timeline leaves it out."""

    note: str | None = None
    agent: str | None = None


Activity: TypeAlias = (
    Start
    | End
    | Text
    | Reasoning
    | ToolCallDelta
    | ToolCall
    | ToolResult
    | SubAgent
    | Phase
    | Usage
    | Error
    | Other
)
Mapper: TypeAlias = Callable[[Any], Iterable[Activity]]


class Activities:
    """Maps one stream's events, in order. An event that only repeats the last one gives nothing."""

    def __init__(self) -> None:
        self._mappers: dict[str | None, Mapper] = {}

    def of(self, event: Event) -> Iterable[Activity]:
        family = None if type(event) is UnknownEvent else event.family
        if (mapper := self._mappers.get(family)) is None:
            make = family_extra(family, "activities", "Mapper")
            mapper = self._mappers[family] = make() if make else _unmapped
        return mapper(event)


def message_of(error: Any) -> str:
    """What can be shown of an error. The rest of an error object can hold prompts and credentials."""
    while isinstance(error, dict):
        error = next((error[key] for key in _MESSAGE_KEYS if error.get(key)), None)
    return error if isinstance(error, str) and error else "an error with no message"


def join_halves(text: str) -> str:
    """`text` with the two halves of each emoji made one character."""
    return (
        text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    )


def _unmapped(event: Event) -> Iterable[Activity]:
    return [Other(event.type)]
