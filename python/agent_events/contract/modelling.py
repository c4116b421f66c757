"""Builds the schema model of a family from its bundle."""

from __future__ import annotations

from dataclasses import replace
from math import prod
from typing import Any, TypeAlias

from ..runtime.errors import path_of
from ..runtime.family import Family
from ..runtime.subschema import ANNOTATIONS, TYPES, Subschema, tag_of, target_of
from .keywords import scalar, sizes, unmodelled
from .model import (
    Anything,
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
)
from .words import ClassNames, member_names, pascal_case

# Unions that stand side by side multiply. Past this many variants they are left to the engine.
_MOST_VARIANTS = 256
_NO_RULE = {*ANNOTATIONS, "$ref", "allOf"}
_Key: TypeAlias = tuple[frozenset[str], frozenset[str]]


def contract_of(family: Family[Any]) -> Contract:
    return _Modeller(family).contract


class _Modeller:
    def __init__(self, family: Family[Any]) -> None:
        bundle = family.bundle
        self._chosen_names = family.names
        self._class_names = ClassNames(bundle.document["definitions"])
        # A definition's name is kept for its own node. One that merely refers to another gives way.
        own = sorted(bundle.document["definitions"].items(), key=lambda each: "$ref" not in each[1])
        self._own_names: dict[_Key, str] = {_key(bundle.definition(name)): name for name, _ in own}
        self._titles: dict[_Key, str] = {}
        self._nodes: dict[_Key, Node] = {}
        self._open: dict[_Key, Reference | None] = {}
        self._objects: dict[_Key, Reference] = {}
        self._pending: list[Reference] = []
        self._definitions: dict[str, Node] = {}
        for kind in bundle.kinds:
            schema = bundle.definition(kind.name)
            self._own_names.pop(_key(schema), None)
            self._pending.append(Reference(schema=schema, name=kind.name))
            self._objects.setdefault(_key(schema), self._pending[-1])
        # Fields wait their turn, so that a long chain of objects needs no deep recursion.
        objects: dict[str, Any] = {reference.name: self._object(reference) for reference in self._pending}
        events = {kind: objects[kind.name] for kind in bundle.kinds}
        self.contract = Contract(
            family, events, self._root(bundle.subschema(("",))), objects | self._definitions
        )

    def _root(self, schema: Subschema) -> Node:
        if "$ref" in schema.parts[schema.pointers[0]]:
            name = path_of(target_of(schema.parts[schema.pointers[0]]))[-1]
            return Reference(schema=schema.bundle.definition(name), name=name)
        [(union, pointers)] = schema.unions.items()
        branches = tuple(self._root(schema.at(pointer)) for pointer in pointers)
        return Union(
            schema=schema, branches=branches, exclusive=union.endswith("/oneOf") and len(branches) > 1
        )

    def _node(self, schema: Subschema, hint: str) -> Node:
        key = _key(schema)
        if key not in self._nodes and key not in self._open:
            schema = self._essence(schema, key)
        if key in self._open:  # it holds itself, with no object between
            reference = self._open[key] or Reference(
                schema=schema, name=self._name(schema, hint), is_object=False
            )
            self._open[key] = reference
            return reference
        if key not in self._nodes:
            self._open[key] = None
            node = self._build(schema, hint)
            if loop := self._open.pop(key):
                self._definitions[loop.name] = replace(node, name=loop.name)
            elif not node.name and _needs_name(node):
                node = replace(node, name=self._name(schema, hint, "Union"))
            self._nodes[key] = loop or node
        return self._nodes[key]

    def _essence(self, schema: Subschema, key: _Key) -> Subschema:
        """`schema` without the references and unions that led to it, since other places share its node."""
        holders = {union.rpartition("/")[0] for union in schema.chosen}
        titles = (part["title"] for at, part in schema.parts.items() if "title" in part and at not in holders)
        self._titles[key] = next(titles, "")
        own = [f"/definitions/{self._own_names[key]}"] if key in self._own_names else []
        pointers = dict.fromkeys([*own, *(at for at in schema.parts if at in key[0])])
        return schema.bundle.subschema(tuple(pointers), schema.chosen)

    def _name(self, schema: Subschema, hint: str, ending: str = "") -> str:
        if own := self._own_names.pop(_key(schema), None):
            return own
        title = self._titles.get(_key(schema), "")
        # pydantic gives every field its key as a title, which says less than the hint.
        title = "" if ending and hint.endswith(pascal_case(title)) else self._chosen_names.get(title, title)
        return self._class_names.claim(title, hint, hint + ending)

    def _build(self, schema: Subschema, hint: str) -> Node:
        if not _key(schema)[0]:
            return Anything(schema=schema)
        hint = self._own_names.get(_key(schema), hint)
        unions = schema.unions
        if unions and _key(schema) not in self._objects and prod(map(len, unions.values())) <= _most(schema):
            union = next(iter(unions))
            branches = [
                self._node(each, hint + _variant_word(each, schema)) for each in schema.branches(union)
            ]
            return self._union(schema, hint, branches, exclusive=union.endswith("/oneOf"))
        types = [each for each in schema.types if each != "integer" or "number" not in schema.types]
        branches = [self._typed(schema, each, hint) for each in types]
        if schema.types == TYPES and all(map(_is_plain, branches)):
            return Anything(schema=schema)
        return self._union(schema, hint, branches, exclusive=False)

    def _typed(self, schema: Subschema, type: str, hint: str) -> Node:
        if type == "object" and (schema.declared or _key(schema) in self._objects):
            if any(not schema.declared[key].types for key in schema.required):
                return Nothing(schema=schema)
            if _key(schema) not in self._objects:
                self._objects[_key(schema)] = Reference(schema=schema, name=self._name(schema, hint))
                self._pending.append(self._objects[_key(schema)])
            return self._objects[_key(schema)]
        if type not in ("object", "array"):
            node = scalar(schema, type)
            return self._named(node, schema, hint, "Value") if _needs_name(node) else node
        stem = hint.removesuffix("Event")
        shared: dict[str, Any] = {
            "schema": schema,
            "unmodelled": unmodelled(schema, type),
            **sizes(schema, type),
        }
        if type == "object":
            return Map(values=self._rest(schema, stem + "Value"), **shared)
        shared["unique"] = any(schema.each("uniqueItems").values())
        rest = self._node(schema.item(schema.prefix), stem + "Item")
        if not schema.prefix:
            return Array(items=rest, **shared)
        prefix = tuple(self._node(schema.item(n), f"{stem}Item{n + 1}") for n in range(schema.prefix))
        return self._named(Tuple(prefix=prefix, rest=rest, **shared), schema, hint, "Tuple")

    def _named(self, node: Node, schema: Subschema, hint: str, ending: str) -> Node:
        """A node takes the name of its schema unless a union of several types will."""
        if len(set(schema.types) - {"null"}) > 1:
            return replace(node, name=self._class_names.claim(hint + ending))
        return replace(node, name=self._name(schema, hint, ending))

    def _object(self, reference: Reference) -> Object:
        schema, stem = reference.schema, reference.name.removesuffix("Event")
        names = member_names(schema.declared, self._chosen_names)
        fields = tuple(
            Field(
                key=key,
                name=names[key],
                node=self._node(member, stem + pascal_case(key)),
                required=key in schema.required,
                schema=member,
            )
            for key, member in schema.declared.items()
        )
        return Object(
            schema=schema,
            name=reference.name,
            unmodelled=unmodelled(schema, "object"),
            fields=fields,
            rest=self._rest(schema, stem + "Value"),
            **sizes(schema, "object"),
        )

    def _rest(self, schema: Subschema, hint: str) -> Node:
        """The node of any key that is not declared, whichever pattern it matches."""
        if any(at.endswith("/unevaluatedProperties") for at in unmodelled(schema, "object")):
            return Anything(schema=schema.at())  # which keys count as evaluated depends on the value
        rest = self._node(schema.member(None), hint)
        patterns = schema.matched_members()
        if not patterns or isinstance(rest, Anything):
            return rest
        union = self._union(
            schema.at(), hint, [*(self._node(each, hint) for each in patterns), rest], exclusive=False
        )
        return (
            replace(union, name=self._class_names.claim(hint))
            if _needs_name(union) and not union.name
            else union
        )

    def _union(self, schema: Subschema, hint: str, branches: list[Node], *, exclusive: bool) -> Node:
        flat: list[Node] = []
        for branch in branches:
            opens = (
                isinstance(branch, Union)
                and not branch.exclusive
                and not (exclusive and _overlap(branch.branches))
            )
            flat += branch.branches if opens and isinstance(branch, Union) else [branch]
        flat = [branch for branch in flat if not isinstance(branch, Nothing)]
        if not exclusive:
            anything: list[Node] = [each for each in flat if isinstance(each, Anything)]
            flat = anything[:1] or list(dict.fromkeys(flat))
        objects = [leaf for branch in flat for leaf in _objects_in(branch)]
        tag = tag_of([each.schema for each in objects])
        others = [branch for branch in flat if not _objects_in(branch)]
        has_map = any("object" in _types_of(each) for each in others)
        if tag is not None and not has_map and (tagged := _tagged(schema, tag, objects)):
            whole = [branch for branch in flat if _objects_in(branch) == objects]
            flat, tag = [*(whole or [self._named(tagged, schema, hint, "Object")]), *others], None
        if len(flat) < 2:
            return flat[0] if flat else Nothing(schema=schema)
        return Union(schema=schema, branches=tuple(flat), exclusive=exclusive and _overlap(flat), tag=tag)


