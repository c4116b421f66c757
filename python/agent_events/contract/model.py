"""The schema model: what the emitters, `diff` and the test strategies know of a family.

`allOf` and `$ref` are merged away, and a schema with several types is a union. A node says exactly what its
schemas accept, unless its `unmodelled` names keywords: then it accepts more, and only an engine can tell.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from ..runtime.bundle import Kind
from ..runtime.errors import pointer_to
from ..runtime.family import Family
from ..runtime.subschema import Subschema, type_of

Number: TypeAlias = int | float


@dataclass(frozen=True, kw_only=True, eq=False)
class _Node:
    # The schemas that the node was made from. It has their annotations, and the engine's verdict by them.
    schema: Subschema
    # A class name that is unique in the contract. Objects, tuples, enums and unions of two or more types
    # besides null have one, and so has whatever holds itself.
    name: str = ""
    # The pointers, in the bundle, of the keywords that apply here and that the node's fields do not express.
    unmodelled: tuple[str, ...] = ()

    @property
    def description(self) -> str:
        return str(self.schema.first("description", ""))


@dataclass(frozen=True, kw_only=True, eq=False)
class Anything(_Node):
    """Any JSON value."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Nothing(_Node):
    """No value. As a field, the key must be absent; as `rest`, the object or the tuple is closed."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Scalar(_Node):
    """With `values`, nothing else is set: they are just those that every rule accepts."""

    type: Literal["null", "boolean", "string", "integer", "number"]
    values: tuple[Any, ...] | None = None
    minimum: Number | None = None
    maximum: Number | None = None
    exclusive_minimum: Number | None = None
    exclusive_maximum: Number | None = None
    multiple_of: tuple[Number, ...] = ()
    min_length: int = 0  # in code points
    max_length: int | None = None
    patterns: tuple[str, ...] = ()  # ECMA 262, and found anywhere in the string
    # From `not`: a value is refused if one of these accepts it.
    excluded: tuple[Scalar, ...] = ()


@dataclass(frozen=True, kw_only=True, eq=False)
class _Container(_Node):
    min_size: int = 0
    max_size: int | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Array(_Container):
    items: Node
    unique: bool = False


@dataclass(frozen=True, kw_only=True, eq=False)
class Tuple(_Container):
    """An array whose first items each have a type. It may be shorter than `prefix`, down to `min_size`."""

    prefix: tuple[Node, ...]
    rest: Node
    unique: bool = False


@dataclass(frozen=True, kw_only=True, eq=False)
class Map(_Container):
    """An object that declares no key."""

    values: Node


@dataclass(frozen=True, kw_only=True, eq=False)
class Field:
    key: str
    name: str  # in snake_case, and unique in its object in any letter case. It may be a language's keyword
    node: Node
    required: bool
    schema: Subschema

    @property
    def description(self) -> str:
        return str(self.schema.first("description", ""))

    @property
    def defaults(self) -> tuple[Any, ...]:
        """Its default, or nothing if it has none that is valid."""
        return tuple(filter(self.schema.accepts, self.schema.each("default").values()))[:1]


@dataclass(frozen=True, kw_only=True, eq=False)
class Object(_Container):
    """It stands in `Contract.definitions`, and other nodes hold a `Reference` to it."""

    fields: tuple[Field, ...]
    rest: Node  # for the keys that it does not declare


@dataclass(frozen=True, kw_only=True, eq=False)
class Union(_Node):
    """A value is of the first branch that accepts it. With `exclusive`, it is invalid if a second one does.

    `tag` is a key that narrows the object branches down, when an error looks for the closest one.
    """

    branches: tuple[Node, ...]
    exclusive: bool = False
    tag: str | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Tagged(_Node):
    """Objects that a required key tells apart. `other` is for the strings that `variants` lacks."""

    key: str
    variants: Mapping[str, Reference]
    other: Reference | None = None

    @property
    def branches(self) -> tuple[Node, ...]:
        return tuple(dict.fromkeys(filter(None, [*self.variants.values(), self.other])))


@dataclass(frozen=True, kw_only=True, eq=False)
class Reference(_Node):
    """Stands for `Contract.definitions[name]`: an object, or another node that holds itself."""

    is_object: bool = True


Node: TypeAlias = Anything | Nothing | Scalar | Array | Tuple | Map | Object | Union | Tagged | Reference


@dataclass(frozen=True, eq=False)
class Contract:
    """`family.bundle.kind_of` says which of `events` a value is, and `family.tag` where its type stands."""

    family: Family[Any]
    events: Mapping[Kind, Object]
    # The verdict where nothing names the type: unions, nested as they were written, of references to events.
    root: Node
    # Every object, events first, and every other node that holds itself.
    definitions: Mapping[str, Node]

    def resolve(self, node: Node) -> Node:
        return self.definitions[node.name] if isinstance(node, Reference) else node

    def leaves(self, node: Node) -> list[Node]:
        """The nodes that a value may be of here, with references followed and unions opened."""
        node = self.resolve(node)
        if isinstance(node, Union | Tagged):
            return list(dict.fromkeys(leaf for branch in node.branches for leaf in self.leaves(branch)))
        return [node]

    def leaf_of(self, node: Node, value: Any) -> Node:
        """Which of `leaves` a valid value is of."""
        *others, last = self.leaves(node)
        return next((leaf for leaf in others if holds(leaf, value)), last)

    def walk(self, node: Node, value: Any, pointer: str = "") -> Iterator[tuple[str, Node, Node, Any]]:
        """The pointer, node, leaf and value of each object and array, outside free-form values."""
        yield pointer, node, (leaf := self.leaf_of(node, value)), value
        if isinstance(leaf, _Container):
            for step, item in value.items() if isinstance(value, dict) else enumerate(value):
                if isinstance(item, dict | list):
                    yield from self.walk(member(leaf, step), item, pointer + pointer_to([step]))

    def nodes(self) -> Iterator[Node]:
        """Every node once, in a fixed order."""
        seen = set(pending := list(self.definitions.values()))
        for node in pending:
            yield node
            new = [child for child in dict.fromkeys(children(node)) if child not in seen]
            seen.update(new)
            pending += new


def children(node: Node) -> tuple[Node, ...]:
    match node:
        case Array():
            return (node.items,)
        case Tuple():
            return (*node.prefix, node.rest)
        case Map():
            return (node.values,)
        case Object():
            return (*(field.node for field in node.fields), node.rest)
        case Union() | Tagged():
            return node.branches
    return ()


def member(container: Array | Tuple | Map | Object, step: Any) -> Node:
    """The node of a key or an index."""
    match container:
        case Object():
            return next((field.node for field in container.fields if field.key == step), container.rest)
        case Tuple():
            return container.prefix[step] if step < len(container.prefix) else container.rest
    return children(container)[0]


def type_of_leaf(leaf: Node) -> str | None:
    """Its JSON type, or None for any JSON."""
    if isinstance(leaf, Scalar):
        return leaf.type
    return "array" if isinstance(leaf, Array | Tuple) else None if isinstance(leaf, Anything) else "object"


def holds(leaf: Node, value: Any) -> bool:
    """Whether a value is of this leaf. One schema with several types gives several leaves."""
    wanted, found = type_of_leaf(leaf), type_of(value)
    return (wanted in (None, found) or (wanted, found) == ("number", "integer")) and leaf.schema.accepts(
        value
    )
