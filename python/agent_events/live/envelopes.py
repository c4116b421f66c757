"""Writes the envelope that gives an event a time and a run: CloudEvents 1.0, as JSON."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from itertools import count, starmap
from uuid import uuid4

from ..reading.envelopes import NO_FAMILY
from ..runs.activities import Other
from ..runs.records import Run
from ..runs.tracker import Tracker
from ..runtime.envelope import Envelope
from ..runtime.events import Event, dumps, family_of
from ..runtime.jsontext import as_line, encode
from .attributes import for_json_data

_MOST_NOTICES = 100


class CloudEvents:
    """Gives each envelope an id that no other has, whichever process writes it."""

    def __init__(self) -> None:
        self._ids = map(f"{uuid4()}-{{}}".format, count(1))

    def wrap(self, event: Event, envelope: Envelope) -> str:
        """One line of JSON. The attributes of an envelope that was read are written as they were."""
        attributes = {
            "specversion": "1.0",
            "id": next(self._ids),
            "source": "agent-events",
            "type": f"{event.family or NO_FAMILY}.{event.type}",
        } | for_json_data(envelope.attributes or {"datacontenttype": "application/json"})
        if envelope.run:
            attributes["subject"] = envelope.run
        if envelope.time and not attributes.get("time"):
            attributes["time"] = _rfc3339(envelope.time)
        return f'{as_line(encode(attributes)[0])[:-1]},"data":{dumps(event)}}}'


class RunNamer:
    """Gives the run id for the envelope of each event of one source, to keep it apart from others."""

    def __init__(self, spare_id: str) -> None:
        self._spare_id = spare_id
        self._tracker = Tracker()

    def named(self, event: Event) -> Event:
        return event.within((event.envelope or Envelope())._replace(run=self.run_of(event)))

    def run_of(self, event: Event) -> str | None:
        """None where every event names its run itself."""
        if event.envelope and event.envelope.run:
            return event.envelope.run
        if (family := family_of(event)) and hasattr(family.hooks.mapper, "run_of"):
            return None
        with suppress(Exception):  # a fault in a mapper must not lose the event
            self._tracker.add(event)
        return self._tracker.latest.id or self._spare_id


def in_envelopes(events: Iterable[Event]) -> Iterator[Event]:
    """Each event of a log in an envelope, with the time and the run id that the log gives it."""
    tracker, runs = Tracker(), defaultdict[str | None, Run](Run)  # the latest run of each family
    waiting: list[tuple[Event, datetime | None, Run]] = []
    for event in events:
        steps = tracker.add(event)
        if steps and steps[-1].run.number:
            runs[event.family] = steps[-1].run
        waiting.append((event, steps[-1].activity.time if steps else None, run := runs[event.family]))
        # A run may be named only after a few notices, which belong to it too.
        family = family_of(event)
        is_notice = family and family.hooks.mapper and steps and isinstance(steps[-1].activity, Other)
        if run.id or not is_notice or len(waiting) == _MOST_NOTICES:
            yield from starmap(_in_envelope, waiting)
            waiting.clear()
    yield from starmap(_in_envelope, waiting)


def _in_envelope(event: Event, time: datetime | None, run: Run) -> Event:
    return event if event.envelope else event.within(Envelope(time, run.id))


def _rfc3339(time: datetime) -> str:
    return time.isoformat().replace("+00:00", "Z")
