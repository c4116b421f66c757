"""What the templates need to know of each class."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from agent_events.contract.model import (
    Anything,
    Array,
    Contract,
    Field,
    Map,
    Node,
    Nothing,
    Object,
    Scalar,
    Tagged,
    Tuple,
    Union,
)
from agent_events.contract.words import ClassNames, member_names
from agent_events.runtime.subschema import tag_of

from .expressions import Expressions, is_null, rules, unboxed, union
from .names import constant_name, member_name
from .syntax import call, list_of, literal

# Of a constructor, where a long counts twice. An object with more is a class, not a record.
_MOST_PARAMETERS = 254


class Member(NamedTuple):
    """A field of an object, or a leading item of a tuple."""

    slot: int
    key: str
    name: str
    presence: str  # required, optional or maybe, which name methods of the runtime
    type: str
    setter_type: str
    description: str
    # For a required key with one value, which is no component: that value.
    constant: str | None
    # What a builder starts with.
    preset: str | None


class Wrapper(NamedTuple):
    """The record that stands for a branch of a union which has no class of its own."""

    name: str
    type: str
    description: str


class Declarations:
    def __init__(self, contract: Contract) -> None:
        self._contract, self._java = contract, Expressions(contract)
        self.classes = self._java.classes
        self._types = {event.name: kind.type for kind, event in contract.events.items()}
        self._interfaces = defaultdict(list, {name: [self.classes.events] for name in self._types})
        for name, node in self._java.declared.items():
            for branch in self._with_classes(node):
                self._interfaces[branch].append(self.classes.of[name])

    def __iter__(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """The template and the context of each class."""
        for name, node in self._java.declared.items():
            context = {
                "name": self.classes.of[name],
                "description": node.description,
                "interfaces": self._interfaces[name] or ["Value"],
            }
            if isinstance(node, Object | Tuple):
                yield "record", context | self._record(node)
            elif isinstance(node, Union | Tagged):
                yield "union", context | self._union(node)
            elif isinstance(node, Scalar) and name not in self._contract.definitions:
                names = member_names(node.values or (), self._contract.family.names)
                yield "enum", context | {"constants": {constant_name(names[each]): each for each in names}}
            else:
                decoder = self._java.content_decoder(node)
                yield "alias", context | {"type": self._java.content(node), "decoder": decoder}

    def family(self) -> dict[str, Any]:
        """The context of the family's own classes."""
        events, bundle, java = self._contract.events, self._contract.family.bundle, self._java

        def group(type: str | None, members: list[Object]) -> str:
            tag = literal(tag_of([each.schema for each in members]))
            decoder = call("Union.anyOf", [tag, list_of(map(java.decoder, members))])
            return call("new Kinds.Group", [literal(type), f"Decoder.lazy(() -> {decoder})"])

        def root(node: Node) -> str:
            if not isinstance(node, Union):
                return java.decoder(node)
            return union(replace(node, tag=bundle.tag), map(root, node.branches))

        groups: dict[str | None, list[Object]] = {
            start: [events[kind] for kind in kinds]
            for start, kinds in bundle.by_type.items()
            if [kind.type for kind in kinds] != [start]
        }
        groups[None] = [events[kind] for kind in bundle.untagged]
        return {
            "kinds": list_of(
                f"new Kinds.Kind({literal(kind.type)}, {java.boxed(event)}.class, {java.decoder(event)})"
                for kind, event in events.items()
            ),
            "groups": list_of(group(type, members) for type, members in groups.items() if members),
            "union": root(self._contract.root),
            "permitted": [*map(java.boxed, events.values()), "UnknownEvent"],
        }

    def _record(self, node: Object | Tuple) -> dict[str, Any]:
        java, type = self._java, self._types.get(node.name)
        is_object = isinstance(node, Object)
        fields = node.fields if isinstance(node, Object) else _leading_items(node)
        members = [self._member(index, field, node) for index, field in enumerate(fields)]
        decoders = (
            f"Field.{m.presence}({literal(m.key)}, {java.decoder(f.node)})"
            for m, f in zip(members, fields, strict=True)
        )
        members = [member for member in members if not isinstance(fields[member.slot].node, Nothing)]
        rest = (
            f"Map<String, {java.argument(node.rest)}>" if is_object else f"List<{java.argument(node.rest)}>"
        )
        return {
            "is_object": is_object,
            "is_wide": sum(1 + (each.type == "long") for each in members) >= _MOST_PARAMETERS,
            "type": type,
            "members": members,
            "components": [each for each in members if each.constant is None],
            "constants": [
                each for each in members if each.constant and not (type is not None and each.name == "type")
            ],
            "rest": None if isinstance(node.rest, Nothing) else rest,
            "fields": list_of(decoders),
            "count": len(fields),
            "rest_decoder": java.decoder(node.rest),
            "rules": rules(node),
        }

    def _member(self, index: int, field: Field, holder: Object | Tuple) -> Member:
        java, node = self._java, field.node
        presence = "required" if field.required else "maybe" if java.is_nullable(node) else "optional"
        types = {
            "required": java.type(node),
            "optional": f"@Nullable {java.boxed(node)}",
            "maybe": f"Maybe<{java.boxed(node)}>",
        }
        only = _only_value(node, java.boxed(node)) if isinstance(holder, Object) else None
        is_event = holder.name in self._types
        is_tag = is_event and field.key == self._contract.family.tag
        # An event's `type()` gives its type, so only the tag itself can have that name.
        name = member_name(field.name, ["type"] if is_event and not (is_tag and field.required) else [])
        notes = [field.description, *(f"The default is `{json.dumps(each)}`." for each in field.defaults)]
        if isinstance(holder, Tuple):
            notes.insert(0, f"Item {index + 1}.")
        elif name != field.key or not field.description:
            notes.append(f"The key is `{json.dumps(field.key, ensure_ascii=False)}`.")
        return Member(
            slot=index,
            key=field.key,
            name=name,
            presence=presence,
            type=types[presence],
            setter_type=java.argument(node) if presence == "maybe" else types[presence],
            description=" ".join(filter(None, notes)),
            constant=only if field.required else None,
            preset=only if field.required or is_tag else None,
        )

    def _union(self, node: Union | Tagged) -> dict[str, Any]:
        java, wrappers, decoders = self._java, [], []
        classes = [self.classes.of[name] for name in self._with_classes(node)]
        # A nested record hides any class of its name, so it takes none that this file may mention.
        names = ClassNames(name for name in self.classes.of.values() if name.startswith("Of"))
        for branch in node.branches:
            if java.has_class(branch) or is_null(branch):
                decoders.append(java.decoder(branch))
            else:
                name, boxed = names.claim(f"Of{_word(branch)}"), java.boxed(branch)
                wrappers.append(Wrapper(name, unboxed(boxed), branch.description))
                decoders.append(f"{java.decoder(branch)}.<{boxed}>as({name}::new)")
        own = self.classes.of[node.name]
        permitted = [*classes, *(f"{own}.{each.name}" for each in wrappers)]
        return {"wrappers": wrappers, "permitted": permitted, "decoder": union(node, decoders)}

    def _with_classes(self, node: Node) -> list[str]:
        """The names of a union's branches that implement its interface themselves."""
        branches = node.branches if isinstance(node, Union | Tagged) else ()
        return list(dict.fromkeys(each.name for each in branches if self._java.has_class(each)))


def _leading_items(node: Tuple) -> tuple[Field, ...]:
    return tuple(
        Field(
            key=str(index),
            name=f"item{index + 1}",
            node=item,
            required=index < node.min_size,
            schema=item.schema,
        )
        for index, item in enumerate(node.prefix)
    )


def _only_value(node: Node, type: str) -> str | None:
    """The Java literal of the one value that a node takes."""
    if not isinstance(node, Scalar) or len(node.values or ()) != 1:
        return None
    [value] = node.values or ()
    if type == "String":
        return literal(value)
    return f"{int(value)}L" if type == "Long" else json.dumps(value) if type == "Boolean" else None


def _word(branch: Node) -> str:
    if isinstance(branch, Scalar):
        return branch.type.title()
    return {Array: "List", Map: "Map", Anything: "Json"}.get(type(branch), "Value")
