"""The keys that a valid event has and its schema does not declare, for `validate --strict`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from ..runtime.bundle import Kind
from ..runtime.errors import Problem
from ..runtime.explain import unknown_key
from ..runtime.family import Family
from .model import Anything, Object
from .modelling import contract_of

_contract_of = lru_cache(16)(contract_of)


def unknown_keys(family: Family[Any], value: dict[str, Any], kind: Kind) -> Iterator[Problem]:
    """A free-form value, and a key that `additionalProperties` or a pattern gives a type, have none."""
    contract = _contract_of(family)
    for pointer, _, leaf, members in contract.walk(contract.events[kind], value):
        if isinstance(leaf, Object) and isinstance(leaf.rest, Anything):
            declared = leaf.schema.declared
            unknown = (key for key in members if key not in declared and not leaf.schema.mentions(key))
            yield from (unknown_key(pointer, key, declared) for key in unknown)
