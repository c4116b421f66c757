"""The reference verdict: the standard library's JSON, the text rules, and Python's `jsonschema`.

It shares only regular expressions with the engine, since Python's `re` is not ECMA 262.
"""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import Any

from jsonschema import Draft202012Validator, ValidationError, validators

from ..runtime.bundle import Bundle
from ..runtime.engine import obeys
from ..runtime.limits import MAX_DEPTH, MAX_EVENT_BYTES
from ..runtime.subschema import UNIONS, Schema, target_of


class Oracle:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        own = {"unevaluatedProperties": partial(_unevaluated_properties, bundle)}
        extended: Any = validators.extend(_Validator, own)  # type: ignore[no-untyped-call]
        self._whole = extended({key: value for key, value in bundle.document.items() if key != "$schema"})

    def accepts_text(self, text: bytes, type: str | None = None) -> bool:
        try:
            return len(text) <= MAX_EVENT_BYTES and self.accepts(json.loads(text.decode()), type)
        except (ValueError, RecursionError):
            return False

    def accepts(self, value: Any, type: str | None = None) -> bool:
        """`type` is the event's type, if something outside it says so."""
        if not (isinstance(value, dict) and obeys_text_rules(value)):
            return False
        named = value.get(self._bundle.tag) if type is None else type
        kinds = self._bundle.kinds_of(named) if isinstance(named, str) else []
        # Branches with another tag cannot match, and trying them is slow.
        if len(kinds) == 1 or (type is not None and self._bundle.tag not in value):
            return any(not any(self.errors(value, f"/definitions/{kind.name}")) for kind in kinds)
        return self._matches(self._bundle.document, value)

    def _matches(self, union: Schema, value: dict[str, Any]) -> bool:
        """The verdict by the root's unions, without trying an event that fixes a key to another string."""
        if "$ref" in union:
            fixed = self._bundle.subschema((pointer := target_of(union),)).fixed
            return all(value.get(key, word) == word for key, word in fixed.items()) and not any(
                self.errors(value, pointer)
            )
        matches = (self._matches(branch, value) for keyword in UNIONS for branch in union.get(keyword, ()))
        return sum(matches) == 1 if "oneOf" in union else any(matches)

    def errors(self, value: Any, pointer: str) -> Iterator[ValidationError]:
        """The errors by the bundle's schema at `pointer`."""
        yield from self._whole.descend(value, self._bundle.at(pointer))


def obeys_text_rules(value: Any, level: int = 1) -> bool:
    if isinstance(value, dict):
        if any("\ud800" <= character <= "\udfff" for key in value if not key.isascii() for character in key):
            return False
        value = list(value.values())
    if isinstance(value, list):
        return level <= MAX_DEPTH and all(obeys_text_rules(item, level + 1) for item in value)
    if isinstance(value, int):
        # From half a step above the largest double, rounding goes to infinity.
        return abs(value) < int(sys.float_info.max) + 2**970
    return not isinstance(value, float) or abs(value) <= sys.float_info.max


def same_json(first: Any, second: Any) -> bool:
    """Equality, except that true is not 1."""
    if isinstance(first, dict) and isinstance(second, dict):
        return first.keys() == second.keys() and all(same_json(first[key], second[key]) for key in first)
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(same_json, first, second))
    return bool(first == second) and isinstance(first, bool) == isinstance(second, bool)


def _pattern(validator: Any, pattern: str, value: Any, _: Schema) -> Iterator[ValidationError]:
    if not obeys("pattern", pattern, value):
        yield ValidationError("does not match")


def _pattern_properties(validator: Any, patterns: Schema, value: Any, _: Schema) -> Iterator[ValidationError]:
    for key in value if isinstance(value, dict) else ():
        for pattern in (each for each in patterns if obeys("pattern", each, key)):
            yield from validator.descend(value[key], patterns[pattern], path=key)


def _additional_properties(
    validator: Any, rest: Any, value: Any, schema: Schema
) -> Iterator[ValidationError]:
    for key in value if isinstance(value, dict) else ():
        patterns = schema.get("patternProperties", ())
        if key not in schema.get("properties", ()) and not any(
            obeys("pattern", each, key) for each in patterns
        ):
            yield from (
                [ValidationError("is unknown", path=[key])]
                if rest is False
                else validator.descend(value[key], rest, path=key)
            )


def _unevaluated_properties(
    bundle: Bundle, validator: Any, rest: Any, value: Any, schema: Schema
) -> Iterator[ValidationError]:
    """`jsonschema` would match the keys with `re`, which cannot read every pattern."""

    def holds(part: Any) -> bool:
        return not any(validator.descend(value, part))

    def evaluates(part: Any, key: str) -> bool:
        if isinstance(part, bool):
            return False
        inner = [each for keyword in ("allOf", *UNIONS) for each in part.get(keyword, ())]
        inner += [each for cause, each in part.get("dependentSchemas", {}).items() if cause in value]
        inner += [bundle.at(target_of(part))] if "$ref" in part else []
        if "if" in part:
            inner += [part["if"], part.get("then" if holds(part["if"]) else "else", True)]
        return (
            "additionalProperties" in part
            or ("unevaluatedProperties" in part and part is not schema)
            or key in part.get("properties", ())
            or any(obeys("pattern", each, key) for each in part.get("patternProperties", ()))
            or any(evaluates(each, key) and holds(each) for each in inner)
        )

    for key in value if isinstance(value, dict) else ():
        if not evaluates(schema, key) and any(validator.descend(value[key], rest)):
            yield ValidationError("is unknown", path=[key])


def _multiple_of(validator: Any, step: float, value: Any, _: Schema) -> Iterator[ValidationError]:
    """In decimal, where `jsonschema` divides doubles and so refuses 19.99 as a multiple of 0.01."""
    if validator.is_type(value, "number") and Fraction(str(value)) % Fraction(str(step)):
        yield ValidationError("is no multiple")


def _any_of(validator: Any, branches: list[Schema], value: Any, _: Schema) -> Iterator[ValidationError]:
    """`jsonschema` would list every error of every branch before it gave a verdict."""
    if not any(_matches(validator, branches, value)):
        yield ValidationError("matches no branch")


def _one_of(validator: Any, branches: list[Schema], value: Any, _: Schema) -> Iterator[ValidationError]:
    if sum(_matches(validator, branches, value)) != 1:
        yield ValidationError("does not match just one branch")


def _matches(validator: Any, branches: list[Schema], value: Any) -> Iterator[bool]:
    return (next(validator.descend(value, branch), None) is None for branch in branches)


_Validator: Any = validators.extend(  # type: ignore[no-untyped-call]
    Draft202012Validator,
    {
        "pattern": _pattern,
        "patternProperties": _pattern_properties,
        "additionalProperties": _additional_properties,
        "multipleOf": _multiple_of,
        "anyOf": _any_of,
        "oneOf": _one_of,
    },
)
