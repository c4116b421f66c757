"""Nodes as sets of values. The engine proves that one covers another, or leads to a witness."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

import jsonschema_rs
from jsonschema_rs.canonical import Containment

from ...runtime.bundle import Bundle
from ...runtime.subschema import Schema
from ..definitions import reference_to, references
from ..model import (
    Anything,
    Array,
    Contract,
    Map,
    Node,
    Nothing,
    Object,
    Reference,
    Scalar,
    Tagged,
    Tuple,
    Union,
    type_of_leaf,
)
from ..samples import Samples

_BOUNDS = {
    "minimum": "minimum",
    "maximum": "maximum",
    "exclusiveMinimum": "exclusive_minimum",
    "exclusiveMaximum": "exclusive_maximum",
    "maxLength": "max_length",
}
_MOST_SAMPLES = 60


class Sets:
    """One contract's nodes as schemas. A reader accepts unknown keys, and a writer sends none."""

    def __init__(self, contract: Contract) -> None:
        self.contract = contract
        self._definitions: dict[str, Schema] = {}

    def events(self, type: str) -> list[Any]:
        return [event for kind, event in self.contract.events.items() if kind.type == type]

    def is_exclusive(self, nodes: Iterable[Node]) -> bool:
        """Whether a value here can be refused for matching two branches."""
        unions = [each for each in map(self.contract.resolve, nodes) if isinstance(each, Union)]
        return any(union.exclusive or self.is_exclusive(union.branches) for union in unions)

    def read(self, node: Node) -> Schema:
        """What the node accepts, exactly."""
        own = (
            [{"type": type}]
            if (type := type_of_leaf(node)) and not isinstance(node, Union | Reference)
            else []
        )
        schemas = [self._raw(pointer) for pointer in node.schema.pointers]
        return (
            shape_of(node, self.read)
            if isinstance(node, Nothing) or not schemas
            else {"allOf": own + schemas}
        )

    def written(self, node: Node) -> Schema:
        """What the node accepts, without the keys that it does not declare."""
        if isinstance(node, Reference | Object):
            return reference_to(f"Written.{node.name}")
        return self._written(node)

    def whole(self, schema: Schema) -> Schema:
        """`schema` with the definitions that it needs."""
        found: dict[str, Schema] = {}
        for name in (pending := list(references(schema))):
            if name not in found:
                found[name] = self._definition(name)
                pending += references(found[name])
        return schema | {"definitions": found}

    def _definition(self, name: str) -> Schema:
        if name not in self._definitions:
            is_written = name.startswith("Written.")
            node = self.contract.definitions[name.removeprefix("Written.")] if is_written else None
            self._definitions[name] = self._written(node) if node else self._raw(f"/definitions/{name}")
        return self._definitions[name]

    def _written(self, node: Node) -> Schema:
        shape = shape_of(node, self.written)
        if isinstance(node, Object) and not declares_other_keys(node):
            others: Schema = {
                key: {} for part in node.schema.in_place.values() for key in part.get("properties", ())
            }
            shape |= {"properties": others | shape["properties"], "additionalProperties": False}
        is_exact = not node.unmodelled and not (isinstance(node, Union) and node.exclusive)
        return shape if is_exact else {"allOf": [shape, self.read(node)]}

    def _raw(self, pointer: str) -> Any:
        return self.contract.family.bundle.at(pointer)


def declares_other_keys(node: Object) -> bool:
    """Whether it gives other keys a schema. `additionalProperties: true` only restates the default."""
    schemas = [
        *node.schema.each("additionalProperties").values(),
        *node.schema.each("patternProperties").values(),
    ]
    return not isinstance(node.rest, Anything | Nothing) or any(isinstance(each, dict) for each in schemas)


def shape_of(node: Node, inner: Callable[[Node], Schema]) -> Schema:
    """What the node's own fields say, with `inner` for the nodes in it."""
    match node:
        case Nothing():
            return {"not": {}}
        case Union() | Tagged():
            return {"anyOf": list(map(inner, node.branches))}
        case Object():
            fields = {field.key: inner(field.node) for field in node.fields}
            required = [field.key for field in node.fields if field.required]
            return rules_of(node) | {
                "properties": fields,
                "required": required,
                "additionalProperties": inner(node.rest),
            }
        case Map():
            return rules_of(node) | {"additionalProperties": inner(node.values)}
        case Array():
            return rules_of(node) | {"items": inner(node.items)}
        case Tuple():
            return rules_of(node) | {"prefixItems": list(map(inner, node.prefix)), "items": inner(node.rest)}
    return rules_of(node)


def rules_of(leaf: Node) -> Schema:
    """A leaf's type and limits, without its members."""
    rules: Schema = {}
    match leaf:
        case Scalar():
            rules = {"type": leaf.type, "enum": leaf.values and list(leaf.values)}
            rules |= {keyword: getattr(leaf, name) for keyword, name in _BOUNDS.items()}
            rules["minLength"] = leaf.min_length or None
            several: list[Schema] = [{"pattern": each} for each in leaf.patterns]
            several += [{"multipleOf": each} for each in leaf.multiple_of]
            several += [{"not": rules_of(each)} for each in leaf.excluded]
            for rule in several:
                rules |= {"allOf": [*rules.get("allOf", ()), rule]} if rule.keys() & rules.keys() else rule
        case Array() | Tuple():
            rules = {
                "type": "array",
                "minItems": leaf.min_size or None,
                "maxItems": leaf.max_size,
                "uniqueItems": leaf.unique or None,
            }
        case Object() | Map():
            rules = {"type": "object", "minProperties": leaf.min_size or None, "maxProperties": leaf.max_size}
    return {keyword: rule for keyword, rule in rules.items() if rule is not None}


def covers(reader: Schema, writer: Schema) -> bool:
    """Whether the engine proves that `reader` accepts all that `writer` does."""
    with suppress(ValueError):
        return _canonical(reader).covers(_canonical(writer)) is Containment.YES
    return False


def lost(reader: Schema, writer: Schema) -> Iterator[Any]:
    """Some values that `writer` accepts and `reader` refuses."""
    writes, reads = (Bundle(each).subschema(("",)) for each in (writer, reader))
    sources = [writes]
    with suppress(ValueError):
        difference = _canonical(writer).subtract(_canonical(reader)).to_json_schema()
        sources.insert(0, Bundle(difference if isinstance(difference, dict) else writer).subschema(("",)))
    for source in sources:
        for value in islice(Samples().values(source), _MOST_SAMPLES):
            if writes.accepts(value) and not reads.accepts(value):
                yield value


def _canonical(schema: Schema) -> jsonschema_rs.CanonicalSchema:
    return jsonschema_rs.canonicalize(schema, offline=True, validate_formats=False)
