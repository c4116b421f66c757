"""Draws an event's JSON from the schema model."""

from __future__ import annotations

from copy import deepcopy
from functools import cache
from itertools import islice
from typing import Any

from hypothesis import reject
from hypothesis import strategies as st
from hypothesis_jsonschema import from_schema

from ..contract.model import Array, Contract, Map, Node, Nothing, Object, Scalar, Tuple, member, type_of_leaf
from ..contract.modelling import contract_of
from ..contract.patterns import strings_matching
from ..contract.samples import LONGEST, Samples
from ..runtime.bundle import Kind
from ..runtime.family import Family

# After this many values the rest of an event is as small as it can be, so any schema gives a drawable event.
_MOST_VALUES = 60
_KEYS = st.text(max_size=8)
_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_KEYS, inner, max_size=3),
    max_leaves=5,
)


@cache
def dicts_of(family: Family[Any], kind: Kind) -> st.SearchStrategy[dict[str, Any]]:
    @st.composite
    def event(draw: st.DrawFn) -> Any:
        contract, samples = _model_of(family)
        return _Drawing(contract, samples, draw).value(contract.events[kind])

    return event().filter(
        lambda value: family.bundle.kind_of(value, kind.type) == kind and family.is_valid(value)
    )


@cache
def _model_of(family: Family[Any]) -> tuple[Contract, Samples]:
    return contract_of(family), Samples()


class _Drawing:
    def __init__(self, contract: Contract, samples: Samples, draw: st.DrawFn) -> None:
        self._contract, self._samples, self._draw = contract, samples, draw
        self._room = _MOST_VALUES

    def value(self, node: Node) -> Any:
        """A drawn value if the engine accepts it, or else a plain one: the model omits some keywords."""
        self._room -= 1
        if self._room < 0:
            found = list(islice(self._samples.values(node.schema), 1))
        else:
            leaf = self._draw(st.sampled_from(self._contract.leaves(node)))
            if node.schema.accepts(value := self._of_leaf(leaf)):
                return value
            found = list(islice(self._samples.values(node.schema, type_of_leaf(leaf)), 8))
            found = found or list(islice(self._samples.values(node.schema), 8))
        return deepcopy(self._draw(st.sampled_from(found))) if found else reject()

    def _of_leaf(self, leaf: Node) -> Any:
        match leaf:
            case Scalar():
                return self._draw(_scalars(leaf))
            case Array() | Tuple():
                return [self.value(member(leaf, index)) for index in range(self._size(leaf))]
            case Object() | Map():
                return self._object(leaf)
        return self._draw(_JSON)

    def _object(self, leaf: Object | Map) -> dict[str, Any]:
        fields = list(leaf.fields) if isinstance(leaf, Object) else []
        # In a large object, the fields that come first must not always spend the room.
        start = self._draw(st.integers(0, len(fields) - 1)) if len(fields) > _MOST_VALUES // 6 else 0
        value = {
            field.key: self.value(field.node)
            for field in fields[start:] + fields[:start]
            if field.required or self._wants(field.node)
        }
        value = {field.key: value[field.key] for field in fields if field.key in value}
        rest = member(leaf, None)
        for _ in range(max(leaf.min_size - len(value), 0) + self._wants(rest)):
            patterns = [each for keys in leaf.schema.each("patternProperties").values() for each in keys]
            matching = [text for pattern in patterns for text in strings_matching(pattern)]
            key = self._draw(st.sampled_from(matching) | _KEYS if matching else _KEYS)
            value |= {} if key in leaf.schema.declared else {key: self.value(rest)}
        return value

    def _size(self, leaf: Array | Tuple) -> int:
        size = min(leaf.min_size, LONGEST)
        while (
            size != leaf.max_size
            and size < leaf.min_size + 3 + leaf.schema.prefix
            and self._wants(member(leaf, size))
        ):
            size += 1
        return size

    def _wants(self, node: Node) -> bool:
        return self._room > 0 and not isinstance(node, Nothing) and self._draw(st.booleans())


@cache
def _scalars(leaf: Scalar) -> st.SearchStrategy[Any]:
    if leaf.values:
        return st.sampled_from(leaf.values)
    if leaf.patterns:  # hypothesis-jsonschema reads a pattern as Python's `re` does
        return st.sampled_from(
            [text for each in leaf.patterns for text in strings_matching(each, leaf.min_length)] or [""]
        )
    rules: dict[str, Any] = {
        "type": leaf.type,
        "minimum": leaf.minimum if leaf.exclusive_minimum is None else leaf.exclusive_minimum,
        "maximum": leaf.maximum if leaf.exclusive_maximum is None else leaf.exclusive_maximum,
        "minLength": min(leaf.min_length, 256) or None,
        "maxLength": leaf.max_length,
        "multipleOf": next((step for step in leaf.multiple_of if isinstance(step, int)), None),
    }
    return from_schema({keyword: rule for keyword, rule in rules.items() if rule is not None})
