"""Whose event it is, where several families could have it."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from itertools import islice
from typing import Any, NamedTuple

from ..catalog import FAMILIES
from ..runtime.errors import Code, InvalidEvent, Problem
from ..runtime.family import Family
from ..runtime.limits import MAX_PROBLEMS


class InPlay(NamedTuple):
    families: dict[str, Family[Any]]
    owners: dict[str, list[Family[Any]]]  # of each type
    rivals: dict[str, set[str]]  # of each family: those that have one of its types, itself included


def in_play(families: Collection[Family[Any]]) -> InPlay:
    owners: dict[str, list[Family[Any]]] = {}
    for family in families:
        for type in family.types:
            owners.setdefault(type, []).append(family)
    rivals = {each.name: {owner.name for type in each.types for owner in owners[type]} for each in families}
    return InPlay({family.name: family for family in families}, owners, rivals)


BUILT_IN = in_play(FAMILIES.values())  # they all have the tag `type`


class Reading(NamedTuple):
    """A value as one family's, in that family's canonical form."""

    family: Family[Any]
    value: Any
    is_converted: bool


def native_readings(families: Iterable[Family[Any]], value: Any, raw: object) -> list[Reading]:
    """One for each family that knows `value` as a native layout. A family may refuse a layout outright."""
    readings = []
    try:
        for family in families if isinstance(value, dict) else ():
            if not family.canonical_only and (form := family.hooks.to_canonical(value)) is not value:
                readings.append(Reading(family, form, True))
    except InvalidEvent as error:
        error.raw = raw
        raise
    return readings


def choose(
    candidates: list[Family[Any]],
    value: dict[str, Any],
    raw: object,
    type: str | None,
    previous: Family[Any] | None,
    canonical: bool,
) -> Reading:
    """The best reading that a candidate accepts, or else the one that is nearest to valid."""
    as_written = {family.name: Reading(family, value, False) for family in candidates}
    accepted = [each for each in as_written.values() if each.family.bundle.kind_of(value, type)]
    if len(accepted) == len(candidates) == 1 and value.keys().isdisjoint(candidates[0].wrapper_keys):
        return accepted[0]
    # No native reading beats a canonical one that declares every key, so that needs no hooks.
    if not canonical and all(_undeclared(each, type) for each in accepted):
        as_written |= {each.family.name: each for each in native_readings(candidates, value, raw)}
        accepted = [each for each in as_written.values() if each.family.bundle.kind_of(each.value, type)]
    if not accepted:
        return min(as_written.values(), key=lambda each: (*_distance(each, type), each.family != previous))
    if len(accepted) == 1:
        return accepted[0]
    ranks = [(_undeclared(each, type), each.is_converted, each.family != previous) for each in accepted]
    best = [each for each, rank in zip(accepted, ranks, strict=True) if rank == min(ranks)]
    if len(best) > 1:
        names = " and ".join(each.family.name for each in best)
        message = f"it fits {names} equally well; say whose it is with --family or family="
        raise InvalidEvent([Problem("", Code.AMBIGUOUS, message)], raw, type or best[0].value.get("type"))
    return best[0]


def _undeclared(reading: Reading, type: str | None) -> int:
    from ..contract.unknown_keys import unknown_keys

    family, value, _ = reading
    return sum(1 for _ in islice(unknown_keys(family, value, family.check(value, None, type)), MAX_PROBLEMS))


def _distance(reading: Reading, type: str | None) -> tuple[int, int]:
    """How many of its own keys the event's definition lacks, and how many problems it has."""
    family, value, _ = reading
    kinds = family.bundle.kinds_of(str(type or value.get("type")))
    strangers = set(value).difference(*(family.bundle.definition(kind.name).declared for kind in kinds))
    try:
        family.check(value, None, type)
    except InvalidEvent as error:
        return len(strangers), len(error.problems)
    return len(strangers), 0
