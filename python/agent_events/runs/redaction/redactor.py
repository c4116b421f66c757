"""Redacts whole events, and checks that the log still tells the same story."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from dataclasses import astuple

from ...runtime.envelope import Envelope
from ...runtime.errors import Code, InvalidEvent, Problem
from ...runtime.events import Event, UnknownEvent, family_of
from ...runtime.family import Family
from ..records import Run
from ..tracker import Tracker
from .pseudonyms import Pseudonyms
from .signals import signals_of
from .values import Values, patterns_in

_NO_STAND_IN = "no stand-in was found that its schema accepts, so the event is left out"


class Redactor:
    """One redactor gives a string the same pseudonym wherever it comes."""

    def __init__(self) -> None:
        self._pseudonyms = Pseudonyms()
        self._values: dict[Family[Event], Values] = {}
        self._stories = _Story(), _Story()

    def redact(self, event: Event) -> Event:
        """Raises `InvalidEvent` where no valid event can stand for this one."""
        before, after = self._stories
        before.tracker.add(event)
        redacted = self._unknown(event) if isinstance(event, UnknownEvent) else self._known(event)
        if envelope := event.envelope:
            run = envelope.run and self._pseudonyms.plain(envelope.run)
            redacted = redacted.within(Envelope(envelope.time, run))
        after.tracker.add(redacted)
        return redacted

    def end_log(self) -> bool:
        """Whether the redacted log has the outcomes and the counts of the original."""
        before, after = self._stories
        self._stories = _Story(), _Story()
        return before.close() == after.close()

    def _unknown(self, event: Event) -> Event:
        family, name = family_of(event), self._pseudonyms.plain(event.type)
        tag = family.tag if family else "type"
        return UnknownEvent.keep({tag: name} if tag else {}, family, name)

    def _known(self, event: Event) -> Event:
        family, value = family_of(event), event.to_dict()
        assert family is not None
        bundle, kind = family.bundle, family.check(value, event, event.type)
        if (values := self._values.get(family)) is None:
            patterns = list(dict.fromkeys(patterns_in(bundle.document)))
            values = self._values[family] = Values(
                self._pseudonyms, signals_of(family.hooks.mapper), patterns
            )
        redacted = None
        with suppress(RecursionError):  # JSON within strings can nest past the limit on an event's depth
            redacted = values.redact(value, bundle.definition(kind.name))
        if bundle.kind_of(redacted, event.type) == kind and bundle.kind_of(redacted) == bundle.kind_of(value):
            return family.typed(kind)(redacted)
        raise InvalidEvent([Problem("", Code.BAD_FORMAT, _NO_STAND_IN)], event, event.type, family.name)


class _Story:
    """How many runs had each outcome, and their figures added up."""

    def __init__(self) -> None:
        self.tracker = Tracker(on_run=self._count)
        self._figures: Counter[tuple[str, int]] = Counter()

    def close(self) -> Counter[tuple[str, int]]:
        self.tracker.close()
        return self._figures

    def _count(self, run: Run) -> None:
        figures = 1, run.events, run.call_count, run.failed_calls, *astuple(run.usage)
        self._figures.update({(run.outcome, place): figure for place, figure in enumerate(figures)})
