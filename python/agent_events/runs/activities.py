"""A small vocabulary for what an agent does. Each family maps its events to it, for every view to read."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import Any, Literal, Protocol

from ..runtime.errors import InvalidEvent
from ..runtime.jsontext import load

MESSAGE_KEYS = ("message", "error", "reason", "name")
_EPOCH = datetime.fromtimestamp(0, UTC)


class Outcome(StrEnum):
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    CANCELLED = "cancelled"
    CUT_OFF = "cut_off"
    UNKNOWN = "unknown"  # the log marks no end


@dataclass(slots=True, kw_only=True)
class Activity:
    """`agent` is a sub-agent's id, or None for the root agent. `time` is only ever one that the log gives."""

    agent: str | None = None
    time: datetime | None = None


class Mapper(Protocol):
    """Maps the events of one stream, in order. An event that only repeats the last one gives nothing.

    Where each event names its run, add a static method `run_of(event) -> str | None`. Each run then has a
    mapper of its own, and an event that gives None goes to the run of the one before it.
    Where the events are AG-UI's, set `is_ag_ui = True`, and the AG-UI export passes them on.
    """

    def __call__(self, event: Any, /) -> Iterable[Activity]: ...


@dataclass(slots=True)
class Start(Activity):
    """A run is under way that will mark its end. If no `End` follows, it was cut off."""

    run: str | None = None


@dataclass(slots=True)
class End(Activity):
    """`seconds` and `steps` are the run's duration and the agent's count of its steps, if stated."""

    outcome: Outcome
    reason: str = ""
    structured_output: Any = None
    seconds: float | None = None
    steps: int | None = None


@dataclass(slots=True)
class MayEnd(Activity):
    """How the run turned out if the log stops here. It lapses when the root agent goes on working."""

    outcome: Outcome
    reason: str = ""


@dataclass(slots=True)
class Text(Activity):
    """A piece of the agent's text, which may hold half an emoji.

    A `whole` one is a message in itself, and another `message` id starts a new message.
    """

    text: str
    whole: bool = False
    message: str | None = None


@dataclass(slots=True)
class Reasoning(Activity):
    """As `Text`, for the model's thinking."""

    text: str
    whole: bool = False
    message: str | None = None


@dataclass(slots=True)
class ToolCallDelta(Activity):
    """A piece of a call's arguments, as JSON text. Only the piece that starts the call has a `name`."""

    id: str
    name: str | None = None
    text: str = ""


@dataclass(slots=True)
class ToolCallEnd(Activity):
    """The call's pieces are all there. Views get a `ToolCall` in its place."""

    id: str


@dataclass(slots=True)
class ToolCall(Activity):
    """Ids need be unique only within one agent, and only until their result.

    `afterwards` marks a call that is reported once it has run. It is timed from the event before.
    """

    id: str
    name: str | None
    arguments: Any
    afterwards: bool = False


@dataclass(slots=True)
class ToolResult(Activity):
    """A call may have none, or several. The call itself may not have been seen.

    One that `corrects` takes the place of the call's last result, as where a failure is only told afterwards.
    """

    id: str
    name: str | None = None
    result: Any = None
    failed: bool = False
    seconds: float | None = None
    corrects: bool = field(default=False, kw_only=True)

    def __post_init__(self) -> None:
        if self.failed:  # then it can be a raw error object
            self.result = message_of(self.result)


@dataclass(slots=True)
class NoResult(Activity):
    """From the tracker, never from a mapper: a call's agent or run has ended, and the call has no result."""


@dataclass(slots=True)
class SubAgent(Activity):
    """Its parent is `agent`, or the agent that made the tool call with the id `call`."""

    id: str
    status: Literal["running", "completed", "failed", "cancelled", "cut_off", "unknown"]
    name: str | None = None
    call: str | None = None
    reason: str = ""


@dataclass(slots=True)
class Phase(Activity):
    name: str
    label: str = ""
    finished: bool = False


@dataclass(slots=True)
class Model(Activity):
    """The agent works with this model."""

    name: str


@dataclass(slots=True)
class Usage(Activity):
    """The tokens of one model call, or of several. Never a running total.

    `input_tokens` includes the cache's. `total_tokens` is input plus output, unless it is given.
    """

    input_tokens: int = 0
    output_tokens: int = 0
    total_tokens: int = 0
    requests: int = 0
    unreported: int = 0  # calls that gave no figures
    cache_read_tokens: int = field(default=0, kw_only=True)
    cache_write_tokens: int = field(default=0, kw_only=True)
    model: str | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        self.total_tokens = self.total_tokens or self.input_tokens + self.output_tokens


@dataclass(slots=True)
class Error(Activity):
    """An error that does not itself end the run."""

    message: str


@dataclass(slots=True)
class Other(Activity):
    """An event with no counterpart here. `note` is safe to show. With none, a timeline leaves it out."""

    note: str | None = None


def message_of(error: Any) -> str:
    """What can be shown of an error. The rest of an error object can hold prompts and credentials."""
    while isinstance(error, dict):
        error = next((error[key] for key in MESSAGE_KEYS if error.get(key)), None)
    return error if isinstance(error, str) and error else "an error with no message"


def time_of(stamp: str | float | None) -> datetime | None:
    """ISO 8601 text, taken as UTC if it has no offset, or milliseconds since 1970. None if it is no time."""
    try:
        if isinstance(stamp, str):
            time = datetime.fromisoformat(stamp)
            return time if time.tzinfo else datetime.combine(time, time.time(), UTC)  # `replace` is slow
        return None if stamp is None else _EPOCH + timedelta(milliseconds=stamp)
    except (ValueError, OverflowError):
        return None


def decoded(text: str) -> Any:
    """The JSON value that `text` spells. If it spells none, as when it was cut short, `text` itself."""
    try:
        return load(text)
    except InvalidEvent:
        return text


def join_halves(text: str) -> str:
    """`text` with the two halves of each emoji made one character."""
    return (
        text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    )


def well_formed(text: str) -> str:
    """As `join_halves`, with a lone half replaced, which UTF-8 cannot carry."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
