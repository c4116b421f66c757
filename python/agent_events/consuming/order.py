"""Checks the order of a log's events: each family's own rules, and that no run was cut off."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, Protocol

from ..core.errors import Code, Problem
from ..core.extras import family_extra
from ..core.models import Event, UnknownEvent
from .activities import Activities, Start
from .runs import Outcome, Runs


class Breach(NamedTuple):
    problem: Problem
    is_warning: bool = False


def breach(message: str, pointer: str = "", *, is_warning: bool = False) -> Breach:
    return Breach(Problem(pointer, Code.OUT_OF_ORDER, message), is_warning)


class Rules(Protocol):
    """What a family's `order.py` may define."""

    def check(self, event: Any) -> Iterable[Breach]: ...

    def forgive(self) -> None:
        """An event could not be read, so what it would have allowed is no breach."""


class OrderCheck:
    def __init__(self) -> None:
        self._rules: dict[str | None, Rules | None] = {}
        self._activities = Activities()
        self._runs: defaultdict[str | None, Runs] = defaultdict(Runs)  # a log may interleave families

    def check(self, event: Event) -> Iterator[Breach]:
        if isinstance(event, UnknownEvent):
            return
        if event.family not in self._rules:
            make = family_extra(event.family, "order", "Rules")
            self._rules[event.family] = make() if make else None
        if rules := self._rules[event.family]:
            yield from rules.check(event)
        runs = self._runs[event.family]
        for activity in self._activities.of(event):
            if type(activity) is Start and runs.latest is Outcome.CUT_OFF:
                yield Breach(Problem("", Code.CUT_OFF, "a new run starts, and the last one was cut off"))
            runs.add(activity)

    def forgive(self) -> None:
        for rules in filter(None, self._rules.values()):
            rules.forgive()

    def close(self) -> Iterator[Breach]:
        if any(runs.latest is Outcome.CUT_OFF for runs in self._runs.values()):
            yield Breach(Problem("", Code.CUT_OFF, "the run is cut off: the log stops here, before its end"))
