"""What a family's `native.py` may define, and the tools that it has for it."""

from __future__ import annotations

import base64
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from .extras import family_extra


class Native(NamedTuple):
    """The defaults recognise nothing."""

    # An SDK's live object as a dict in one of the family's layouts. Anything else is returned as it is.
    from_object: Callable[[object], object] = lambda source: source
    # A dict in a native layout as a new, canonical one. Any other dict is returned as it is.
    to_canonical: Callable[[dict[str, Any]], dict[str, Any]] = lambda value: value
    # Whether a dict whose type another family also has bears this family's marks.
    claims: Callable[[dict[str, Any]], bool] = lambda value: False


def native_layouts(family: str) -> Native:
    found = {name: family_extra(family, "native", name) for name in Native._fields}
    return Native(**{name: function for name, function in found.items() if function})


def merge(first: dict[str, Any], second: dict[str, Any]) -> dict[str, Any]:
    """The keys of both. Where they disagree, the second's key gains an underscore, so nothing is lost."""
    if first.keys().isdisjoint(second):
        return first | second
    merged = dict(first)
    for key, value in second.items():
        if key in first and repr(first[key]) != repr(value):
            while key in merged or key in second:
                key += "_"
        merged.setdefault(key, value)
    return merged


def without(value: dict[str, Any], *keys: str) -> dict[str, Any]:
    rest = value.copy()
    for key in keys:
        rest.pop(key, None)
    return rest


def jsonable(live: object) -> Any:
    """Python values as the JSON that stands for them. What has no such form is left for `parse` to refuse."""
    try:
        return _jsonable(live)
    except (RecursionError, TypeError):
        return live


def _jsonable(live: Any) -> Any:
    if live is None or type(live) in (str, int, float, bool):
        return live
    if isinstance(live, BaseModel):
        return _jsonable(live.model_dump(serialize_as_any=True))
    if isinstance(live, Mapping):
        plain = {str(key) if type(key) is int else _jsonable(key): _jsonable(live[key]) for key in live}
        return plain if len(plain) == len(live) else live
    if isinstance(live, list | tuple):
        return [_jsonable(item) for item in live]
    if isinstance(live, bytes | bytearray):
        return base64.b64encode(live).decode()  # pydantic would use the URL alphabet
    if isinstance(live, Iterator):
        return live  # reading it would take the data from the agent
    try:
        return to_jsonable_python(live)
    except ValueError:
        return live
