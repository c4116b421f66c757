"""Tools for the hooks that read an agent's own layouts and live objects."""

from __future__ import annotations

import base64
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python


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
