"""A family of events, as a value."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar, overload

import msgspec

from .bundle import Bundle, Kind
from .errors import Code, InvalidEvent, Problem
from .hooks import Hooks
from .jsontext import Text, check_depth, load, load_each

if TYPE_CHECKING:
    from .events import Event, UnknownEvent

E = TypeVar("E", bound="Event", covariant=True)


@dataclass(frozen=True, repr=False)
class Family(Generic[E]):
    """Making one costs nothing: its bundle is read, and its models and hooks are imported, on first use.

    With no `load_models`, as for schemas named by their path, it gives events with no declared fields.
    """

    name: str
    bundle: Bundle = field(hash=False)
    types: tuple[str, ...]
    load_models: Callable[[], Mapping[str, type[E]]] | None = None
    load_hooks: Callable[[], Hooks] = Hooks
    # Globs of the files beside its logs that are not events.
    side_files: tuple[str, ...] = ()
    # Keys that mark a native wrapper, even on a value that would be valid as it stands.
    wrapper_keys: tuple[str, ...] = ()
    # It has no `to_canonical` hook, so a reader need not import it to ask about another family's event.
    canonical_only: bool = False
    # Its types are words that other agents may use too, so one that it refuses need not be its own.
    common_types: bool = False
    # These two are for the code that is generated from it: its own version, and names chosen by hand.
    version: str | None = None
    names: Mapping[str, str] = field(default_factory=dict, hash=False)

    def __repr__(self) -> str:
        return f"<Family {self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Family, tuple(getattr(self, each.name) for each in fields(self))

    @property
    def tag(self) -> str | None:
        """The key that holds an event's type, if one does."""
        return self.bundle.tag

    @cached_property
    def models(self) -> Mapping[str, type[E]]:
        """Each event's class, by the `name` of its `Kind`."""
        return self.load_models() if self.load_models else {}

    @cached_property
    def hooks(self) -> Hooks:
        return self.load_hooks()

    def is_valid(self, source: object, type: str | None = None) -> bool:
        try:
            value = load(source)
            if type is None:
                return self.bundle.engine(value)
        except InvalidEvent:
            return False
        except UnicodeEncodeError:  # half an emoji, which only `kind_of` can put to the engine
            pass
        return self.bundle.kind_of(value, type) is not None

    def are_valid(self, texts: list[bytes]) -> bool:
        """True only if every text is valid. It is for bulk, and takes half an emoji for invalid."""
        try:
            return all(map(self.bundle.engine, load_each(texts)))
        except (ValueError, RecursionError, msgspec.MsgspecError):
            return False

    def check(self, value: Any, raw: object, type: str | None = None) -> Kind:
        """Which event a value that obeys the text rules is. Raises `InvalidEvent`."""
        if kind := self.bundle.kind_of(value, type):
            return kind
        from .explain import explain

        raise explain(self.bundle, value, raw, type, self.name)

    @overload
    def parse(self, source: object, *, allow_unknown: Literal[False] = ..., type: str | None = ...) -> E: ...
    @overload
    def parse(self, source: object, *, allow_unknown: bool, type: str | None = ...) -> E | UnknownEvent: ...
    def parse(
        self, source: object, *, allow_unknown: bool = False, type: str | None = None
    ) -> E | UnknownEvent:
        return self.build(load(source), source, allow_unknown, type)

    def from_native(
        self, source: object, *, allow_unknown: bool = False, type: str | None = None
    ) -> E | UnknownEvent:
        value = load(source if isinstance(source, Text) else self.plain(source))
        canonical = self.hooks.to_canonical(value) if isinstance(value, dict) else value
        check_depth(canonical, source)
        return self.build(canonical, source, allow_unknown, type)

    def plain(self, source: object) -> object:
        """An event or a live object of this family's SDK as a dict. Anything else is returned as it is."""
        from .events import Event

        try:
            return source.to_dict() if isinstance(source, Event) else self.hooks.from_object(source)
        except InvalidEvent:
            raise
        except Exception as error:  # the SDK's own code runs here, on whatever the user's tools returned
            message = f"a {source.__class__.__name__} cannot be turned into JSON ({error.__class__.__name__})"
            raise InvalidEvent([Problem("", Code.NOT_JSON, message)], source, None, self.name) from None

    def build(
        self, value: Any, raw: object, allow_unknown: bool, type: str | None = None
    ) -> E | UnknownEvent:
        """The event that a value is, if it obeys the text rules and is canonical."""
        if kind := self.bundle.kind_of(value, type):
            return self.typed(kind)(value)
        named = value.get(self.tag) if type is None and isinstance(value, dict) else type
        if (
            allow_unknown
            and isinstance(value, dict)
            and isinstance(named, str)
            and not self.bundle.kinds_of(named)
        ):
            from .events import UnknownEvent

            return UnknownEvent.keep(value, self, named)
        return self.typed(self.check(value, raw, type))(value)

    @cached_property
    def typed(self) -> Callable[[Kind], Callable[[Any], E]]:
        """For a kind, the function that makes the event of a value which has passed `check`."""
        from .events import builder

        return cache(partial(builder, self))
