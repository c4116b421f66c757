"""`parse`, for an event of any family."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..contract.naming import FamilyLike, find_family
from ..runtime import jsontext
from .decoder import Decoder, Options

if TYPE_CHECKING:
    from ..runtime.events import Event


def parse(
    source: object, *, family: FamilyLike | None = None, type: str | None = None, allow_unknown: bool = False
) -> Event:
    """The event that canonical JSON (bytes, str or dict) holds. Raises `InvalidEvent`.

    With no `family` it is a built-in one's. `type` is the event's type, where something outside it says so.
    """
    event: Event
    if family is None:
        decoder = Decoder(Options(allow_unknown=allow_unknown, canonical=True))
        event = decoder.bare(jsontext.load(source), source, type).event()
    else:
        event = find_family(family).parse(source, allow_unknown=allow_unknown, type=type)
    return event
