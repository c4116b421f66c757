"""Finds a value that a writer's schema allows and every reader's rejects, or proves that there is none.

A writer uses only the keys that it declares, unless the object is free-form or a map. A reader takes any.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import Any

from jsonschema import Draft7Validator

from ..runtime.bundles import Schema
from .patterns import strings_matching
from .samples import LONGEST, PLAIN, listed, smallest, strings, unused
from .trees import ANYTHING, NO_REFERENCES, field, requires

_EVERY_TYPE = [{"type": kind} for kind in PLAIN]
# Telling unions of objects apart is exponential at worst.
_MOST_TRIES = 20_000
_ABSENT = object()


class NoWitness(Enum):
    PROVEN = auto()
    UNSURE = auto()


class Search:
    """Remembers its answers by the identity of the schemas, so they must outlive it unchanged."""

    def __init__(self) -> None:
        self._tries = 0
        self._known: dict[tuple[int, ...], Any] = {}

    def witness(self, writer: Schema, readers: list[Schema]) -> Any:
        """A JSON value or a `NoWitness`. The schemas are leaves, as `trees` makes them."""
        self._tries = 0
        return self._leaf(writer, readers)

    def _node(self, writer: Schema, readers: Iterable[Schema]) -> Any:
        leaves = [leaf for reader in readers for leaf in reader["anyOf"]]
        return _first(self._leaf(each, leaves) for each in writer["anyOf"])

    def _leaf(self, writer: Schema, readers: list[Schema]) -> Any:
        if (question := (id(writer), *map(id, readers))) not in self._known:
            self._known[question] = self._answer(writer, readers)
        return self._known[question]

    def _answer(self, writer: Schema, readers: list[Schema]) -> Any:
        if writer in readers or any("type" not in reader for reader in readers):
            return NoWitness.PROVEN
        if (kind := writer.get("type")) is None:
            return _first(self._leaf(each, readers) for each in _EVERY_TYPE)
        kinds = ("integer", "number") if kind in ("integer", "number") else (kind,)
        readers = [reader for reader in readers if reader["type"] in kinds]
        match kind:
            case "object":
                return self._object(writer, readers)
            case "array":
                sizes = _sizes(writer, readers, "Items", range(len(readers) + 1))
                return _first(self._array(writer, readers, size) for size in sizes)
            case "string" if not listed(writer):
                return _first(_string(writer, readers, size) for size in _sizes(writer, readers, "Length"))
        values = _numbers([writer, *readers]) if "number" in kinds else listed(writer) or [PLAIN[kind]]
        return _among(values, writer, readers, NoWitness.PROVEN)

    def _array(self, writer: Schema, readers: list[Schema], size: int) -> Any:
        """Each reader that takes this many items needs an item that it rejects."""
        item = writer.get("items", ANYTHING)
        theirs = [each.get("items", ANYTHING) for each in readers if _allows(each, "Items", size)]
        apart = [self._node(item, [each]) for each in theirs]
        if NoWitness.PROVEN in apart or (theirs and not size):
            return NoWitness.PROVEN
        together = self._node(item, theirs)
        if size == 1 and together is NoWitness.PROVEN:
            return together
        items = apart if isinstance(together, NoWitness) else [together][:size]
        if NoWitness.UNSURE in items or not len(items) <= size <= LONGEST:
            return NoWitness.UNSURE
        return items + [smallest(NO_REFERENCES, item)] * (size - len(items))

    def _object(self, writer: Schema, readers: list[Schema]) -> Any:
        """Each reader needs a key that it rejects, and several may have to share one."""
        keys = dict.fromkeys(key for each in (writer, *readers) for key in each.get("properties", ()))
        for _ in readers:
            keys[unused("x", keys)] = None
        weak_keys = [
            (reader, [key for key in keys if self._at(writer, key, [reader]) is not NoWitness.PROVEN])
            for reader in readers
        ]
        return _first(self._share_out(writer, sorted(weak_keys, key=lambda pair: len(pair[1]))))

    def _share_out(self, writer: Schema, weak_keys: list[tuple[Schema, list[str]]]) -> Iterator[Any]:
        pending: list[dict[str, list[Schema]]] = [{}]
        while pending:
            shares = pending.pop()
            if (done := sum(map(len, shares.values()))) == len(weak_keys):
                changed = {key: self._at(writer, key, readers) for key, readers in shares.items()}
                whole = smallest(NO_REFERENCES, writer) | changed
                present = {key: value for key, value in whole.items() if value is not _ABSENT}
                yield NoWitness.UNSURE if NoWitness.UNSURE in changed.values() else present
                continue
            self._tries += 1
            if self._tries > _MOST_TRIES:
                yield NoWitness.UNSURE
                return
            reader, keys = weak_keys[done]
            # The last is tried first, and keys that are there anyway keep the witness small.
            for key in sorted(keys, key=lambda key: (key in shares, requires(writer, key))):
                sharing = [*shares.get(key, ()), reader]
                if self._at(writer, key, sharing) is not NoWitness.PROVEN:
                    pending.append(shares | {key: sharing})

    def _at(self, writer: Schema, key: str, readers: list[Schema]) -> Any:
        if not requires(writer, key) and all(requires(reader, key) for reader in readers):
            return _ABSENT
        if (
            "properties" in writer
            and "additionalProperties" not in writer
            and key not in writer["properties"]
        ):
            return NoWitness.PROVEN
        return self._node(field(writer, key), (field(reader, key) for reader in readers))


def _first(answers: Iterable[Any]) -> Any:
    """The first witness. That there is none is proven only if it is in every case."""
    verdict = NoWitness.PROVEN
    for answer in answers:
        if not isinstance(answer, NoWitness):
            return answer
        if answer is NoWitness.UNSURE:
            verdict = answer
    return verdict


def _among(values: Iterable[Any], writer: Schema, readers: list[Schema], otherwise: NoWitness) -> Any:
    own, *others = (Draft7Validator(schema).is_valid for schema in (writer, *readers))
    return next(
        (each for each in values if own(each) and not any(other(each) for other in others)), otherwise
    )


def _string(writer: Schema, readers: list[Schema], size: int) -> Any:
    """A search that starts at this length. Two different patterns are only ever compared on samples."""
    fitting = [reader for reader in readers if _allows(reader, "Length", size) and not listed(reader)]
    if any(reader.get("pattern") in (None, writer.get("pattern")) for reader in fitting):
        return NoWitness.PROVEN
    if "pattern" in writer:
        texts = strings(writer) + strings_matching(writer["pattern"], min(size, LONGEST))
    else:
        taken = [value for reader in readers for value in listed(reader)]
        texts = [*strings(writer | {"minLength": size}), unused("other", taken)]
    # Only at length 0 has every string been tried.
    return _among([*texts, ""], writer, readers, NoWitness.UNSURE if size else NoWitness.PROVEN)


def _allows(schema: Schema, ending: str, size: int) -> bool:
    return bool(schema.get(f"min{ending}", 0) <= size <= schema.get(f"max{ending}", size))


def _sizes(writer: Schema, readers: list[Schema], ending: str, more: Iterable[int] = (0,)) -> list[int]:
    """Both ends of each stretch of sizes in which no verdict changes."""
    limits = [each.get(end + ending, 0) for each in (writer, *readers) for end in ("min", "max")]
    sizes = {limit + step for limit in limits for step in (-1, 0, 1)}
    return sorted(size for size in sizes.union(more) if _allows(writer, ending, size))


def _numbers(schemas: list[Schema]) -> list[float]:
    """A whole number and a fraction in each stretch between the bounds, the shortest first."""
    numbers: set[float] = set()
    for bound in {each.get(keyword, 0) for each in schemas for keyword in ("minimum", "maximum")}:
        numbers |= {bound, math.floor(bound) + 1, math.ceil(bound) - 1, bound + 0.5, bound - 0.5}
        for end in (-math.inf, math.inf):
            numbers |= {beside := math.nextafter(bound, end), math.nextafter(beside, end)}
    return sorted(numbers, key=lambda number: (len(repr(number)), -number))
