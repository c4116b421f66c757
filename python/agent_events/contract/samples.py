"""Small valid values of a schema: the raw material of conformance vectors, witnesses and test strategies."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice
from typing import Any

from ..runtime.subschema import Subschema, conditional_pointers, type_of
from .patterns import strings_matching

# One value of each type.
PLAIN: dict[str, Any] = {
    "null": None,
    "boolean": True,
    "integer": 1,
    "number": 0.5,
    "string": "a",
    "array": [],
    "object": {},
}
# No string or array is built longer than this, whatever a schema asks for.
LONGEST = 4096
_ALLOWANCE = 1000


class NoSample(LookupError):
    """None was found. The schema may still accept some value."""


class Samples:
    """It guesses, and the engine confirms. The values are shared, so they must not be changed."""

    def __init__(self) -> None:
        self._smallest: dict[Subschema, list[Any]] = {}
        self._retried: set[Subschema] = set()

    def smallest(self, schema: Subschema) -> Any:
        """A plain value with nothing optional in it. Raises `NoSample`."""
        if schema not in self._smallest:
            self._smallest[schema] = []  # what a schema that holds itself gets meanwhile
            known = len(self._smallest)
            with suppress(RecursionError):  # no event can be that deep
                self._smallest[schema] = list(islice(self.values(schema), 1))
            # What may have failed only for want of this one gets one more try.
            for each in list(islice(self._smallest, known, None)) if self._smallest[schema] else ():
                if not self._smallest[each] and each not in self._retried:
                    self._retried.add(each)
                    del self._smallest[each]
        if not self._smallest[schema]:
            raise NoSample
        return self._smallest[schema][0]

    def values(self, schema: Subschema, type: str | None = None) -> Iterator[Any]:
        """Some values, perhaps of one type, the plainest first."""
        return _Search(self).values(schema, type)

    def first(self, schema: Subschema, type: str) -> Any:
        for value in self.values(schema, type):
            return value
        raise NoSample

    def holding(self, schema: Subschema, step: str | int, value: Any) -> Any:
        """The smallest array or object with `value` at `step`. It need not be valid."""
        if isinstance(step, str):
            return self.first(schema, "object") | {step: value}
        items = self.first(schema, "array")
        items = items if len(items) > step else [*self.array(schema, step), None]
        return [*items[:step], value, *items[step + 1 :]]

    def array(self, schema: Subschema, size: int) -> list[Any]:
        """An array of that size, as far as its items' rules allow."""
        return _Search(self).array(schema, size)


