"""A family of events, as a value."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from functools import cache, cached_property, partial
from operator import itemgetter
from typing import TYPE_CHECKING, Any, Generic, Literal, Protocol, TypeVar, overload

from .bundle import Bundle, Kind
from .errors import Code, InvalidEvent, Problem
from .hooks import Hooks
from .jsontext import Text, check_depth, load

if TYPE_CHECKING:
    from .events import Event, UnknownEvent

E = TypeVar("E", bound="Event", covariant=True)

_TEXTS = (bytes, str)
# The engine would take a byte order mark or UTF-16, which have no quote for their second byte.
_QUOTES = (ord('"'), '"')
_LONG = 8192  # from here, bounding the numbers of a free-form value costs more than decoding it


class IsValid(Protocol):
    def __call__(self, source: object, type: str | None = None) -> bool: ...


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

    @cached_property
    def is_valid(self) -> IsValid:
        """A plain function, since on a short text each further call or attribute is a tenth of the time."""
        bundle = self.bundle

        def is_valid(source: object, type: str | None = None) -> bool:
            """Whether `parse` would succeed."""
            text: Any = source
            try:
                if type is None and text.__class__ in _TEXTS and len(text) < _LONG and text[1] in _QUOTES:  # noqa: SIM102
                    if bundle.accepts_text(text):
                        return True
            except (ValueError, IndexError):
                pass
            try:
                return bundle.kind_of(load(source), type) is not None
            except InvalidEvent:
                return False

        return is_valid

    def are_valid(self, texts: list[bytes]) -> bool:
        """Whether every text is valid. Short ones take no Python call each."""
        with suppress(ValueError, IndexError):
            are_short = max(map(len, texts)) < _LONG and {*map(itemgetter(1), texts)} <= {*_QUOTES}
            if are_short and all(map(self.bundle.accepts_text, texts)):
                return True
        return all(map(self.is_valid, texts))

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


def exported(function: IsValid, module: str) -> IsValid:
    """Gives a family's `is_valid` the name under which `module` exports it, so that it pickles."""
    named: Any = function
    named.__module__, named.__qualname__ = module, "is_valid"
    return function
