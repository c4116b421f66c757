"""The model's nodes as the data from which runtime/explain.ts words its errors."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from agent_events.contract.model import (
    Anything,
    Array,
    Contract,
    Field,
    Map,
    Node,
    Object,
    Scalar,
    Tagged,
    Tuple,
    Union,
)
from agent_events.runtime.describe import describe
from agent_events.runtime.subschema import tag_of

from ..emitting import scalars
from .names import MAX_SAFE_INTEGER, exact, literal, pattern_tests


class Shapes:
    def __init__(self, contract: Contract) -> None:
        self._contract = contract

    def shape(self, node: Node) -> str:
        return _written(self._parts(node))

    def root(self) -> str:
        root = self._contract.root
        return (
            self.shape(root)
            if isinstance(root, Union)
            else self.shape(Union(schema=root.schema, branches=(root,)))
        )

    def tag(self, nodes: Iterable[Node]) -> str | None:
        """The key that tells these nodes' objects apart."""
        leaves = dict.fromkeys(leaf for node in nodes for leaf in self._contract.leaves(node))
        return tag_of([leaf.schema for leaf in leaves if isinstance(leaf, Object | Map)])

    def needs_digits(self) -> bool:
        """Whether some rule could tell an integer from the double that JavaScript rounds it to."""
        numbers = [each for each in scalars(self._contract) if each.type in ("integer", "number")]
        named = [amount for each in numbers for amount in (*_bounds(each).values(), *(each.values or ()))]
        return (
            any(abs(amount) > MAX_SAFE_INTEGER for amount in named)
            or any(each.multiple_of for each in numbers)
            or any(isinstance(node, Array | Tuple) and node.unique for node in self._contract.nodes())
        )

    def _link(self, node: Node) -> str:
        if node.name:
            return literal(node.name)
        parts = self._parts(node)
        return parts["is"] if len(parts) == 1 else _written(parts)

    def _links(self, nodes: Iterable[Node]) -> str:
        return _listed(map(self._link, nodes))

    def _rest(self, node: Node) -> str:
        return "" if isinstance(node, Anything) else self._link(node)

    def _field(self, field: Field) -> str:
        return _listed([literal(field.key), self._link(field.node), *["true"] * field.required])

    def _parts(self, node: Node) -> dict[str, str]:
        """A shape's keys, with their code. Those that say nothing are left out."""
        kind, parts = "any" if isinstance(node, Anything) else "nothing", {}
        match node:
            case Scalar():
                is_fraction = node.type == "number" and "integer" not in node.schema.types
                kind = "fraction" if is_fraction else node.type
                parts = _of_scalar(node) | {"excluded": self._links(node.excluded)}
            case Array():
                kind, parts = "array", {"rest": self._rest(node.items)}
            case Tuple():
                kind, parts = "array", {"prefix": self._links(node.prefix), "rest": self._rest(node.rest)}
            case Map():
                kind, parts = "object", {"rest": self._rest(node.values)}
            case Object():
                fields = "".join(f"\n    {self._field(field)}," for field in node.fields)
                kind, parts = "object", {"name": literal(node.name), "rest": self._rest(node.rest)}
                parts["fields"] = fields and f"[{fields}\n  ]"
            case Union() | Tagged():
                kind, parts = (
                    "union",
                    {"branches": self._links(node.branches), "tag": _optional(self.tag([node]))},
                )
        if isinstance(node, Array | Tuple | Map | Object):
            parts = _sizes(node.min_size, node.max_size) | parts
        flags = {flag: "true" for flag in ("unique", "exclusive") if getattr(node, flag, False)}
        words = "" if kind in ("any", "nothing") else describe(node.schema)
        expected = "" if words in ("", kind, f"a {kind}", f"an {kind}") else literal(words)
        return {
            key: code
            for key, code in {"is": literal(kind), "expected": expected, **flags, **parts}.items()
            if code
        }


def _of_scalar(node: Scalar) -> dict[str, str]:
    tests = " && ".join(pattern_tests(node.patterns, "text"))
    return {
        "values": _listed(map(exact, node.values or ())),
        "matches": tests and f"(text) => {tests}",
        "multipleOf": _listed(map(exact, node.multiple_of)),
        **{key: exact(bound) for key, bound in _bounds(node).items()},
        **_sizes(node.min_length, node.max_length),
    }


def _bounds(node: Scalar) -> dict[str, float]:
    bounds = {
        "minimum": node.minimum,
        "maximum": node.maximum,
        "exclusiveMinimum": node.exclusive_minimum,
        "exclusiveMaximum": node.exclusive_maximum,
    }
    return {key: bound for key, bound in bounds.items() if bound is not None}


def _sizes(least: int, most: int | None) -> dict[str, str]:
    return {"minSize": _optional(least or None), "maxSize": _optional(most)}


def _optional(value: Any) -> str:
    return "" if value is None else literal(value)


def _listed(items: Iterable[str]) -> str:
    text = ", ".join(items)
    return text and f"[{text}]"


def _written(parts: dict[str, str]) -> str:
    return f"{{ {', '.join(f'{key}: {code}' for key, code in parts.items())} }}"
