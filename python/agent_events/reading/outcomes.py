"""What has passed the verdict, before any model is built."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from ..runtime.bundle import Kind
    from ..runtime.envelope import Envelope
    from ..runtime.events import Event
    from ..runtime.family import Family


class Valid(NamedTuple):
    """The texts of valid canonical events, as they were written."""

    family: Family[Any]
    texts: list[bytes]


class Checked(NamedTuple):
    """One event in its canonical form. It has no `kind` if its type is unknown."""

    family: Family[Any] | None
    type: str
    kind: Kind | None
    value: dict[str, Any]
    envelope: Envelope | None = None
    is_converted: bool = False

    def event(self) -> Event:
        family, type, kind, value, envelope, _ = self
        event: Event
        if family and kind:
            event = family.typed(kind)(value)
        else:
            from ..runtime.events import UnknownEvent

            event = UnknownEvent.keep(value, family, type)
        return event.within(envelope) if envelope else event
