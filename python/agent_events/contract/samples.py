"""Small values made from a schema: the raw material of conformance vectors and of witnesses.

Nothing here gives a verdict. Whoever uses a value asks a validator about it first.
"""

from __future__ import annotations

import math
from collections.abc import Container
from itertools import chain, count
from typing import Any

from ..runtime.bundles import Bundle, Schema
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


def smallest(bundle: Bundle, schema: Schema) -> Any:
    """A plain value with nothing optional in it."""
    leaf = bundle.alternatives(schema)[0]
    match leaf.get("type"):
        case "object":
            declared = leaf.get("properties", {})
            required = [key for key in declared if key in leaf.get("required", ())]
            return {key: smallest(bundle, declared[key]) for key in required}
        case "array":
            return of_size(bundle, leaf, leaf.get("minItems", 0))
        case "string":
            return next(iter(strings(leaf)), "")
        case "integer" | "number":
            return min(max(1, leaf.get("minimum", 1)), leaf.get("maximum", math.inf))
        case other:
            return PLAIN[other or "null"]


def holding(bundle: Bundle, leaf: Schema, step: str | int, value: Any) -> Any:
    """The smallest array or object with `value` at `step`."""
    container = smallest(bundle, leaf)
    return [value, *container[1:]] if isinstance(step, int) else container | {step: value}


def of_size(bundle: Bundle, leaf: Schema, size: int) -> Any:
    """A string or an array of that size, as far as its other rules allow."""
    size = min(size, LONGEST)
    if leaf["type"] == "array":
        return [smallest(bundle, leaf.get("items", {}))] * size if size else []
    matches = strings_matching(leaf["pattern"], size) if "pattern" in leaf else []
    return next((text for text in matches if len(text) == size), "a" * size)


def listed(leaf: Schema) -> list[str]:
    """The values of a `const` or an `enum`."""
    return [leaf["const"]] if "const" in leaf else leaf.get("enum", [])


def strings(leaf: Schema) -> list[str]:
    """Strings for a string schema, the plainest first."""
    if listed(leaf):
        return listed(leaf)
    least, most = leaf.get("minLength", 0), leaf.get("maxLength", math.inf)
    length = min(least, LONGEST)
    if "pattern" in leaf:
        examples = [each for each in leaf.get("examples", ()) if isinstance(each, str) and len(each) < 40]
        texts = examples + strings_matching(leaf["pattern"], length)
    else:
        texts = [character * size for size in (max(length, 1), length) for character in "a0 \u00e9"]
    return [text for text in texts if least <= len(text) <= most]


def unused(name: str, taken: Container[str]) -> str:
    """`name`, with a number after it if it is taken."""
    return next(each for each in chain([name], (f"{name}{n}" for n in count(2))) if each not in taken)
