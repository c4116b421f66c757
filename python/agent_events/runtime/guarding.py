"""A copy of a bundle by which the engine can accept a text without decoding it.

On text the engine reads numbers exactly, where the text rules read them as doubles. So the copy bounds every
number that the bundle leaves open, and there is no copy of a bundle whose verdict rounding could change.
"""

from __future__ import annotations

from typing import Any

from .errors import pointer_to
from .subschema import UNIONS, Schema, Subschema, tag_of

_ANY = {"$ref": "#/definitions/any%20finite"}
_FINITE = {"minimum": -1e308, "maximum": 1e308}
# Rounding keeps a number within an inclusive bound, but can change what these say of it.
_UNSAFE = {"exclusiveMinimum", "exclusiveMaximum", "multipleOf", "uniqueItems", "contains", "if"}
# The copy's own `additionalProperties` and `items` would change what these see.
_UNSAFE |= {"unevaluatedProperties", "unevaluatedItems"}
# These are too rare to be worth a guard.
_UNSAFE |= {"dependentSchemas", "patternProperties", "prefixItems"}


class _Unsafe(Exception):
    pass


def guarded(root: Subschema) -> Schema | None:
    """Whatever text the copy accepts is valid. It refuses a few that are valid too."""
    try:
        names = root.bundle.document["definitions"]
        definitions = {name: _guarded(root, f"/definitions/{name}") for name in names}
        copy = {key: value for key, value in _guarded(root, "").items() if key != "properties"}
    except _Unsafe:
        return None
    return copy | {
        "definitions": definitions | {"any finite": _FINITE | {"items": _ANY, "additionalProperties": _ANY}}
    }


def _guarded(root: Subschema, pointer: str) -> Any:
    if (schema := root.bundle.at(pointer)) is False:
        return False
    copy = {} if schema is True else dict(schema)
    if not _is_safe(root, pointer, copy):
        raise _Unsafe
    for keyword in copy.keys() & {"items", "additionalProperties"}:
        copy[keyword] = _guarded(root, f"{pointer}/{keyword}")
    for keyword in copy.keys() & {"allOf", *UNIONS}:
        copy[keyword] = [_guarded(root, f"{pointer}/{keyword}/{n}") for n in range(len(copy[keyword]))]
    if "properties" in copy:
        copy["properties"] = {
            key: _guarded(root, pointer + pointer_to(["properties", key])) for key in copy["properties"]
        }
    if copy.keys() & {"$ref", "allOf", "const", "enum", *UNIONS}:  # which have their own guards
        return copy
    types = root.at(pointer).types
    guards: dict[str, Schema] = {
        "integer": _FINITE,
        "number": _FINITE,
        "array": {"items": _ANY},
        "object": {"additionalProperties": _ANY},
    }
    return {keyword: rule for type in types for keyword, rule in guards.get(type, {}).items()} | copy


def _is_safe(root: Subschema, pointer: str, schema: Schema) -> bool:
    bounds = (schema.get("minimum", 0), schema.get("maximum", 0))
    if schema.keys() & _UNSAFE or any(abs(bound) > 2**53 for bound in bounds):
        return False
    negated = root.at(f"{pointer}/not") if "not" in schema else None
    is_about_strings = not negated or negated.types in ((), ("string",)) or schema.get("type") == "string"
    # A second branch of a `oneOf` must not come to match a number that has been rounded.
    branches = [root.at(f"{pointer}/oneOf/{n}") for n in range(len(schema.get("oneOf", ())))]
    objects = [each for branch in branches for each in branch.alternatives() if "object" in each.types]
    others = [branch for branch in branches if {"integer", "number", "array"} & {*branch.types}]
    return is_about_strings and len(others) < 2 and _are_apart(objects)


def _are_apart(objects: list[Subschema]) -> bool:
    """Whether required tags alone keep a value from matching two of these."""
    if (tag := tag_of(objects)) is None or not all(tag in each.required for each in objects):
        return len(objects) < 2
    unlisted = [each for each in objects if each.declared[tag].values is None]
    groups: dict[str, list[Subschema]] = {}
    for each in objects:
        for word in each.declared[tag].values or ():
            groups.setdefault(word, [other for other in unlisted if other.declared[tag].accepts(word)])
            groups[word].append(each)
    return all(len(group) < len(objects) and _are_apart(group) for group in groups.values())
