"""Finds the hand-written modules that a family's folder may hold beside its generated code."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any, NamedTuple


def family_extra(family: str, name: str) -> ModuleType | None:
    module = f"agent_events.{family}.{name}"
    return import_module(module) if find_spec(module) else None


class Native(NamedTuple):
    """The functions that a family's `native.py` may define. The defaults recognise nothing."""

    # An SDK's live object as a dict in one of the family's layouts. Anything else is returned as it is.
    from_object: Callable[[object], object] = lambda source: source
    # A dict in a native layout as a new, canonical one. Any other dict is returned as it is.
    to_canonical: Callable[[dict[str, Any]], dict[str, Any]] = lambda value: value
    # Whether a dict whose type another family also has bears this family's marks.
    claims: Callable[[dict[str, Any]], bool] = lambda value: False


def native_layouts(family: str) -> Native:
    module = family_extra(family, "native")
    return Native(**{name: getattr(module, name) for name in Native._fields if hasattr(module, name)})
