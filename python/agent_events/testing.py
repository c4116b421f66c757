"""Hypothesis strategies for testing code that consumes events. Install the `testing` extra."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from types import ModuleType
from typing import Any, TypeAlias, TypeVar, overload

from .runtime.bundles import family_names, installed_bundle
from .runtime.display import suggestion
from .runtime.families import families_by_type, get_family
from .runtime.limits import MAX_INTEGER
from .runtime.models import Event

try:
    from hypothesis import strategies as st
    from hypothesis_jsonschema import from_schema
except ImportError as error:
    raise ImportError("agent_events.testing needs this package's `testing` extra") from error

__all__ = ["event_dicts", "events", "invalid_dicts", "mutations"]

E = TypeVar("E", bound=Event)
Choice: TypeAlias = str | ModuleType | type[Event]

_SCALARS = (None, True, 0, -1, 1.0, 0.5, MAX_INTEGER + 1, "", "1", "?\n")
_REPLACEMENTS: tuple[object, ...] = (*_SCALARS, [], [None], {}, {"?": None})


@overload
def events(*choices: type[E]) -> st.SearchStrategy[E]: ...
@overload
def events(*choices: Choice) -> st.SearchStrategy[Event]: ...
def events(*choices: Choice) -> st.SearchStrategy[Event]:
    """Valid, typed events. A choice is a family, its name, an event class or a type; the default is all."""
    return st.one_of([_dicts(name, tag).map(get_family(name).parse) for name, tag in _chosen(choices)])


def event_dicts(*choices: Choice) -> st.SearchStrategy[dict[str, Any]]:
    """As `events`, but the JSON objects, made from the schemas alone."""
    return st.one_of([_dicts(name, tag) for name, tag in _chosen(choices)])


def invalid_dicts(*choices: Choice) -> st.SearchStrategy[dict[str, Any]]:
    """JSON objects that are one change away from a valid event, and that its family refuses."""

    def spoilt(name: str, tag: str) -> st.SearchStrategy[dict[str, Any]]:
        is_valid = get_family(name).is_valid
        return _dicts(name, tag).flatmap(
            lambda value: st.sampled_from([each for each in mutations(value) if not is_valid(each)])
        )

    return st.one_of([spoilt(name, tag) for name, tag in _chosen(choices)])


def mutations(value: Any) -> Iterator[Any]:
    """Copies of an object or array with one change each: a key dropped or added, or a value replaced."""
    if isinstance(value, dict):
        yield value | {"unknown key": 1}
        for key, item in value.items():
            yield {other: value[other] for other in value if other != key}
            yield from (value | {key: changed} for changed in (*_REPLACEMENTS, *mutations(item)))
    elif isinstance(value, list) and value:
        yield from ([changed, *value[1:]] for changed in (*_REPLACEMENTS, *mutations(value[0])))


@cache
def _dicts(family: str, tag: str) -> st.SearchStrategy[Any]:
    bundle = installed_bundle(family)
    schema = bundle.events[tag]

    def inlined(part: Any) -> Any:
        if isinstance(part, dict):
            part = bundle.resolve(part) if isinstance(part.get("$ref"), str) else part
            return {key: inlined(item) for key, item in part.items()}
        return [inlined(item) for item in part] if isinstance(part, list) else part

    return st.deferred(lambda: from_schema(inlined(schema)))


def _chosen(choices: tuple[Choice, ...]) -> list[tuple[str, str]]:
    every = [(name, tag) for tag, names in families_by_type().items() for name in names]
    chosen = []
    for choice in choices:
        if isinstance(choice, type):
            found = [(name, tag) for name, tag in every if issubclass(get_family(name).models[tag], choice)]
        else:
            word = choice if isinstance(choice, str) else choice.__name__.rpartition(".")[2]
            found = [pair for pair in every if word in pair]
        if not found:
            hint = suggestion(str(choice), [*family_names(), *families_by_type()])
            raise ValueError(f"{choice!r} is no family and no event type{hint}")
        chosen += found
    return chosen or every