def _key(schema: Subschema) -> _Key:
    """The same for two subschemas whose rules were written in the same places."""
    parts = schema.parts.items()
    rules = {
        at for at, part in parts if any(k not in _NO_RULE and f"{at}/{k}" not in schema.chosen for k in part)
    }
    return frozenset(rules), frozenset(each for each in schema.chosen if each.rpartition("/")[0] in rules)


def _most(schema: Subschema) -> float:
    return _MOST_VARIANTS if len(schema.unions) > 1 else float("inf")


def _variant_word(branch: Subschema, union: Subschema) -> str:
    return pascal_case(next((word for key, word in branch.fixed.items() if key not in union.fixed), ""))


def _needs_name(node: Node) -> bool:
    if isinstance(node, Union):
        return sum(_types_of(branch) != {"null"} for branch in node.branches) > 1
    return isinstance(node, Scalar) and node.type == "string" and len(node.values or ()) > 1


def _is_plain(node: Node) -> bool:
    """Whether it takes every value of its type."""
    if isinstance(node, Scalar):
        return vars(node) == vars(Scalar(schema=node.schema, type=node.type))
    if not isinstance(node, Array | Map) or node.unmodelled or node.min_size or node.max_size is not None:
        return False
    inner = node.items if isinstance(node, Array) else node.values
    return isinstance(inner, Anything) and not getattr(node, "unique", False)


