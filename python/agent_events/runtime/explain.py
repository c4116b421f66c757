"""Turns pydantic's failures into problems: one a place, about the closest variant, in the schema's words."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import Any, TypeAlias

from pydantic import ValidationError

from .bundles import Bundle, Schema
from .display import excerpt, shorten, suggestion
from .errors import Code, InvalidEvent, Problem, UnknownEventType, pointer_to
from .limits import MAX_INTEGER

Path: TypeAlias = tuple[str | int, ...]

_JSON_TYPES = {str: "string", bool: "boolean", list: "array", dict: "object", type(None): "null"}
# What a value of the right type can have broken, by the keyword that restricts it.
_CODES = {
    "const": Code.UNKNOWN_VALUE,
    "enum": Code.UNKNOWN_VALUE,
    "pattern": Code.BAD_FORMAT,
    "minimum": Code.OUT_OF_RANGE,
    "maximum": Code.OUT_OF_RANGE,
}


def explain(bundle: Bundle, value: dict[str, Any], error: ValidationError) -> list[Problem]:
    failures = error.errors(include_url=False, include_context=False, include_input=False)
    places = [failure["loc"] for failure in failures]
    return list(_explain(bundle, bundle.events[value["type"]], value, places, ()))


def explain_type(value: Any, raw: object, known: Collection[str], family: str | None) -> InvalidEvent:
    """The error for a value whose `type` is none of the `known`."""
    if not isinstance(value, dict):
        problem = Problem("", Code.WRONG_TYPE, f"expected an object, got {excerpt(value)}")
    elif "type" not in value:
        problem = Problem("/type", Code.MISSING, "missing; expected the event's type")
    elif not isinstance(tag := value["type"], str):
        problem = Problem("/type", Code.WRONG_TYPE, f"expected a string, got {excerpt(tag)}")
    else:
        message = f"unknown event type {excerpt(tag)}{_nearest_type(shorten(tag), tuple(known))}"
        return UnknownEventType([Problem("/type", Code.UNKNOWN_TYPE, message)], raw, tag, family)
    return InvalidEvent([problem], raw, None, family)


# A log repeats its unknown types, and the search is slow.
_nearest_type = lru_cache(256)(suggestion)


def _explain(bundle: Bundle, schema: Schema, value: Any, places: list[Path], path: Path) -> Iterator[Problem]:
    """`places` are the failures at and below `value`, as pydantic locates them."""
    options = [option for option in bundle.alternatives(schema) if option.get("type") != "null"]
    fitting = [option for option in options if _has_type(value, option.get("type"))]
    if not fitting:
        yield _unexpected(bundle, schema, value, path, Code.WRONG_TYPE)
    elif not isinstance(value, dict | list):
        code = next((code for keyword, code in _CODES.items() if keyword in fitting[0]), Code.BAD_LENGTH)
        yield _unexpected(bundle, schema, value, path, code)
    elif union := next((each for each in (schema, *schema.get("anyOf", ())) if "oneOf" in each), None):
        yield from _explain_tagged(bundle, union, value, places, path)
    elif len(options) == 1:
        yield from _explain_inside(bundle, options[0], value, places, path)
    else:
        # Below a union, pydantic's next step names the branch.
        by_branch = _by_first_step(places)
        attempts = []
        for option in fitting:
            label = option["title"] if "properties" in option else type(value).__name__ + "["
            own = next(rest for step, rest in by_branch.items() if _names(str(step), label))
            problems = list(_explain_inside(bundle, option, value, own, path))
            attempts.append(
                (len(problems), -sum(key in value for key in option.get("required", ())), problems)
            )
        yield from min(attempts, key=lambda attempt: attempt[:2])[2]


def _explain_tagged(
    bundle: Bundle, union: Schema, value: Any, places: list[Path], path: Path
) -> Iterator[Problem]:
    key, variants = bundle.variants(union)
    tag = value.get(key)
    if isinstance(tag, str) and tag in variants:
        by_branch = _by_first_step(places) if len(variants) > 1 else {tag: places}
        own = by_branch.get(tag) or next(
            rest for step, rest in by_branch.items() if _names(str(step), variants[tag]["title"])
        )
        return _explain_inside(bundle, variants[tag], value, own, path)
    tags = {"properties": {key: {"type": "string", "enum": list(variants)}}}
    return _explain_inside(bundle, tags, value, [(key,)], path)


def _explain_inside(
    bundle: Bundle, schema: Schema, value: Any, places: list[Path], path: Path
) -> Iterator[Problem]:
    if () in places:
        yield Problem(
            pointer_to(path), Code.BAD_LENGTH, f"expected {bundle.describe(schema)}, got {len(value)}"
        )
    declared = schema.get("properties", {})
    for step, rest in _by_first_step(places).items():
        here = (*path, step)
        inner = declared.get(step) or schema.get("items") or schema.get("additionalProperties") or {}
        if isinstance(value, dict) and step not in value:
            yield Problem(pointer_to(here), Code.MISSING, f"missing; expected {bundle.describe(inner)}")
        elif declared and step not in declared and not inner:
            yield Problem(pointer_to(here), Code.UNKNOWN_KEY, f"unknown key{suggestion(str(step), declared)}")
        else:
            yield from _explain(bundle, inner, value[step], rest, here)


def _by_first_step(places: list[Path]) -> dict[str | int, list[Path]]:
    groups = defaultdict(list)
    for place in filter(None, places):
        groups[place[0]].append(place[1:])
    return groups


def _names(step: str, label: str) -> bool:
    return step.startswith(label) if label.endswith("[") else step == label or f" {label}]" in step


def _has_type(value: Any, expected: str | None) -> bool:
    if actual := _JSON_TYPES.get(type(value)):
        return actual == expected
    return expected == "number" or (expected == "integer" and value == int(value))


def _unexpected(bundle: Bundle, schema: Schema, value: Any, path: Path, code: Code) -> Problem:
    beyond = ", which is beyond ±(2^53-1)" if code is Code.OUT_OF_RANGE and abs(value) > MAX_INTEGER else ""
    return Problem(
        pointer_to(path), code, f"expected {bundle.describe(schema)}, got {excerpt(value)}{beyond}"
    )
