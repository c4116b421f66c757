"""Each node as a constant expression of the runtime's `Rule`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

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
from agent_events.runtime.subschema import tag_of

from ..ecma import Dialect, portable
from ..emitting import scalars
from .spelling import limit, string, type_name

DIALECT = Dialect(boundary=r"(?-u:\b)", non_boundary=r"(?-u:\B)", most_repeats=100_000)
_MOST = 2**32 - 1  # no event is large enough to have more of anything
_BOUNDS = {
    "minimum": "Minimum",
    "maximum": "Maximum",
    "exclusive_minimum": "Above",
    "exclusive_maximum": "Below",
}


class Static(NamedTuple):
    name: str
    type: str
    value: str


class Rules:
    def __init__(self, contract: Contract) -> None:
        self._contract = contract
        self._places = {kind: place for place, kind in enumerate(contract.events)}
        patterns = dict.fromkeys(pattern for scalar in scalars(contract) for pattern in scalar.patterns)
        self._patterns = {pattern: f"PATTERN_{number}" for number, pattern in enumerate(patterns)}

    def statics(self) -> Iterator[Static]:
        for node in self._contract.nodes():
            if node.name and (type := _static_type(node)):
                yield Static(type_name(node.name), type, self._structure(node))
        for pattern, name in self._patterns.items():
            searches = (
                f"({string(regex)}, {_boolean(found)})" for regex, found in portable(pattern, DIALECT)
            )
            yield Static(name, "rt::Pattern", f"rt::Pattern::new({string(pattern)}, {_slice(searches)})")

    def groups(self) -> dict[str, str]:
        """The events that each name stands for. A caller may name several by the start of their types."""
        return {name: self._group(kinds) for name, kinds in self._contract.family.bundle.by_type.items()}

    def untyped(self) -> str:
        return self._group(self._contract.family.bundle.untagged)

    def of(self, node: Node) -> str:
        node = self._contract.resolve(node)
        if isinstance(node, Scalar):
            return f"Rule::Scalar({self._scalar(node)})"
        if isinstance(node, Anything | Nothing):
            return f"Rule::{type(node).__name__}"
        variant = _static_type(node).removeprefix("rt::")
        return f"Rule::{variant}(&{type_name(node.name) or self._structure(node)})"

    def _group(self, kinds: list[Kind]) -> str:
        union = self._union([self._contract.events[kind] for kind in kinds], is_exclusive=False)
        return f"rt::Group({_slice(self._places[kind] for kind in kinds)}, {union})"

    def _structure(self, node: Node) -> str:
        if isinstance(node, Union | Tagged):
            return self._union(node.branches, is_exclusive=isinstance(node, Union) and node.exclusive)
        assert isinstance(node, Array | Tuple | Map | Object)
        parts: dict[str, object] = {}
        if isinstance(node, Object):
            fields = [
                f"rt::Field({string(f.key)}, {_boolean(f.required)}, {self.of(f.node)})" for f in node.fields
            ]
            parts["name"], parts["required"] = string(node.name), sum(field.required for field in node.fields)
            parts["fields"] = "&[\n" + "".join(f"    {field},\n" for field in fields) + "]"
        if isinstance(node, Tuple):
            parts["prefix"] = _slice(map(self.of, node.prefix))
        rest = node.items if isinstance(node, Array) else node.values if isinstance(node, Map) else node.rest
        if not isinstance(rest, Anything):
            parts["rest"] = self.of(rest)
        if node.min_size or node.max_size is not None:
            most = _MOST if node.max_size is None else min(node.max_size, _MOST)
            parts["size"] = f"{min(node.min_size, _MOST)}..={most}"
        if isinstance(node, Array | Tuple) and node.unique:
            parts["is_unique"] = "true"
        return _struct(_static_type(node), parts)

    def _union(self, branches: Sequence[Node], *, is_exclusive: bool) -> str:
        parts: dict[str, object] = {"branches": _slice(map(self.of, branches))}
        if is_exclusive:
            parts["is_exclusive"] = "true"
        leaves = [leaf for branch in branches for leaf in self._contract.leaves(branch)]
        objects = [leaf.schema for leaf in leaves if isinstance(leaf, Object | Map | Anything)]
        if len(objects) > 1 and (tag := tag_of(objects)) is not None:
            parts["tag"] = f"Some({string(tag)})"
            parts["pick"] = f"Some(|tag| match tag {{\n{self._arms(branches, tag)}}})"
        return _struct("rt::Union", parts)

    def _arms(self, branches: Sequence[Node], tag: str) -> str:
        """For each string under the tag, the branches that may take it. None stands for any other string."""
        places: dict[str | None, dict[int, None]] = {None: {}}
        for place, branch in enumerate(branches):
            objects = (leaf for leaf in self._contract.leaves(branch) if isinstance(leaf, Object))
            for field in (field for each in objects for field in each.fields if field.key == tag):
                for leaf in self._contract.leaves(field.node):
                    for value in (isinstance(leaf, Scalar) and leaf.values) or [None]:
                        places.setdefault(value, {})[place] = None
        others = places.pop(None)
        arms = [f"{string(value or '')} => {_slice(sorted(own | others))}" for value, own in places.items()]
        return "".join(f"    {arm},\n" for arm in [*arms, f"_ => {_slice(others)}"])

    def _scalar(self, node: Scalar) -> str:
        type = "fraction" if node.type == "number" and "integer" not in node.schema.types else node.type
        return f"Type::{type.title()}, {_slice(f'Check::{check}' for check in self._checks(node))}"

    def _checks(self, node: Scalar) -> Iterator[str]:
        if node.values and node.type == "boolean":
            yield f"Boolean({_boolean(node.values[0])})"
        elif node.values and node.type == "string":
            yield f"Strings({_slice(map(string, node.values))})"
        elif node.values:
            yield f"Numbers({_slice(map(limit, node.values))})"
        yield from (f"Matches(&{self._patterns[pattern]})" for pattern in node.patterns)
        for attribute, check in _BOUNDS.items():
            if (bound := getattr(node, attribute)) is not None:
                yield f"{check}({limit(bound)})"
        yield from (f"MultipleOf({limit(unit)})" for unit in node.multiple_of)
        if node.min_length:
            yield f"MinLength({min(node.min_length, _MOST)})"
        if node.max_length is not None:
            yield f"MaxLength({min(node.max_length, _MOST)})"
        yield from (f"Not({self._scalar(excluded)})" for excluded in node.excluded)


def _static_type(node: Node) -> str:
    if isinstance(node, Union | Tagged):
        return "rt::Union"
    return (
        "rt::Array"
        if isinstance(node, Array | Tuple)
        else "rt::Object"
        if isinstance(node, Map | Object)
        else ""
    )


def _struct(type: str, parts: dict[str, object]) -> str:
    given = "".join(f"{name}: {value}, " for name, value in parts.items())
    return f"{type} {{ {given}..{type}::ANY }}" if parts else f"{type}::ANY"


def _slice(items: Iterable[object]) -> str:
    return f"&[{', '.join(map(str, items))}]"


def _boolean(value: bool) -> str:
    return str(value).lower()
