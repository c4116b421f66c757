"""Writes the envelope that gives an event a time and a run: CloudEvents 1.0, as JSON."""

from __future__ import annotations

from datetime import datetime
from itertools import count
from uuid import uuid4

from ..reading.envelopes import NO_FAMILY
from ..runtime.envelope import Envelope
from ..runtime.events import Event, dumps
from ..runtime.jsontext import as_line, encode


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
        } | (envelope.attributes or {})
        if not envelope.attributes or "json" not in str(attributes.get("datacontenttype", "json")):
            attributes["datacontenttype"] = "application/json"
        if envelope.run:
            attributes["subject"] = envelope.run
        if envelope.time and not attributes.get("time"):
            attributes["time"] = _rfc3339(envelope.time)
        return f'{as_line(encode(attributes)[0])[:-1]},"data":{dumps(event)}}}'


def _rfc3339(time: datetime) -> str:
    return time.isoformat().replace("+00:00", "Z")
