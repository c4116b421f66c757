"""For each node of a contract, its Java type and the expression that makes its decoder."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from agent_events.contract.model import (
    Anything,
    Array,
    Contract,
    Map,
    Node,
    Object,
    Reference,
    Scalar,
    Tagged,
    Tuple,
    Union,
)

from .names import Classes
from .syntax import call, json_literal, list_of, literal, regex

_LONGS = range(-(2**63), 2**63)


class _Plain(NamedTuple):
    boxed: str
    decoder: str


_SCALARS = {
    "null": _Plain("Void", "none"),
    "boolean": _Plain("Boolean", "bool"),
    "string": _Plain("String", "string"),
    "long": _Plain("Long", "int64"),
    "integer": _Plain("BigInteger", "integer"),
    "number": _Plain("Number", "number"),
}
_PRIMITIVES = {"Boolean": "boolean", "Long": "long"}
# The code that makes an enum's constants must fit in one method. A longer list stays a string.
_MOST_CONSTANTS = 1000


class Expressions:
    def __init__(self, contract: Contract) -> None:
        self.contract = contract
        self.declared = {node.name: node for node in contract.nodes() if self._needs_class(node)}
        self.classes = Classes(contract.family.name, self.declared)

    def has_class(self, node: Node) -> bool:
        return node.name in self.declared

    def is_nullable(self, node: Node) -> bool:
        """Whether Java's null stands for JSON's here. A `JsonNode` has a null of its own."""
        return any(map(is_null, self.contract.leaves(node)))

    def boxed(self, node: Node) -> str:
        return self.classes.of[node.name] if self.has_class(node) else self.content(node)

    def type(self, node: Node) -> str:
        return self.argument(node) if self.is_nullable(node) else unboxed(self.boxed(node))

    def argument(self, node: Node) -> str:
        return "@Nullable " * self.is_nullable(node) + self.boxed(node)

    def content(self, node: Node) -> str:
        """The type of a node that has no class, or of what its class wraps."""
        match node:
            case Anything():
                return "JsonNode"
            case Scalar():
                return _plain(node).boxed
            case Array():
                return f"List<{self.argument(node.items)}>"
            case Map():
                return f"Map<String, {self.argument(node.values)}>"
            case Union():
                return next((self.boxed(each) for each in node.branches if not is_null(each)), "Void")
        return "Void"

    def decoder(self, node: Node) -> str:
        return f"{self.classes.of[node.name]}.DECODER" if self.has_class(node) else self.content_decoder(node)

    def content_decoder(self, node: Node) -> str:
        match node:
            case Anything():
                return "Decoder.anything()"
            case Scalar():
                return _scalar(node)
            case Array():
                return f"ArrayDecoder.list({self.decoder(node.items)}){rules(node)}"
            case Map():
                return f"ObjectDecoder.map({self.decoder(node.values)}){rules(node)}"
            case Union():
                others = [each for each in node.branches if not is_null(each)]
                if len(others) == 1 and not node.exclusive:
                    return f"{self.decoder(others[0])}.orNull()"
                return f"Decoder.lazy(() -> {union(node, map(self.decoder, node.branches))})"
        return "Decoder.nothing()"

    def _needs_class(self, node: Node) -> bool:
        if isinstance(node, Scalar) and node.name not in self.contract.definitions:
            return bool(node.name) and len(node.values or ()) <= _MOST_CONSTANTS
        return bool(node.name) and not isinstance(node, Reference)


def is_null(node: Node) -> bool:
    return isinstance(node, Scalar) and node.type == "null"


def unboxed(type: str) -> str:
    return _PRIMITIVES.get(type, type)


def union(node: Union | Tagged, branches: Iterable[str]) -> str:
    method = "Union.oneOf" if isinstance(node, Union) and node.exclusive else "Union.anyOf"
    return call(method, [literal(node.key if isinstance(node, Tagged) else node.tag), list_of(branches)])


def rules(node: Array | Tuple | Map | Object) -> str:
    return _sized(node.min_size, node.max_size) + ".unique()" * (
        isinstance(node, Array | Tuple) and node.unique
    )


def _scalar(node: Scalar) -> str:
    return f"Scalar.{_plain(node).decoder}()" + "".join(_scalar_rules(node))


def _scalar_rules(node: Scalar) -> Iterator[str]:
    """In the order that gives a value Python's code."""
    if node.values is not None:
        yield f".among({json_literal(node.values)})"
    yield from (f".matching({literal(each)}, {literal(regex(each))})" for each in node.patterns)
    bounds = {
        "minimum": node.minimum,
        "maximum": node.maximum,
        "exclusiveMinimum": node.exclusive_minimum,
        "exclusiveMaximum": node.exclusive_maximum,
    }
    yield from (f".{name}({json_literal(bound)})" for name, bound in bounds.items() if bound is not None)
    yield from (f".multipleOf({json_literal(step)})" for step in node.multiple_of)
    yield _sized(node.min_length, node.max_length)
    yield from (f".excluding({_scalar(each)})" for each in node.excluded)


def _sized(least: int, most: int | None) -> str:
    bounds = (f"{each}" if each is not None and each < 2**31 else "Long.MAX_VALUE" for each in (least, most))
    return f".sized({', '.join(bounds)})" if least or most is not None else ""


def _plain(node: Scalar) -> _Plain:
    if node.type != "integer":
        return _SCALARS[node.type]
    lows = node.values or [each for each in (node.minimum, node.exclusive_minimum) if each is not None]
    highs = node.values or [each for each in (node.maximum, node.exclusive_maximum) if each is not None]
    fits = lows and highs and min(lows) >= _LONGS.start and max(highs) < _LONGS.stop
    return _SCALARS["long" if fits else "integer"]
