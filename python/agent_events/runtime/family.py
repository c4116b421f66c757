"""One family's contract at run time. A family's `parse`, `is_valid` and `from_native` are its methods."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property, reduce
from operator import or_
from typing import Annotated, Any, Generic, Literal, TypeVar, overload

from pydantic import Field, TypeAdapter, ValidationError

from .bundles import installed_bundle
from .errors import InvalidEvent
from .explain import explain, explain_type
from .fastpath import STREAK, quick_is_valid
from .jsontext import SHORT_TEXT, Text, load
from .models import Event, UnknownEvent
from .native import Native, native_layouts

E = TypeVar("E", bound=Event)


class Family(Generic[E]):
    def __init__(self, name: str, models: Mapping[str, type[E]]) -> None:
        self.name = name
        self.models = models
        self.validators: dict[str, Callable[..., E]] = {
            tag: model.__pydantic_validator__.validate_python for tag, model in models.items()
        }
        self.is_valid = quick_is_valid(name, self._is_valid_exactly)
        # The first events take the exact path, which has nothing to compile.
        self._exact_turns = STREAK
        self._parse_closed: Callable[..., E] = self._first_parse
        self._free_form: set[type[E]] = set()

    @cached_property
    def native(self) -> Native:
        return native_layouts(self.name)

    @overload
    def parse(self, source: object, *, allow_unknown: Literal[False] = False) -> E: ...
    @overload
    def parse(self, source: object, *, allow_unknown: bool) -> E | UnknownEvent: ...
    def parse(self, source: object, *, allow_unknown: bool = False) -> E | UnknownEvent:
        """The event that canonical JSON (bytes, str or dict) holds. Raises `InvalidEvent`."""
        if self._exact_turns > 0:
            self._exact_turns -= 1
        elif (type(source) is bytes or type(source) is str) and len(source) <= SHORT_TEXT:
            # pydantic's own parser is quicker, but lets NaN into free-form values and unknown keys.
            try:
                parse_closed = self._parse_closed  # quicker than a method call on an attribute
                event = parse_closed(source, extra="forbid")
            except ValueError:
                declined = self.build(load(source), source, allow_unknown)
                self._exact_turns = STREAK
                return declined
            if type(event) in self._free_form:
                load(source)
            return event
        return self.build(load(source), source, allow_unknown)

    @overload
    def from_native(self, source: object, *, allow_unknown: Literal[False] = False) -> E: ...
    @overload
    def from_native(self, source: object, *, allow_unknown: bool) -> E | UnknownEvent: ...
    def from_native(self, source: object, *, allow_unknown: bool = False) -> E | UnknownEvent:
        """As `parse`, but also from any layout that the agent writes, and from its SDK's live objects."""
        if isinstance(source, Text):
            value = load(source)
        else:
            value = load(source.to_dict() if isinstance(source, Event) else self.native.from_object(source))
        return self.build(
            self.native.to_canonical(value) if isinstance(value, dict) else value, source, allow_unknown
        )

    def build(self, value: Any, raw: object, allow_unknown: bool, strict: bool = False) -> E | UnknownEvent:
        """The exact path, from a value that obeys the text rules. `strict` also refuses unknown keys."""
        try:
            validate = self.validators[value["type"]]
        except (KeyError, TypeError):
            return unknown_event(value, raw, self.models, self.name, allow_unknown)
        try:
            return validate(value, extra="forbid") if strict else validate(value)
        except ValidationError as error:
            problems = explain(installed_bundle(self.name), value, error)
            raise InvalidEvent(problems, raw, value["type"], self.name) from None

    def _is_valid_exactly(self, source: object) -> bool:
        try:
            value = load(source)
            self.validators[value["type"]](value)
        except (InvalidEvent, ValidationError, KeyError, TypeError):
            return False
        return True

    def _first_parse(self, text: str | bytes, extra: Literal["forbid"]) -> E:
        bundle = installed_bundle(self.name)
        self._free_form = {
            self.models[tag] for tag, event in bundle.events.items() if bundle.is_free_form(event)
        }
        union: Any = Annotated[reduce(or_, self.models.values()), Field(discriminator="type")]
        self._parse_closed = TypeAdapter(union).validator.validate_json
        return self._parse_closed(text, extra=extra)


def unknown_event(
    value: Any, raw: object, known: Mapping[str, object], family: str | None, allow_unknown: bool
) -> UnknownEvent:
    if allow_unknown and isinstance(value, dict) and isinstance(value.get("type"), str):
        return UnknownEvent.keep(value, family)
    raise explain_type(value, raw, known, family) from None
