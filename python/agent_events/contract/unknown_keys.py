"""The keys that a valid event has and its schema does not declare, for `validate --strict`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from ..runtime.bundle import Kind
from ..runtime.errors import Problem, pointer_to
from ..runtime.explain import unknown_key
from ..runtime.family import Family
from .model import Anything, Contract, Node, Object, Reference, Tagged, children, holds, member
from .modelling import contract_of

_CONTAINERS = dict, list


def unknown_keys(family: Family[Any], value: dict[str, Any], kind: Kind) -> Iterator[Problem]:
    """A free-form value, and a key that `additionalProperties` or a pattern gives a type, have none."""
    search = _search_of(family)
    return search.within(search.contract.events[kind], value, ())


class _Search:
    """Walks only the parts of a value that can hold a declared object."""

    def __init__(self, contract: Contract) -> None:
        self.contract = contract
        self._leaves = cache(contract.leaves)
        self._reaches_object = cache(self._find_object)
        self._fields = cache(self._find_fields)

    def within(self, leaf: Any, value: Any, path: tuple[str | int, ...]) -> Iterator[Problem]:
        if type(leaf) is Object and type(leaf.rest) is Anything:
            declared, fields = leaf.schema.declared, self._fields(leaf)
            for key in () if value.keys() <= declared.keys() else value:
                if key not in declared and not leaf.schema.mentions(key):
                    yield unknown_key(pointer_to(path), key, declared)
            for key in value if fields else ():
                if key in fields and isinstance(item := value[key], _CONTAINERS):
                    yield from self.within(self._leaf_of(fields[key], item), item, (*path, key))
        elif self._reaches_object(leaf):
            for step, item in value.items() if isinstance(value, dict) else enumerate(value):
                if isinstance(item, _CONTAINERS):
                    yield from self.within(self._leaf_of(member(leaf, step), item), item, (*path, step))

    def _leaf_of(self, node: Node, value: Any) -> Node:
        if type(node) is Tagged:
            node = node.variants.get(value[node.key]) or node
        *others, last = self._leaves(node)
        return next((leaf for leaf in others if holds(leaf, value)), last) if others else last

    def _find_fields(self, leaf: Object) -> dict[str, Node]:
        return {field.key: field.node for field in leaf.fields if self._reaches_object(field.node)}

    def _find_object(self, node: Node) -> bool:
        """Any reference counts as one, since following it could lead back here."""
        return isinstance(node, Object | Reference) or any(map(self._reaches_object, children(node)))


@lru_cache(16)
def _search_of(family: Family[Any]) -> _Search:
    return _Search(contract_of(family))
