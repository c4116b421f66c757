"""Checks the order of a log's events: each family's own rules, and that no run was cut off."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, Protocol
from weakref import WeakKeyDictionary

from ..runtime.display import printable, shorten
from ..runtime.errors import Code, Problem
from ..runtime.events import Event, UnknownEvent, family_of
from .activities import End
from .records import Run
from .tracker import Stream, Tracker


class Breach(NamedTuple):
    problem: Problem
    is_warning: bool = False


def breach(message: str, pointer: str = "", *, is_warning: bool = False) -> Breach:
    """What a family's order rules yield. `pointer` is the place in the event, and a warning does not fail."""
    return Breach(Problem(pointer, Code.OUT_OF_ORDER, message), is_warning)


class Rules(Protocol):
    """A family's order rules, for one stream of its events."""

    def check(self, event: Any, /) -> Iterable[Breach]: ...

    def forgive(self) -> None:
        """An event could not be read. It may have been any event, so the next must not be blamed for it."""


class OrderCheck:
    def __init__(self) -> None:
        self._tracker = Tracker()
        # Weak, so that a stream's rules go when the tracker lets go of it.
        self._rules: WeakKeyDictionary[Stream, Rules | None] = WeakKeyDictionary()
        self._stream: Stream | None = None  # the latest event's
        self._current: Rules | None = None  # that stream's
        self._early_doubts = 0  # unreadable events before the first readable one
        self._excused: Run | None = None  # the event after its latest could not be read, and may be its end

    def check(self, event: Event) -> Iterator[Breach]:
        if type(event) is UnknownEvent:
            return
        steps, stream = self._tracker.add(event), self._tracker.stream
        if stream is not self._stream:
            if stream not in self._rules:
                make = family.hooks.order if (family := family_of(event)) else None
                self._rules[stream] = make() if make else None
            self._stream, self._current = stream, self._rules[stream]
        if rules := self._current:
            for _ in range(self._early_doubts):
                rules.forgive()
            yield from rules.check(event)
        for step in steps:
            if type(step.activity) is End and self._is_cut_off(step.run):
                name = _name(step.run) or "the last one"
                yield _cut_off_breach(f"a new run starts, and {name} was cut off")
        self._early_doubts, self._excused = 0, None

    def forgive(self) -> None:
        self._excused = self._tracker.stream.progress.run
        self._early_doubts += not self._rules
        for rules in filter(None, self._rules.values()):
            rules.forgive()

    def close(self) -> Iterator[Breach]:
        for step in self._tracker.close():
            if type(step.activity) is End and self._is_cut_off(step.run):
                name = _name(step.run) or "the run"
                yield _cut_off_breach(f"{name} is cut off: the log stops here, before its end")

    def _is_cut_off(self, run: Run) -> bool:
        return run.owes_end and not run.end and run is not self._excused


def _name(run: Run) -> str | None:
    return run.id and f'the run "{printable(shorten(run.id))}"'


def _cut_off_breach(message: str) -> Breach:
    return Breach(Problem("", Code.CUT_OFF, message))
