"""Tells whose each event of a stream is, and in which layout."""

from __future__ import annotations

from typing import Any

from ..catalog import FAMILIES
from ..contract.naming import FamilyLike, find_family
from ..runtime import jsontext
from ..runtime.errors import InvalidEvent
from ..runtime.events import Event, UnknownEvent, family_of
from ..runtime.explain import explain_type
from ..runtime.family import Family


class Decoder:
    """Makes events of one stream's texts and objects."""

    def __init__(
        self,
        family: FamilyLike | None = None,
        *,
        allow_unknown: bool = True,
        canonical: bool = False,
        strict: bool = False,
    ) -> None:
        self.converted = 0  # events that came in a native layout
        self._named = self._last = find_family(family) if family else None
        self._families = [self._named] if self._named else list(FAMILIES.values())
        self._allow_unknown, self._canonical, self._strict = allow_unknown, canonical, strict

    def from_text(self, text: bytes) -> Event:
        return self.from_value(jsontext.load(text), text)

    def from_object(self, source: object) -> Event:
        if isinstance(source, Event) and not isinstance(source, UnknownEvent):
            self._last = family_of(source)
            return source
        forms = (family.plain(source) for family in self._likeliest_first())
        return self.from_value(
            jsontext.load(next((form for form in forms if form is not source), source)), source
        )

    def from_value(self, value: Any, raw: object) -> Event:
        errors = []
        named = isinstance(value, dict) and value.get("type")
        for family in [
            each for each in self._likeliest_first() if named in each.types
        ] or self._likeliest_first():
            canonical = (
                family.hooks.to_canonical(value) if isinstance(value, dict) and not self._canonical else value
            )
            if self._named or canonical is not value or named in family.types:
                try:
                    return self._build(family, canonical, raw, canonical is not value)
                except InvalidEvent as error:
                    errors.append(error)
        if not errors and self._allow_unknown and isinstance(named, str):
            return UnknownEvent.keep(value, self._last)
        raise (
            errors[0]
            if errors
            else explain_type(value, raw, [name for each in self._families for name in each.types], None)
        )

    def _build(self, family: Family[Event], value: Any, raw: object, is_converted: bool) -> Event:
        event = family.build(value, raw, self._allow_unknown)
        if self._strict and not isinstance(event, UnknownEvent):
            from ..contract.unknown_keys import unknown_keys

            error = InvalidEvent(
                unknown_keys(family, value, family.check(value, raw)), raw, event.type, family.name
            )
            if error.problems:
                raise error
        self._last = family
        self.converted += is_converted
        return event

    def _likeliest_first(self) -> list[Family[Event]]:
        return sorted(self._families, key=lambda family: family != self._last)


def parse(source: object, *, family: FamilyLike | None = None, allow_unknown: bool = False) -> Event:
    """The event of any family that canonical JSON (bytes, str or dict) holds. Raises `InvalidEvent`."""
    return Decoder(family, allow_unknown=allow_unknown, canonical=True).from_value(
        jsontext.load(source), source
    )
