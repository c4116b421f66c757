"""Tells whose each event of a stream is, and in which layout."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..runtime import jsontext
from ..runtime.bundles import family_names
from ..runtime.errors import InvalidEvent
from ..runtime.families import families_by_type, get_family, owners_of, settle
from ..runtime.family import Family, unknown_event
from ..runtime.models import Event, UnknownEvent


class Decoder:
    """Makes events of one stream's texts and objects."""

    def __init__(
        self,
        family: str | None = None,
        *,
        allow_unknown: bool = True,
        canonical: bool = False,
        strict: bool = False,
    ) -> None:
        self.family = family  # the last event's
        self.converted = 0  # events that came in a native layout
        self._names = (family,) if family else family_names()
        self._owners = {tag: [family] for tag in get_family(family).models} if family else families_by_type()
        self._allow_unknown = allow_unknown
        self._canonical = canonical
        self._strict = strict
        # A short cut for the types met so far that only one family has.
        self._usual: dict[str, tuple[str, Callable[[Any], object], Callable[[Any], Event]]] = {}

    def from_text(self, text: bytes) -> Event:
        value = jsontext.load(text)
        try:
            name, to_canonical, validate = self._usual[value["type"]]
            if to_canonical(value) is value:
                event = validate(value)
                self.family = name
                return event
        except (KeyError, TypeError, ValueError):
            pass
        return self._event(value, text)

    def from_object(self, source: object) -> Event:
        if isinstance(source, Event):
            if isinstance(source, UnknownEvent) or source.family not in self._names:
                return self._event(jsontext.load(source.to_dict()), source)
            self.family = source.family
            return source
        forms = (get_family(name).native.from_object(source) for name in self._likeliest_first())
        plain = next((form for form in forms if form is not source), source)
        return self._event(jsontext.load(plain), source)

    def _event(self, value: Any, raw: object) -> Event:
        try:
            owners = self._owners[value["type"]]
        except (KeyError, TypeError):
            return self._unfamiliar(value, raw)
        if len(owners) == 1:
            family = get_family(owners[0])
            if not self._strict:
                self._usual[value["type"]] = (
                    family.name,
                    family.native.to_canonical,
                    family.validators[value["type"]],
                )
            return self._build(family, value, raw)
        return settle(value, owners, self.family, lambda family: self._build(family, value, raw))

    def _unfamiliar(self, value: Any, raw: object) -> Event:
        for name in self._likeliest_first() if isinstance(value, dict) and not self._canonical else ():
            family = get_family(name)
            try:
                canonical = family.native.to_canonical(value)
            except InvalidEvent as error:
                error.raw = raw
                raise
            # A type that only another family has must not pass as an unknown one of this.
            if canonical is not value and name in (owners_of(canonical) or [name]):
                self.converted += 1
                self.family = name
                return family.build(canonical, raw, self._allow_unknown, self._strict)
        return unknown_event(value, raw, self._owners, self.family, self._allow_unknown)

    def _build(self, family: Family[Event], value: dict[str, Any], raw: object) -> Event:
        canonical = value if self._canonical else family.native.to_canonical(value)
        event = family.build(canonical, raw, self._allow_unknown, self._strict)
        self.family = family.name
        if canonical is not value:
            self.converted += 1
        return event

    def _likeliest_first(self) -> tuple[str, ...]:
        return (self.family, *self._names) if self.family else self._names
