"""Events of any family: telling whose an event is, and writing one. Families are imported on first use."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any

from . import jsontext
from .bundles import family_names, installed_bundle
from .errors import InvalidEvent
from .family import Family, unknown_event
from .models import Event


@cache
def get_family(name: str) -> Family[Event]:
    installed_bundle(name)  # refuses a name that is no family
    family: Family[Event] = import_module(f"agent_events.{name}.generated").FAMILY
    return family


@cache
def families_by_type() -> dict[str, list[str]]:
    owners: dict[str, list[str]] = {}
    for name in family_names():
        for tag in installed_bundle(name).events:
            owners.setdefault(tag, []).append(name)
    return owners


def owners_of(value: Any) -> list[str]:
    """The families that have this value's `type`."""
    try:
        return families_by_type()[value["type"]]
    except (KeyError, TypeError):
        return []


def settle(
    value: Any, owners: list[str], previous: str | None, build: Callable[[Family[Event]], Event]
) -> Event:
    """Builds an event whose type several families have: as the previous event's family if that accepts it,
    else as the family that claims it, else as the first that accepts it.
    """
    if previous in owners:
        with suppress(InvalidEvent):
            return build(get_family(previous))
    families = [get_family(name) for name in sorted(owners, key=lambda name: name != previous)]
    likeliest, *others = [family for family in families if family.native.claims(value)] or families
    try:
        return build(likeliest)
    except InvalidEvent:
        for family in others:
            with suppress(InvalidEvent):
                return build(family)
        raise


def parse(source: object, *, allow_unknown: bool = False) -> Event:
    """The event of any family that canonical JSON (bytes, str or dict) holds. Raises `InvalidEvent`."""
    value = jsontext.load(source)
    owners = owners_of(value)
    if len(owners) == 1:
        return get_family(owners[0]).build(value, source, allow_unknown)
    if owners:
        return settle(value, owners, None, lambda family: family.build(value, source, allow_unknown))
    return unknown_event(value, source, families_by_type(), None, allow_unknown)


def dumps(event: Event) -> str:
    """One line of canonical JSON. Raises `InvalidEvent` rather than alter a value or write a bad event."""
    family = _family_of(type(event))
    text, value = jsontext.encode(event.to_dict())
    # Frozen is not immutable: `model_copy` and `list.append` both bypass validation.
    if family and (len(text) > jsontext.SMALL_TEXT or not family.is_valid(text)):
        family.build(value, event, False)
    return jsontext.as_line(text)


@cache
def _family_of(model: type) -> Family[Event] | None:
    if not issubclass(model, Event):
        raise TypeError(f"dumps takes an event, not a {model.__name__}; parse it first")
    return get_family(model.family) if isinstance(model.family, str) else None
