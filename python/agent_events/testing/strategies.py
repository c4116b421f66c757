"""The strategies, and what their callers may choose."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from types import ModuleType
from typing import Any, TypeAlias, TypeVar, overload

from hypothesis import strategies as st

from ..catalog import FAMILIES
from ..contract.naming import find_family
from ..runtime.bundle import Kind
from ..runtime.display import suggestion
from ..runtime.events import Event, family_of, loaded_families
from ..runtime.family import Family
from .drawing import dicts_of

E = TypeVar("E", bound=Event)
Choice: TypeAlias = str | os.PathLike[str] | ModuleType | Family[Any] | type[Event]

_SCALARS = (None, True, 0, -1, 1.0, 0.5, 2**53, "", "1", "?\n")
_REPLACEMENTS: tuple[object, ...] = (*_SCALARS, [], [None], {}, {"?": None})
_MOST_MUTATIONS = 2000


@overload
def events(*choices: type[E]) -> st.SearchStrategy[E]: ...
@overload
def events(*choices: Choice) -> st.SearchStrategy[Event]: ...
def events(*choices: Choice) -> st.SearchStrategy[Event]:
    """Valid, typed events. A choice is a family, an event class or a type; by default, the built-in ones."""
    pairs = _chosen(choices)
    return st.one_of(
        [dicts_of(family, kind).map(partial(family.parse, type=kind.type)) for family, kind in pairs]
    )


def event_dicts(*choices: Choice) -> st.SearchStrategy[dict[str, Any]]:
    """As `events`, but the JSON objects, made from the schemas alone."""
    return st.one_of([dicts_of(family, kind) for family, kind in _chosen(choices)])


def invalid_dicts(*choices: Choice) -> st.SearchStrategy[dict[str, Any]]:
    """JSON objects that are one change away from a valid event, and that its family refuses."""

    def spoilt(family: Family[Any], value: dict[str, Any]) -> st.SearchStrategy[dict[str, Any]]:
        invalid = [each for each in islice(mutations(value), _MOST_MUTATIONS) if not family.is_valid(each)]
        return st.sampled_from(invalid) if invalid else st.nothing()

    return st.one_of(
        [dicts_of(family, kind).flatmap(partial(spoilt, family)) for family, kind in _chosen(choices)]
    )


def mutations(value: Any) -> Iterator[Any]:
    """Copies of an object or array with one change each: a key dropped or added, or a value replaced."""
    if isinstance(value, dict):
        yield value | {"unknown key": 1}
        for key, item in value.items():
            yield {other: value[other] for other in value if other != key}
            yield from (value | {key: changed} for changed in chain(_REPLACEMENTS, mutations(item)))
    elif isinstance(value, list) and value:
        yield from ([changed, *value[1:]] for changed in chain(_REPLACEMENTS, mutations(value[0])))


def _chosen(choices: tuple[Choice, ...]) -> list[tuple[Family[Any], Kind]]:
    return [pair for choice in choices or FAMILIES.values() for pair in _kinds_of(choice)]


def _kinds_of(choice: Choice) -> list[tuple[Family[Any], Kind]]:
    if isinstance(choice, type):
        families = [own] if (own := family_of(choice)) else list(FAMILIES.values())
        kinds = [(family, kind) for family in families for kind in family.bundle.kinds]
        return [(family, kind) for family, kind in kinds if issubclass(family.models[kind.name], choice)]
    known = list(dict.fromkeys([*FAMILIES.values(), *loaded_families()]))
    named = [family for family in known if family.name == choice]
    if not named and isinstance(choice, str) and (owners := [each for each in known if choice in each.types]):
        return [(family, kind) for family in owners for kind in family.bundle.kinds_of(choice)]
    try:
        family = named[-1] if named else find_family(choice)
    except ValueError:
        if not isinstance(choice, str) or os.path.exists(choice.partition("#")[0]):  # noqa: PTH110
            raise
        hint = suggestion(choice, [name for each in known for name in (each.name, *each.types)])
        raise ValueError(f"{choice!r} is no family and no event type{hint}") from None
    return [(family, kind) for kind in family.bundle.kinds]
