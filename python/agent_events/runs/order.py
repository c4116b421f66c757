"""Checks the order of a log's events: each family's own rules, and that no run was cut off."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, Protocol

from ..runtime.errors import Code, Problem
from ..runtime.extras import family_extra
from ..runtime.models import Event, UnknownEvent
from .activities import Activities, Start
from .runs import Runs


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
        self._runs = Runs()
        self._may_have_ended = False  # on an event that could not be read

    def check(self, event: Event) -> Iterator[Breach]:
        if isinstance(event, UnknownEvent):
            return
        family = event.family
        if family not in self._rules:
            make = family_extra(family, "order", "Rules")
            self._rules[family] = make() if make else None
        if rules := self._rules[family]:
            yield from rules.check(event)
        for activity in self._activities.of(event):
            if type(activity) is Start and self._runs.awaits_end(family) and not self._may_have_ended:
                yield Breach(Problem("", Code.CUT_OFF, "a new run starts, and the last one was cut off"))
            self._runs.add(activity, family)
        self._may_have_ended = False

    def forgive(self) -> None:
        self._may_have_ended = True
        for rules in filter(None, self._rules.values()):
            rules.forgive()

    def close(self) -> Iterator[Breach]:
        if any(map(self._runs.awaits_end, self._rules)) and not self._may_have_ended:
            yield Breach(Problem("", Code.CUT_OFF, "the run is cut off: the log stops here, before its end"))
