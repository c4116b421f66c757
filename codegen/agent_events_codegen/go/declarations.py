"""The Go type of each node, and the types that a family's package declares."""

from __future__ import annotations

from typing import Literal, NamedTuple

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
    Union,
)
from agent_events.contract.words import member_names

from .spelling import camel_case, exported

_RAW = "json.RawMessage"
_API = {"Event", "UnknownEvent", "Parse", "Marshal", "Read"}
_MEMBERS = {"EventType", "Extra", "MarshalJSON", "UnmarshalJSON"}


class Member(NamedTuple):
    """A declared key, or one of a tuple's first items. `held` names a `contract.Held`."""

    key: str
    node: Node
    required: bool
    held: Literal["AsValue", "AsMaybe", "AsOmitted", "NotHeld"]
    name: str
    type: str
    description: str


class Declarations:
    def __init__(self, contract: Contract) -> None:
        self._contract = contract
        nodes = list(contract.nodes())
        self._taken = _API | {node.name for node in nodes}
        self.event_types = {node: kind.type for kind, node in contract.events.items()}
        # The keys that a value should carry even where they are optional, because they tell it from others.
        self._tags = {(node, contract.family.tag) for node in self.event_types} | {
            (leaf, node.tag) for node in nodes if isinstance(node, Union) for leaf in contract.leaves(node)
        }
        self.structs = [node for node in nodes if isinstance(node, Object | Tuple)]
        self.enums = [node for node in nodes if isinstance(node, Scalar) and node.name and node.values]
        unions = [node for node in nodes if self._core(node) is node and self._is_interface(node)]
        # A slice or a map that holds itself needs a name.
        cores = {self._core(node): name for name, node in contract.definitions.items()}
        self.collections = [node for node in cores if isinstance(node, Array | Map)]
        wishes = {node: node.name for node in (*self.structs, *self.enums, *unions)}
        wishes |= {node: cores[node] for node in self.collections}
        self.names = {node: self._claim(name) if name in _API else name for node, name in wishes.items()}
        # For each interface, the struct that stands for each of its leaves.
        self.unions = {
            node: {leaf: self._variant(node, leaf) for leaf in self._leaves(node)} for node in unions
        }
        self.constants = {node: self._constants(node) for node in self.enums}

    def type_of(self, node: Node) -> str:
        """Where null is allowed, it is nil."""
        return self._nilable(node) if self._is_nullable(node) else self._plain_type(node)

    def spelt_out(self, node: Array | Map) -> str:
        return (
            f"[]{self.type_of(node.items)}"
            if isinstance(node, Array)
            else f"map[string]{self.type_of(node.values)}"
        )

    def wrapper(self, union: Node, leaf: Node) -> str | None:
        """The struct that wraps a leaf of a union, if the union is an interface and the leaf no struct."""
        return None if isinstance(leaf, Object | Tuple) else self.unions.get(self._core(union), {}).get(leaf)

    def rest_of(self, node: Object | Tuple) -> str | None:
        return None if isinstance(node.rest, Nothing) else self.type_of(node.rest)

    def members(self, node: Object | Tuple) -> list[Member]:
        if isinstance(node, Tuple):
            return [
                self._member(node, str(n), f"Item{n + 1}", item, n < node.min_size, item.description)
                for n, item in enumerate(node.prefix)
            ]
        return [
            self._member(
                node, each.key, exported(camel_case(each.name)), each.node, each.required, each.description
            )
            for each in node.fields
        ]

    def _member(
        self, holder: Node, key: str, name: str, node: Node, required: bool, description: str
    ) -> Member:
        name += "_" * (name in _MEMBERS)
        is_fixed = isinstance(node, Scalar) and (node.type == "null" or len(node.values or ()) == 1)
        if isinstance(node, Nothing) or (is_fixed and required):
            return Member(key, node, required, "NotHeld", name, "", description)
        if is_fixed and (holder, key) in self._tags:
            description = "The tag is optional. It is written unless this is true."
            return Member(key, node, required, "AsOmitted", f"{name}_Omitted", "bool", description)
        type = self.type_of(node) if required else self._nilable(node)
        if not required and self._is_nullable(node) and type != _RAW:
            return Member(key, node, required, "AsMaybe", name, f"contract.Maybe[{type}]", description)
        return Member(key, node, required, "AsValue", name, type, description)

    def _leaves(self, node: Node) -> list[Node]:
        """Those that are not null."""
        return [leaf for leaf in self._contract.leaves(node) if getattr(leaf, "type", None) != "null"]

    def _is_nullable(self, node: Node) -> bool:
        return len(self._leaves(node)) < len(self._contract.leaves(node))

    def _core(self, node: Node) -> Node:
        """The node without the unions that only add null to it."""
        node = self._contract.resolve(node)
        branches = [each for each in node.branches if self._leaves(each)] if isinstance(node, Union) else []
        return self._core(branches[0]) if len(branches) == 1 else node

    def _scalar_type(self, node: Node) -> str | None:
        """One type for all of a node's leaves, if they are scalars that have one."""
        leaves = self._leaves(node)
        scalars = [leaf for leaf in leaves if isinstance(leaf, Scalar)]
        types = {leaf.type for leaf in scalars} if scalars == leaves else set()
        if types == {"integer"}:
            return (
                "int64" if all(_is_within(leaf, -(2**63), 2**63 - 1) for leaf in scalars) else "contract.Int"
            )
        if "number" in types and types <= {"integer", "number"}:
            return (
                "float64" if all(_is_within(leaf, -(2**53), 2**53) for leaf in scalars) else "contract.Number"
            )
        return "bool" if types == {"boolean"} else "string" if types == {"string"} else None

    def _is_raw(self, node: Node) -> bool:
        """Whether there is nothing to type: it is null alone, or its arrays and objects may hold anything."""
        leaves = self._leaves(node)
        inner = [
            leaf.items if isinstance(leaf, Array) else leaf.values
            for leaf in leaves
            if isinstance(leaf, Array | Map)
        ]
        is_free = len(inner) > 1 and all(isinstance(each, Anything) for each in inner)
        is_free = is_free and not any(isinstance(leaf, Object | Tuple) for leaf in leaves)
        return not leaves or is_free or any(isinstance(leaf, Anything | Nothing) for leaf in leaves)

    def _is_interface(self, node: Node) -> bool:
        return isinstance(node, Union | Tagged) and not self._is_raw(node) and not self._scalar_type(node)

    def _plain_type(self, node: Node) -> str:
        node = self._core(node)
        if self._is_raw(node):
            return _RAW
        if scalar := self._scalar_type(node):
            enums = [self.names[leaf] for leaf in self._leaves(node) if leaf in self.names]
            return enums[0] if len(enums) == 1 else scalar
        if isinstance(node, Array | Map):
            return self.names.get(node) or self.spelt_out(node)
        return "*" * isinstance(node, Object | Tuple) + self.names[node]

    def _nilable(self, node: Node) -> str:
        return "*" * bool(self._scalar_type(node)) + self._plain_type(node)

    def _variant(self, union: Node, leaf: Node) -> str:
        if isinstance(leaf, Object | Tuple):
            return self.names[leaf]
        kind = leaf.type.title() if isinstance(leaf, Scalar) else type(leaf).__name__
        return self._claim(self.names[union] + kind)

    def _constants(self, enum: Scalar) -> dict[str, str]:
        names = member_names(enum.values or (), self._contract.family.names)
        return {self._claim(self.names[enum] + camel_case(name)): value for value, name in names.items()}

    def _claim(self, name: str) -> str:
        """No name from the schemas has an underscore, so these push none of them aside."""
        while name in self._taken:
            name += "_"
        self._taken.add(name)
        return name


def _is_within(scalar: Scalar, least: int, most: int) -> bool:
    if scalar.values:
        return all(least <= value <= most for value in scalar.values)
    has_floor = any(each is not None and each >= least for each in (scalar.minimum, scalar.exclusive_minimum))
    return has_floor and any(
        each is not None and each <= most for each in (scalar.maximum, scalar.exclusive_maximum)
    )
