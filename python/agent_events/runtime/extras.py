"""Finds the hand-written modules that a family's folder may hold beside its generated code."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any


@cache
def family_extra(family: str | None, module: str, name: str) -> Any:
    """What `<family>/<module>.py` defines as `name`, or None."""
    path = f"agent_events.{family}.{module}"
    return getattr(import_module(path), name, None) if family and find_spec(path) else None
