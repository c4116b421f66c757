"""Turns the model's nodes into the plain schemas from which datamodel-code-generator writes type hints."""

import json
import re
from collections.abc import Callable
from functools import partial
from typing import Any

from agent_events.contract.model import (
    Anything,
    Array,
    Contract,
    Map,
    Node,
    Nothing,
    Object,
    Scalar,
    Tagged,
    Tuple,
    children,
)
from agent_events.contract.words import ClassNames
from agent_events.runtime.subschema import Schema

from .names import class_name

RUNTIME_TYPES = ("Base64", "EmptyTuple", "Integer", "Number")
_MOST_CONTAINERS = 6
_NULL = {"type": "null"}


class Hints:
    """A type that needs a mark for pydantic, or that holds itself, becomes one of `aliases`."""

    def __init__(self, contract: Contract) -> None:
        self._contract = contract
        self._class_names = ClassNames(node.name for node in contract.nodes())
        self._hints: dict[Node, Schema] = {}
        self._references: dict[object, Schema] = {}
        self.aliases: dict[str, Schema] = {}
        self.marks: dict[str, str] = {}

    def of(self, node: Node) -> Schema:
        leaves: list[Node] = [leaf for leaf in self._contract.leaves(node) if not isinstance(leaf, Nothing)]
        if any(isinstance(leaf, Anything) for leaf in leaves):
            return {}
        if (node := self._contract.resolve(node)).name in self._contract.definitions and not isinstance(
            node, Object
        ):
            return self._alias(node, node.name, lambda: (self._union(node, leaves), ""))
        if node not in self._hints:
            hint = self._union(node, leaves)
            # Unions of containers of unions would double at each level.
            is_long = (
                len(re.findall('"(?:items|additionalProperties)":', json.dumps(hint))) > _MOST_CONTAINERS
            )
            self._hints[node] = (
                self._alias((node, "long"), node.name, lambda: (hint, "")) if is_long else hint
            )
        return self._hints[node]

    def _union(self, node: Node, leaves: list[Node]) -> Schema:
        objects = [leaf for leaf in leaves if isinstance(leaf, Object | Map)]
        arrays = [leaf for leaf in leaves if isinstance(leaf, Array | Tuple)]
        scalars = [leaf for leaf in leaves if isinstance(leaf, Scalar)]
        return _any_of(
            [*self._containers(node, objects), *self._containers(node, arrays), *_scalars(scalars)]
        )

    def _containers(self, node: Node, leaves: list[Any]) -> list[Schema]:
        """Left to itself, pydantic could take a value for a type whose schema refuses it."""
        if len(leaves) < 2:
            return [self._leaf(leaf) for leaf in leaves]
        tagged = next((each for each in (node, *children(node)) if isinstance(each, Tagged)), None)
        if tagged and self._contract.leaves(tagged) == leaves:
            variants = ", ".join(f"{tag!r}: {class_name(each.name)}" for tag, each in tagged.variants.items())
            other = f", None: {class_name(tagged.other.name)}" if tagged.other else ""
            mark = f"ByTag({tagged.key!r}, lambda: {{{variants}{other}}})"
            return [
                self._alias(tuple(leaves), tagged.name, lambda: (_any_of([*map(self._leaf, leaves)]), mark))
            ]

        def first_of() -> tuple[Schema, str]:
            named = [self._named(leaf, f"{node.name}Branch") for leaf in leaves]
            pairs = (
                _name_in(each)
                if isinstance(leaf, Object)
                else f"({_name_in(each)}, {leaf.schema.pointers!r})"
                for each, leaf in zip(named, leaves, strict=True)
            )
            return _any_of(named), f"FirstOf(FAMILY.bundle, lambda: [{', '.join(pairs)}])"

        return [self._alias(tuple(leaves), node.name, first_of)]

    def _named(self, leaf: Node, wish: str) -> Schema:
        hint = self._leaf(leaf)
        return hint if "$ref" in hint else self._alias((leaf, "branch"), wish, lambda: (hint, ""))

    def _leaf(self, leaf: Node) -> Schema:
        match leaf:
            case Map():
                return {"type": "object", "additionalProperties": self.of(leaf.values) or True}
            case Array():
                return {"type": "array", "items": self.of(leaf.items)}
            case Tuple():
                return self._tuple(leaf)
        return _reference(class_name(leaf.name))

    def _tuple(self, node: Tuple) -> Schema:
        nodes = (*node.prefix, node.rest)
        closed = next((size for size, each in enumerate(nodes) if isinstance(each, Nothing)), None)
        longest = min((size for size in (closed, node.max_size) if size is not None), default=None)
        if longest is None or not node.min_size <= longest <= len(node.prefix) or not longest:
            # No Python type says "these items, as far as they go, and then any number of those".
            mixed = list(dict.fromkeys(leaf for each in nodes for leaf in self._contract.leaves(each)))
            is_any = any(isinstance(leaf, Anything) for leaf in mixed)
            return self._alias(
                (node, "list"),
                node.name,
                lambda: ({"type": "array", "items": {} if is_any else self._union(node, mixed)}, ""),
            )

        def of_size(size: int) -> tuple[Schema, str]:
            items = [self.of(each) for each in node.prefix[:size]]
            return {"type": "array", "prefixItems": items, "minItems": size, "maxItems": size}, "FROM_ARRAY"

        sizes = range(longest, node.min_size - 1, -1)
        return _any_of(
            [
                self._alias((node, size), node.name, partial(of_size, size))
                if size
                else _reference("EmptyTuple")
                for size in sizes
            ]
        )

    def _alias(self, key: object, wish: str, make: Callable[[], tuple[Schema, str]]) -> Schema:
        if key not in self._references:
            is_own = wish and class_name(wish) not in self.aliases and not wish.endswith("Branch")
            name = class_name(wish if is_own else self._class_names.claim(wish or "Choice"))
            self._references[key], self.aliases[name] = _reference(name), {}
            hint, self.marks[name] = make()
            # By itself, a map would be written as a class.
            self.aliases[name] = {"anyOf": [hint]} if hint.get("type") == "object" else hint
        return self._references[key]


def is_base64(node: Node) -> bool:
    return isinstance(node, Scalar) and bool(node.patterns) and node.schema.first("title") == "Base64"


def _scalars(leaves: list[Scalar]) -> list[Schema]:
    """One hint for each JSON type, so that no value can be taken for another type's."""
    by_type: dict[str, list[Scalar]] = {}
    for leaf in leaves:
        by_type.setdefault("number" if leaf.type == "integer" else leaf.type, []).append(leaf)
    hints: list[Schema] = []
    for type in ("boolean", "number", "string", "null"):
        if not (group := by_type.get(type)):
            continue
        values = [value for leaf in group for value in leaf.values or ()]
        is_listed = all(leaf.values for leaf in group) and not any(
            isinstance(value, float) for value in values
        )
        # Python takes true for 1, so side by side neither can be a literal.
        if is_listed and (type == "string" or not {"boolean", "number"} <= by_type.keys()):
            hints.append({"enum": list(dict.fromkeys(values))})
        elif type == "number":
            hints.append(_reference("Integer" if all(leaf.type == "integer" for leaf in group) else "Number"))
        else:
            hints.append(_reference("Base64") if all(map(is_base64, group)) else {"type": type})
    return hints


def _any_of(hints: list[Schema]) -> Schema:
    return {"anyOf": hints} if len(hints) > 1 else hints[0] if hints else _NULL


def _reference(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def _name_in(reference: Schema) -> str:
    return str(reference["$ref"]).rpartition("/")[2]
