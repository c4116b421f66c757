"""A family's schema model as the table of `contract.Rule` literals that the Go runtime checks by."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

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
from agent_events.runtime.bundle import Kind
from agent_events.runtime.describe import describe
from agent_events.runtime.subschema import TYPES, tag_of

from ..ecma import Dialect, portable
from .declarations import Declarations, Member
from .spelling import literal

DIALECT = Dialect(r"\b", r"\B", most_repeats=1000)

# The fields of a struct literal. One that is empty, None or zero is left out.
_Fields: TypeAlias = dict[str, object]
_ANYTHING, _NOTHING = 0, 1
_LONGEST = 2**31 - 1


class Rules:
    def __init__(self, contract: Contract, types: Declarations) -> None:
        self._contract, self._types = contract, types
        self.table = ['{Types: contract.Any, Expected: "any JSON"}', '{Expected: "nothing"}']
        self._scalars: dict[str, int] = {}
        self._indexes: dict[Node, int] = {}
        self._pending: list[Node] = []
        bundle = contract.family.bundle
        self.by_type = {name: self._choice(kinds, bool(bundle.tag)) for name, kinds in bundle.by_type.items()}
        self.untyped = self._choice(bundle.untagged, True) if bundle.untagged else None
        for struct in types.structs:
            self.index(struct)
        for node in self._pending:
            self.table[self._indexes[node]] = _literal(self._rule(node))

    def index(self, node: Node) -> int:
        node = self._contract.resolve(node)
        if isinstance(node, Anything | Nothing):
            return _ANYTHING if isinstance(node, Anything) else _NOTHING
        if node not in self._indexes:
            text = _literal(self._rule(node)) if isinstance(node, Scalar) else ""
            self._indexes[node] = self._scalars.get(text, len(self.table))
            if self._indexes[node] == len(self.table):
                self.table.append(text)
            if text:
                self._scalars[text] = self._indexes[node]
            else:
                self._pending.append(node)
        return self._indexes[node]

    def _choice(self, kinds: list[Kind], needs_root: bool) -> str:
        events = [self._contract.events[kind] for kind in kinds]
        if len(events) == 1:
            return _literal({"Events": self.index(events[0])})
        root = self._pruned(self._contract.root, events) if needs_root else None
        first = Union(schema=events[0].schema, branches=tuple(events))
        return _literal(
            {"Events": self.index(first), "Verdict": root and _is_exclusive(root) and self.index(root)}
        )

    def _pruned(self, node: Node, events: Sequence[Node]) -> Node | None:
        """The root's unions, with only these events left in them."""
        if not isinstance(node, Union):
            return node if self._contract.resolve(node) in events else None
        branches = tuple(filter(None, (self._pruned(each, events) for each in node.branches)))
        if len(branches) < 2:
            return next(iter(branches), None)
        return Union(schema=events[0].schema, branches=branches, exclusive=node.exclusive)

    def _rule(self, node: Node) -> _Fields:
        leaves = self._contract.leaves(node)
        types = [each for each in TYPES if any(each in _types_of(leaf) for leaf in leaves)]
        names = ["contract.Fraction" if each == "number" else f"contract.{each.title()}" for each in types]
        rule: _Fields = {"Types": " | ".join(names), "Expected": literal(describe(node.schema))}
        match node:
            case Scalar():
                return rule | self._scalar(node)
            case Union() | Tagged():
                return rule | self._union(node, leaves)
            case Array() | Map() | Tuple() | Object():
                return rule | self._container(node)
        return rule

    def _scalar(self, node: Scalar) -> _Fields:
        searches = [search for pattern in node.patterns for search in portable(pattern, DIALECT)]
        bounds = {
            "Minimum": node.minimum,
            "Maximum": node.maximum,
            "Above": node.exclusive_minimum,
            "Below": node.exclusive_maximum,
        }
        patterns = (_literal({"Regexp": f"`{regex}`", "Banned": not found}) for regex, found in searches)
        return {
            "Values": _slice("string", map(_text, node.values or ())),
            **{name: _text(bound) for name, bound in bounds.items() if bound is not None},
            "MultipleOf": _slice("string", map(_text, node.multiple_of)),
            "Patterns": _slice("contract.Pattern", patterns),
            "Excluded": _slice("int", map(self.index, node.excluded)),
            **_lengths(node.min_length, node.max_length),
        }

    def _container(self, node: Array | Map | Tuple | Object) -> _Fields:
        rule = {
            **_lengths(node.min_size, node.max_size),
            "Unique": isinstance(node, Array | Tuple) and node.unique,
        }
        if isinstance(node, Array | Map):
            return rule | {"Rest": self.index(node.items if isinstance(node, Array) else node.values)}
        fields = "".join(f"\n\t\t\t{self._field(member)}," for member in self._types.members(node))
        return {
            "Struct": f"(*{self._types.names[node]})(nil)",
            **rule,
            "Rest": self.index(node.rest),
            "Fields": fields and f"[]contract.Field{{{fields}\n\t\t}}",
        }

    def _field(self, member: Member) -> str:
        held = member.held != "AsValue" and f"contract.{member.held}"
        rule = self.index(member.node)
        return _literal({"Key": literal(member.key), "Rule": rule, "Required": member.required, "Held": held})

    def _union(self, node: Union | Tagged, leaves: list[Node]) -> _Fields:
        tag = tag_of([leaf.schema for leaf in leaves if "object" in _types_of(leaf)])
        wrappers = {leaf: self._types.wrapper(node, leaf) for leaf in leaves}
        variants = (
            {"Rule": self.index(leaf), "Wrapper": name and f"(*{name})(nil)"}
            for leaf, name in wrappers.items()
        )
        return {
            "Branches": _slice("int", map(self.index, node.branches)),
            "Exclusive": isinstance(node, Union) and node.exclusive,
            "Tag": tag is not None and f"new({literal(tag)})",
            "Variants": _slice("contract.Variant", map(_literal, variants)),
        }


def _types_of(leaf: Node) -> set[str]:
    if isinstance(leaf, Scalar):
        return {"integer", "number"} & {*leaf.schema.types} if leaf.type == "number" else {leaf.type}
    if isinstance(leaf, Anything):
        return {*TYPES}
    return {"array"} if isinstance(leaf, Array | Tuple) else {"object"}


def _is_exclusive(node: Node) -> bool:
    return isinstance(node, Union) and (node.exclusive or any(map(_is_exclusive, node.branches)))


def _lengths(shortest: int, longest: int | None) -> _Fields:
    return {
        "Shortest": min(shortest, _LONGEST),
        "Longest": longest is not None and f"new({min(longest, _LONGEST)})",
    }


def _text(value: object) -> str:
    return literal(value if isinstance(value, str) else json.dumps(value))


def _slice(type: str, items: Iterable[object]) -> str:
    listed = ", ".join(map(str, items))
    return listed and f"[]{type}{{{listed}}}"


def _literal(fields: Mapping[str, object]) -> str:
    given = (f"{name}: {'true' if value is True else value}" for name, value in fields.items() if value)
    return "{" + ", ".join(given) + "}"
