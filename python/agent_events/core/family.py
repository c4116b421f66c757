"""One family's contract at run time. A family's `parse`, `is_valid` and `from_native` are its methods."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import Any, Generic, Literal, TypeVar, overload

from pydantic import ValidationError

from . import jsontext
from .bundles import installed_bundle
from .errors import InvalidEvent
from .explain import explain, explain_type
from .fastpath import FastPath
from .models import Event, UnknownEvent
from .native import Native, native_layouts

E = TypeVar("E", bound=Event)


class Family(Generic[E]):
    def __init__(self, name: str, models: Mapping[str, type[E]]) -> None:
        self.name = name
        self.models = models
        self._validators = {
            tag: model.__pydantic_validator__.validate_python for tag, model in models.items()
        }

    @cached_property
    def fast_path(self) -> FastPath:
        return FastPath(installed_bundle(self.name))

    @cached_property
    def native(self) -> Native:
        return native_layouts(self.name)

    @overload
    def parse(self, source: object, *, allow_unknown: Literal[False] = False) -> E: ...
    @overload
    def parse(self, source: object, *, allow_unknown: bool) -> E | UnknownEvent: ...
    def parse(self, source: object, *, allow_unknown: bool = False) -> E | UnknownEvent:
        """The event that canonical JSON (bytes, str or dict) holds. Raises `InvalidEvent`."""
        return self.build(jsontext.load(source), source, allow_unknown)

    def is_valid(self, source: object) -> bool:
        """Whether `parse` would succeed. Much quicker than it on text."""
        text = source.encode(errors="surrogatepass") if type(source) is str else source
        if type(text) is bytes and self.fast_path.accepts(text):
            return True
        try:
            value = jsontext.load(source)
            self._validators[value["type"]](value)
        except (InvalidEvent, ValidationError, KeyError, TypeError):
            return False
        return True

    @overload
    def from_native(self, source: object, *, allow_unknown: Literal[False] = False) -> E: ...
    @overload
    def from_native(self, source: object, *, allow_unknown: bool) -> E | UnknownEvent: ...
    def from_native(self, source: object, *, allow_unknown: bool = False) -> E | UnknownEvent:
        """As `parse`, but also from any layout that the agent writes, and from its SDK's live objects."""
        plain = source.to_dict() if isinstance(source, Event) else self.native.from_object(source)
        value = jsontext.load(plain)
        return self.build(
            self.native.to_canonical(value) if isinstance(value, dict) else value, source, allow_unknown
        )

    def build(self, value: Any, raw: object, allow_unknown: bool, strict: bool = False) -> E | UnknownEvent:
        """The exact path, from a value that obeys the text rules. `strict` also refuses unknown keys."""
        try:
            validate = self._validators[value["type"]]
        except (KeyError, TypeError):
            return unknown_event(value, raw, self.models, self.name, allow_unknown)
        try:
            event: E = validate(value, extra="forbid") if strict else validate(value)
        except ValidationError as error:
            problems = explain(installed_bundle(self.name), value, error)
            raise InvalidEvent(problems, raw, value["type"], self.name) from None
        return event


def unknown_event(
    value: Any, raw: object, known: Mapping[str, object], family: str | None, allow_unknown: bool
) -> UnknownEvent:
    if allow_unknown and isinstance(value, dict) and isinstance(value.get("type"), str):
        return UnknownEvent.keep(value, family)
    raise explain_type(value, raw, known, family) from None