def _types_of(node: Node) -> set[str]:
    match node:
        case Scalar():
            return {node.type, "integer"} if node.type == "number" else {node.type}
        case Array() | Tuple():
            return {"array"}
        case Union():
            return set().union(*map(_types_of, node.branches))
    return {"object"} if isinstance(node, Map) or _objects_in(node) else set(node.schema.types)


def _objects_in(node: Node) -> list[Reference]:
    """The objects that a tagged union or a reference to an object stands for."""
    if isinstance(node, Tagged):
        return [branch for branch in node.branches if isinstance(branch, Reference)]
    return [node] if isinstance(node, Reference) and node.is_object else []


def _overlap(branches: Any) -> bool:
    """Whether one value might match two of these. Strings that are listed are compared one by one."""
    listed = [each for each in branches if isinstance(each, Scalar) and each.type == "string" and each.values]
    values = [value for each in listed for value in each.values or ()]
    types = [name for each in branches if each not in listed for name in _types_of(each)] + ["string"] * bool(
        listed
    )
    return len(set(types)) < len(types) or len(set(values)) < len(values)


def _tagged(schema: Subschema, key: str, objects: list[Reference]) -> Tagged | None:
    """None unless each object requires the key, and no string is for two of them."""
    members = {each: each.schema.declared[key] for each in objects if key in each.schema.required}
    pairs = [(value, each) for each, member in members.items() for value in member.values or ()]
    other = next((each for each, member in members.items() if member.values is None), None)
    overlaps = other and any(members[other].accepts(value) for value, _ in pairs)
    if len(members) < len(objects) or len(dict(pairs)) < len(pairs) or overlaps:
        return None
    return Tagged(schema=schema, key=key, variants=dict(pairs), other=other)
