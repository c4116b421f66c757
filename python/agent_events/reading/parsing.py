"""`parse`, for an event of any family."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..contract.naming import FamilyLike, find_family
from ..runtime import jsontext
from . import choosing
from .decoder import Decoder, Options

if TYPE_CHECKING:
    from ..runtime.events import Event


def parse(
    source: object, *, family: FamilyLike | None = None, type: str | None = None, allow_unknown: bool = False
) -> Event:
    """The event that canonical JSON (bytes, str or dict) holds. Raises `InvalidEvent`.

    With no `family` it is a built-in one's. `type` is the event's type, where something outside it says so.
    """
    chosen, value = None if family is None else find_family(family), jsontext.load(source)
    if chosen is None:
        name = type or value.get("type") if isinstance(value, dict) else None
        owners = choosing.BUILT_IN.owners.get(name, []) if isinstance(name, str) else []
        if len(owners) != 1:
            decoder = Decoder(Options(allow_unknown=allow_unknown, canonical=True))
            return decoder.bare(value, source, type).event()
        [chosen] = owners
    event: Event = chosen.build(value, source, allow_unknown, type)
    return event