class _Search:
    """Unions and conditions multiply, so every guess and every schema looked at spends from one allowance."""

    def __init__(self, samples: Samples) -> None:
        self._smallest = samples.smallest
        self._allowance = _ALLOWANCE

    def values(self, schema: Subschema, type: str | None = None) -> Iterator[Any]:
        self._allowance -= _ALLOWANCE // 40  # which also bounds how deep searches nest
        for guess in self._guesses(schema, type):
            self._allowance -= 1
            if schema.accepts(guess):
                yield guess
            if self._allowance < 0:
                return

    def array(self, schema: Subschema, size: int) -> list[Any]:
        items: list[Any] = []
        is_unique, rest = any(schema.each("uniqueItems").values()), self.values(schema.item(schema.prefix))
        for index in range(min(size, LONGEST)):
            item = schema.item(min(index, schema.prefix))
            others = (rest if index >= schema.prefix else self.values(item)) if is_unique else ()
            fresh = list(islice((each for each in others if each not in items), 1))
            items += fresh or [self._smallest(item) if item.types else None]
        return items

    def _guesses(self, schema: Subschema, only: str | None) -> Iterator[Any]:
        self._allowance -= 1
        types = [each for each in _ORDER if each in schema.types and only in (None, each, _WIDER.get(each))]
        if self._allowance < 0 or not types:
            return
        if schema.values is not None:
            yield from (value for value in schema.values if type_of(value) in types)
        elif union := next(iter(schema.unions), None):
            yield from in_turn([self._guesses(branch, only) for branch in schema.branches(union)])
        else:
            conditions = [each for part in schema.parts.items() for each in conditional_pointers(*part)]
            extras = [each for each in conditions if each.rpartition("/")[0] not in schema.chosen]
            narrowed = [
                self._guesses(schema.bundle.subschema((*schema.pointers, each), schema.chosen), only)
                for each in extras
                if each not in schema.parts
            ]
            yield from in_turn([*(self._of_type(schema, each) for each in types), *narrowed])

    def _of_type(self, schema: Subschema, type: str) -> Iterator[Any]:
        with suppress(NoSample):
            match type:
                case "object":
                    yield from self._objects(schema)
                case "array":
                    yield from self._arrays(schema)
                case "string":
                    yield from strings(schema)
                case "integer" | "number":
                    yield from numbers(schema, is_whole=type == "integer")
                case _:
                    yield from [True, False] if type == "boolean" else [None]

    def _objects(self, schema: Subschema) -> Iterator[dict[str, Any]]:
        declared, least = schema.declared, max(schema.each("minProperties").values(), default=0)
        value = {key: self._smallest(member) for key, member in declared.items() if key in schema.required}
        yield (base := value)
        patterns = [each for keys in schema.each("patternProperties").values() for each in keys]
        needed = [
            key
            for each in schema.each("dependentRequired").values()
            for keys in each.values()
            for key in keys
        ]
        names = islice(self.values(schema.at(*schema.each("propertyNames")), "string"), 3)
        matching = (text for pattern in patterns for text in strings_matching(pattern)[:2])
        numbered = (f"x{number}" for number in range(min(int(least), LONGEST)))
        for key in chain(declared, needed, matching, names, numbered):
            with suppress(NoSample):
                if key not in value:
                    value = value | {key: self._smallest(schema.member(key))}
                    yield from [base | {key: value[key]}, value] if len(value) >= least else ()
        for key in value:
            yield from (base | {key: other} for other in islice(self.values(schema.member(key)), 1, 5))

    def _arrays(self, schema: Subschema) -> Iterator[list[Any]]:
        least = int(max(schema.each("minItems").values(), default=0))
        yield self.array(schema, least)
        for contains in schema.each("contains"):
            wanted = self._smallest(schema.at(contains, *schema.item(schema.prefix).pointers))
            found = [wanted] * min(int(schema.first("minContains", 1)), LONGEST)
            yield from (
                self.array(schema, size) + found for size in (max(least - len(found), 0), schema.prefix)
            )
        yield from (self.array(schema, size) for size in range(least + 1, max(least, schema.prefix) + 3))
        yield from (
            [other, *self.array(schema, least)[1:]] for other in islice(self.values(schema.item(0)), 1, 8)
        )


_ORDER = ("string", "integer", "number", "boolean", "object", "array", "null")
_WIDER = {"integer": "number"}


def strings(schema: Subschema, length: int | None = None) -> Iterator[str]:
    """Strings that are likely to be valid, the plainest first. Some are `length` long."""
    least = int(max(schema.each("minLength").values(), default=0)) if length is None else length
    examples = (each for listed in schema.each("examples").values() for each in listed)
    least = min(least, LONGEST)
    if patterns := schema.each("pattern").values():
        yield from (each for each in examples if isinstance(each, str) and len(each) < 40)
    for pattern in patterns:
        yield from (text for text in strings_matching(pattern, least) if len(text) >= least)
        yield from (text.ljust(least, "a") for text in strings_matching(pattern)[:3])
    yield from (character * size for size in (max(least, 1), least, least + 2) for character in "abc0 \u00e9")
    yield from (str(number).rjust(least, "a") for number in range(1, 50))


def numbers(schema: Subschema, *, is_whole: bool) -> Iterator[int | float]:
    """Numbers near 1 and near each bound."""
    keywords = ("minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum")
    bounds = [Fraction(str(bound)) for keyword in keywords for bound in schema.each(keyword).values()]
    steps = [Fraction(str(each)) for each in schema.each("multipleOf").values()]
    step = math.prod(steps, start=Fraction(1)) if steps else Fraction(1, 1 if is_whole else 2)
    step *= step.denominator if is_whole else 1
    anchors = [Fraction(1), *bounds]
    near = (
        (anchor // step + n) * step
        for offsets in ((0, 1, -1), range(2, 20))
        for anchor in anchors
        for n in offsets
    )
    between = (sum(bounds[n : n + 2], Fraction(0)) / 2 for n in range(len(bounds) - 1))
    for number in chain(near, bounds, between):
        if (number.denominator == 1) == is_whole and abs(number) < 2**1023:
            yield int(number) if is_whole else float(number)


def in_turn(sources: list[Iterator[Any]]) -> Iterator[Any]:
    """One value from each, and then round again."""
    while sources:
        for source in list(sources):
            try:
                yield next(source)
            except StopIteration:
                sources.remove(source)
