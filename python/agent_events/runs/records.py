"""What the tracker knows of a run, of its agents and of their tool calls."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import datetime
from io import StringIO
from typing import Any

from .activities import Activity, End, MayEnd, Outcome, Usage, join_halves, well_formed
from .secrets import masking


@dataclass
class TokenUsage:
    """`input_tokens` includes the cache's. `unreported` counts the model calls that gave no figures."""

    input_tokens: int = 0
    output_tokens: int = 0
    total_tokens: int = 0
    requests: int = 0
    unreported: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def add(self, usage: Usage) -> None:
        figures = vars(self)
        for name in figures:
            figures[name] += getattr(usage, name)


@dataclass(slots=True, weakref_slot=True, eq=False)
class ToolUse:
    """A call that is not `complete` has no `arguments`; `partial_arguments` is what came of them."""

    id: str
    name: str | None
    agent: str | None
    started: datetime | None = None
    ended: datetime | None = None
    seconds: float | None = None
    arguments: Any = None
    complete: bool = False
    answered: bool = False
    failed: bool = False
    results: list[Any] = field(default_factory=list)  # filled only by a tracker that keeps details
    pieces: list[str] = field(default_factory=list, repr=False)

    @property
    def result(self) -> Any:
        """The last of `results`, or None."""
        return self.results[-1] if self.results else None

    @property
    def partial_arguments(self) -> str:
        return join_halves("".join(self.pieces))


@dataclass(slots=True, eq=False)
class Agent:
    """`id` is None for the root agent. `name`, `status` and `model` are None where the log does not say."""

    id: str | None
    name: str | None = None
    status: str | None = None
    parent: str | None = None
    model: str | None = None
    depth: int = 0
    usage: TokenUsage = field(default_factory=TokenUsage, repr=False)
    # These two are filled only by a tracker that keeps details.
    child_by_id: dict[str | None, Agent] = field(default_factory=dict, repr=False)
    said: StringIO = field(default_factory=lambda: StringIO(newline=""), repr=False)

    @property
    def children(self) -> list[Agent]:
        return list(self.child_by_id.values())

    @property
    def text(self) -> str:
        return join_halves(self.said.getvalue())


@dataclass(slots=True, eq=False)
class Run:
    """One run, as it stands. `number` counts a log's runs from 1, and is 0 until this one begins."""

    family: str | None = None
    id: str | None = None
    number: int = 0
    events: int = 0
    invalid: int = 0
    call_count: int = 0
    failed_calls: int = 0
    first_time: datetime | None = None
    starts_untimed: bool = field(default=False, repr=False)  # the event that marks its start has no time
    ended: datetime | None = None  # the latest time, once a second event has had one
    usage: TokenUsage = field(default_factory=TokenUsage, repr=False)
    owes_end: bool = field(default=False, repr=False)
    end: End | MayEnd | None = field(default=None, repr=False)  # as the log states it
    agents: dict[str | None, Agent] = field(default_factory=lambda: {None: Agent(None)}, repr=False)
    # These two are filled only by a tracker that keeps details.
    tool_calls: list[ToolUse] = field(default_factory=list, repr=False)
    errors: list[str] = field(default_factory=list, repr=False)

    @property
    def outcome(self) -> Outcome:
        """Were the log to stop here."""
        if self.end:
            return Outcome(self.end.outcome)
        return Outcome.CUT_OFF if self.owes_end else Outcome.UNKNOWN

    @property
    def success(self) -> bool | None:
        """None if the outcome is unknown."""
        return None if self.outcome is Outcome.UNKNOWN else self.outcome is Outcome.SUCCEEDED

    @property
    def reason(self) -> str:
        if self.end:
            return self.end.reason
        return "the log stops before the run's end" if self.owes_end else ""

    @property
    def structured_output(self) -> Any:
        return self.end.structured_output if isinstance(self.end, End) else None

    @property
    def started(self) -> datetime | None:
        """None where the log's first time for this run lies somewhere in its middle."""
        return None if self.starts_untimed else self.first_time

    @property
    def seconds(self) -> float | None:
        """The duration that the log states, or else the span of its times."""
        if isinstance(self.end, End) and self.end.seconds is not None:
            return self.end.seconds
        return seconds_between(self.first_time, self.ended)

    @property
    def steps(self) -> int | None:
        return self.end.steps if isinstance(self.end, End) else None

    @property
    def latest_time(self) -> datetime | None:
        return self.ended or self.first_time

    @property
    def root(self) -> Agent:
        return self.agents[None]

    @property
    def model(self) -> str | None:
        """The root agent's."""
        return self.root.model

    @property
    def text(self) -> str:
        """The root agent's."""
        return self.root.text

    def to_row(self, *, payloads: bool = False) -> dict[str, Any]:
        """The run as `agent-events runs --format json` prints it."""
        return {
            "family": self.family,
            "run": self.id and well_formed(self.id),
            "outcome": self.outcome.value,
            "reason": well_formed(masking(payloads)(self.reason)) or None,
            "started": self.started and self.started.isoformat().replace("+00:00", "Z"),
            "seconds": self.seconds,
            "events": self.events,
            "invalid": self.invalid,
            "tool_calls": self.call_count,
            "failed_calls": self.failed_calls,
            "usage": dict(vars(self.usage)) if self.usage else None,
        }


@dataclass(slots=True)
class Step:
    """An activity in its place. For a `SubAgent`, `agent` is that sub-agent.

    `first` says that this step opens its call, or that its text starts a new message.
    """

    run: Run
    activity: Activity
    agent: Agent
    call: ToolUse | None = None
    first: bool = False


def seconds_between(start: datetime | None, end: datetime | None) -> float | None:
    """None also where a clock has gone back."""
    return (end - start).total_seconds() if start and end and end >= start else None
