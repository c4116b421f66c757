"""The Rust type of each node."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from agent_events.contract.model import (
    Array,
    Contract,
    Field,
    Map,
    Node,
    Nothing,
    Object,
    Reference,
    Scalar,
    Tagged,
    Tuple,
    Union,
    children,
)
from agent_events.contract.words import ClassNames, folded, member_names, pascal_case

from .spelling import field_name, literal, string, type_name, variant_name

# A struct with more values than this in it is boxed, and so is one that holds itself.
_MOST_INLINE = 16
_CONVERTIBLE = ("rt::Text", "rt::Integer", "rt::Number", "rt::Json", "Box<")


class Member(NamedTuple):
    """A field of a struct, or a variant of an enum. One with no `type` stores nothing."""

    name: str
    type: str = ""
    description: str = ""
    fixed: str = ""  # the only JSON that it can be, as a literal
    is_required: bool = True
    initial: str = "None"  # what `new` gives an optional field
    place: int = 0  # among its union's branches

    @property
    def parameter(self) -> str:
        return f"{self.name}: impl Into<{self.type}>" if self._converts else f"{self.name}: {self.type}"

    @property
    def initializer(self) -> str:
        if not self.is_required:
            return f"{self.name}: {self.initial}"
        return f"{self.name}: {self.name}.into()" if self._converts else self.name

    @property
    def _converts(self) -> bool:
        return self.type.startswith(_CONVERTIBLE)


class Declaration(NamedTuple):
    """`form` names the macro that writes it, in each template."""

    form: str
    node: Node
    members: list[Member]
    rest: str = ""  # the type of further members or items, if there may be any

    @property
    def name(self) -> str:
        return type_name(self.node.name)

    @property
    def stored(self) -> list[Member]:
        return [member for member in self.members if member.type]


class Types:
    def __init__(self, contract: Contract) -> None:
        self._contract = contract

    def declarations(self) -> Iterator[Declaration]:
        for node in self._contract.nodes():
            if isinstance(node, Object):
                yield Declaration("object", node, list(map(self._field, node.fields)), self._rest(node))
            elif isinstance(node, Tuple):
                yield Declaration("tuple", node, list(self._items(node)), self._rest(node))
            elif isinstance(node, Scalar) and _is_enum(node):
                names = self._names_of(node.values or ()).items()
                yield Declaration("strings", node, [Member(name, fixed=string(each)) for each, name in names])
            elif isinstance(node, Union | Tagged) and len(self._choices(node)) > 1:
                yield Declaration("union", node, list(self._variants(node)))
            elif self._is_wrapped(node):
                yield Declaration("wrapper", node, [Member("0", self._structure(node))])

    def events(self) -> Iterator[Member]:
        """The variants of `Event`, which drop that word from their names."""
        events = self._contract.events.values()
        names, own = ClassNames(["Unknown"]), {event.name for event in events}
        for event in events:
            stem = event.name.removesuffix("Event")
            name = names.claim("" if stem in own else stem, event.name, event.name + "Event")
            type = self.of(Reference(schema=event.schema, name=event.name))
            yield Member(variant_name(name), type, event.description)

    def of(self, node: Node) -> str:
        if not isinstance(node, Reference):
            return self._structure(node)
        target = self._contract.resolve(node)
        inner = type_name(node.name) if self._is_wrapped(target) else self._structure(target)
        is_large = any(islice(self._inline_values(node), _MOST_INLINE + 1, None))
        return f"Box<{inner}>" if is_large else inner

    def _structure(self, node: Node) -> str:
        match node:
            case Scalar():
                return _scalar(node)
            case Array():
                return f"Vec<{self.of(node.items)}>"
            case Map():
                return f"rt::Map<{self.of(node.values)}>"
            case Object() | Tuple():
                return type_name(node.name)
            case Union() | Tagged():
                choices = self._choices(node)
                inner = (
                    type_name(node.name) if len(choices) > 1 else next(map(self.of, choices.values()), "()")
                )
                return f"Option<{inner}>" if 0 < len(choices) < len(node.branches) else inner
        return "rt::Json"

    def _is_wrapped(self, node: Node) -> bool:
        """Whether it holds itself and is no struct or enum, which a type alias cannot say."""
        is_enum = isinstance(node, Union | Tagged) and len(self._choices(node)) > 1
        return self._contract.definitions.get(node.name) is node and not (
            is_enum or isinstance(node, Object | Tuple)
        )

    def _inline_values(self, node: Node) -> Iterator[Node]:
        """Itself and what it holds with no `Vec` or map between. It has no end if the node holds itself."""
        yield (node := self._contract.resolve(node))
        if isinstance(node, Object | Tuple | Union | Tagged):
            for child in children(node)[: -1 if isinstance(node, Object | Tuple) else None]:
                yield from self._inline_values(child)

    def _choices(self, union: Union | Tagged) -> dict[int, Node]:
        """The branches that are not null, by their places."""
        leaves = self._contract.leaves
        return {n: each for n, each in enumerate(union.branches) if not all(map(_is_null, leaves(each)))}

    def _field(self, field: Field) -> Member:
        name, node, description = (
            field_name(field.name),
            field.node,
            field.description or field.node.description,
        )
        if isinstance(node, Nothing):
            return Member(name)
        if field.required and (fixed := _fixed(node)):
            return Member(name, fixed=fixed)
        if folded(field.name) != folded(field.key):
            description += f"\n\nIts key is {field.key!r}."
        member = Member(name, self.of(node), description, is_required=field.required)
        is_tag = field.key == self._contract.family.tag or field.defaults
        if is_tag and isinstance(node, Scalar) and node.type == "string" and node.values and _fixed(node):
            return member._replace(initial=f"Some({string(node.values[0])}.into())")
        return member

    def _items(self, node: Tuple) -> Iterator[Member]:
        for index, item in enumerate(node.prefix):
            yield Member(
                f"item{index + 1}", self.of(item), item.description, is_required=index < node.min_size
            )

    def _rest(self, node: Object | Tuple) -> str:
        is_full = isinstance(node, Tuple) and node.max_size is not None and node.max_size <= len(node.prefix)
        return "" if is_full or isinstance(node.rest, Nothing) else self.of(node.rest)

    def _variants(self, union: Union | Tagged) -> Iterator[Member]:
        tags = self._names_of(union.variants) if isinstance(union, Tagged) else {}
        names = ClassNames()
        for place, branch in self._choices(union).items():
            if isinstance(union, Tagged):
                wish = next((tags[tag] for tag, each in union.variants.items() if each is branch), "Other")
            else:
                wish = branch.name or _word(branch)
            fixed, description = _fixed(branch), self._contract.resolve(branch).description
            name = variant_name(names.claim(wish))
            yield Member(name, "" if fixed else self.of(branch), description, fixed, place=place)

    def _names_of(self, values: Iterable[str]) -> dict[str, str]:
        names = member_names(values, self._contract.family.names).items()
        return {
            value: variant_name("".join(w[0].title() + w[1:] for w in name.split("_")))
            for value, name in names
        }


def _scalar(node: Scalar) -> str:
    if node.type == "string":
        return type_name(node.name) if _is_enum(node) else "rt::Text"
    if node.type == "integer":
        return "i64" if _is_within(node, -(2**63), 2**63 - 1) else "rt::Integer"
    if node.type == "number":
        return "f64" if _is_within(node, -(2**53), 2**53) else "rt::Number"
    return "bool" if node.type == "boolean" else "()"


def _is_within(node: Scalar, least: int, most: int) -> bool:
    if node.values:
        return all(least <= value <= most for value in node.values)
    has_floor = any(each is not None and each >= least for each in (node.minimum, node.exclusive_minimum))
    return has_floor and any(
        each is not None and each <= most for each in (node.maximum, node.exclusive_maximum)
    )


def _is_enum(node: Scalar) -> bool:
    return node.type == "string" and len(node.values or ()) > 1


def _is_null(node: Node) -> bool:
    return isinstance(node, Scalar) and node.type == "null"


def _fixed(node: Node) -> str:
    values = (None,) if _is_null(node) else node.values if isinstance(node, Scalar) else None
    return literal(values[0]) if values and len(values) == 1 else ""


def _word(node: Node) -> str:
    """What to call the variant for a node with no name."""
    if isinstance(node, Scalar):
        return pascal_case(str(node.values[0]) if node.values and _fixed(node) else "") or node.type
    return {Array: "Array", Map: "Object"}.get(type(node), "Other")
