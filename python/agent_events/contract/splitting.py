"""Finds the events in a family's definitions, and the key that tags them."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ..runtime.bundle import Bundle
from ..runtime.display import quoted
from ..runtime.errors import path_of
from ..runtime.subschema import ANNOTATIONS, Schema, Subschema, target_of
from .definitions import Definitions, reference_to
from .documents import Documents
from .words import pascal_case

TAG_MARK = {"description": "The event's type."}
# Puts a branch among the rules that stood beside its union.
_Setting = Callable[[Schema], Schema]


class _Event(NamedTuple):
    name: str
    label: str
    reference: Schema


class Splitter:
    def __init__(self, definitions: Definitions, documents: Documents) -> None:
        # The events that gained the rules beside their union, and the definitions that they were copied from.
        self.copies: dict[str, str] = {}
        self._definitions, self._documents = definitions, documents
        self._bundle = Bundle({"definitions": definitions.schemas})
        self._events: dict[str, _Event] = {}
        self._marked_tag: str | None = None
        self._roots: list[str] = []

    def root(self, names: list[str], is_folder: bool, tag: str | None) -> Schema:
        """The root of the bundle whose events are in these definitions."""
        self._roots = [] if is_folder else names
        if is_folder:
            trees = [self._split(f"/definitions/{name}", lambda same: same, "file") for name in names]
        else:
            trees = [self._split(f"/definitions/{names[0]}", lambda same: same, "root")]
        events = {name: self._bundle.definition(name) for name in self._events}
        for name, event in events.items():
            if "object" not in event.types:
                self._fault(name, "an event must be an object, and this schema accepts none")
        tag = self._marked_tag if tag is None else tag
        tag = self._checked(tag, events) if tag is not None else _tag_of(list(events.values()))
        for _, label, reference in self._events.values() if tag is None else ():
            reference["title"] = label
        self._refuse_twins(events, tag, is_folder)
        # The files of a folder exclude each other only where their tags say so.
        are_apart = tag is not None and all(tag in event.required for event in events.values())
        are_apart = are_apart and len({event.fixed.get(tag or "") for event in events.values()}) == len(
            events
        )
        union = trees[0]
        if is_folder or "$ref" in union:
            union = (
                {"oneOf": [each.reference for each in self._events.values()]}
                if are_apart
                else {"anyOf": trees}
            )
        marker = {"properties": {tag: TAG_MARK}} if tag is not None else {}
        return {"type": "object", **marker, **union}

    def _split(self, pointer: str, setting: _Setting, level: str) -> Schema:
        schema = self._bundle.subschema((pointer,))
        if not (union := next(iter(schema.unions), None)) or _is_one_event(schema, union, level):
            return self._event(pointer, setting)
        beside = self._beside(pointer, union)
        branches = [
            self._split(each, lambda b: setting(beside(b)), "branch") for each in schema.unions[union]
        ]
        return {union.rpartition("/")[2]: branches}

    def _beside(self, pointer: str, union: str) -> _Setting:
        """The setting of `union`, which is at `pointer` or behind its `$ref` and `allOf`."""
        rules = {key: value for key, value in self._bundle.at(pointer).items() if key not in ANNOTATIONS}
        holder, _, keyword = union.rpartition("/")
        inner: _Setting = lambda same: same  # noqa: E731
        if holder == pointer:
            # With several matches, each of them counts towards what has been evaluated.
            if keyword == "oneOf" or "unevaluatedProperties" not in rules:
                del rules[keyword]
        elif "$ref" in rules and holder in self._bundle.subschema((target_of(rules),)).parts:
            inner = self._beside(target_of(rules), union)
            del rules["$ref"]
        else:
            members = [f"{pointer}/allOf/{n}" for n in range(len(rules["allOf"]))]
            member = next(each for each in members if holder in self._bundle.subschema((each,)).parts)
            inner = self._beside(member, union)
            rules["allOf"] = [self._bundle.at(each) for each in members if each != member]
        if rules.get("type") == "object":  # the bundle's root says so
            del rules["type"]
        if list(rules.get("properties", {}).values()) == [TAG_MARK]:  # of a bundle that is read again
            self._marked_tag = next(iter(rules.pop("properties")))
        if not _rules_in(rules):
            return inner

        def setting(branch: Schema) -> Schema:
            notes = {key: branch[key] for key in ANNOTATIONS if key in branch}
            bare = {key: value for key, value in branch.items() if key not in notes}
            return notes | rules | {"allOf": [inner(bare), *rules.get("allOf", ())]}

        return setting

    def _event(self, pointer: str, setting: _Setting) -> Schema:
        definitions, written = self._definitions, self._bundle.at(pointer) or {}
        title = written.get("title") if "$ref" in written else None
        while _rules_in(written) == {"$ref"}:
            written = self._bundle.at(pointer := target_of(written))
        if self._bundle.at(pointer) is False:
            written = {"not": {}}
        _, name, *inline = path_of(pointer)
        schema, place = setting(written), definitions.places[name].child(*inline)
        # The untitled forms of a named event share its type.
        is_form = bool(inline) and name not in self._roots
        label = (
            title
            or (inline and written.get("title"))
            or (definitions.label(name) if is_form or not inline else "")
        )
        if inline or schema is not written:
            fixed = self._bundle.subschema((pointer,)).fixed
            word = (
                fixed.get("type", name if is_form else next(iter(fixed.values()), name)) if inline else name
            )
            wishes = definitions.wishes(schema, f"{pascal_case(word).removesuffix('Event')}Event")
            definitions.schemas[copy := definitions.class_names.claim(*wishes)] = schema
            definitions.places[copy] = place
            self.copies |= {} if inline else {copy: name}
            # An event that holds the union again then holds these same classes.
            if schema is written and inline[-2:-1] in (["oneOf"], ["anyOf"]):
                self._bundle.at(pointer.rpartition("/")[0])[int(inline[-1])] = reference_to(copy)
            name = copy
        return self._events.setdefault(name, _Event(name, label or name, reference_to(name))).reference

    def _checked(self, tag: str, events: dict[str, Subschema]) -> str:
        for name, event in events.items():
            if tag not in event.fixed:
                self._fault(name, f"does not fix the tag {quoted(tag)} to one string")
        return tag

    def _refuse_twins(self, events: dict[str, Subschema], tag: str | None, is_folder: bool) -> None:
        """Two files with one type, and nothing else to tell them apart, are a copy that was not edited."""
        seen: dict[str, str] = {}
        for name, event in events.items() if is_folder and tag is not None else ():
            marks = repr(
                sorted((key, repr(each.values)) for key, each in event.declared.items() if each.values)
            )
            first = seen.setdefault(marks, name)
            if first != name and events[first].declared.keys() == event.declared.keys():
                self._fault(name, f"has the type and the keys of {self._definitions.places[first].file}")

    def _fault(self, name: str, reason: str) -> None:
        self._documents.fault(self._definitions.places[name], reason)


def _is_one_event(schema: Subschema, union: str, level: str) -> bool:
    """Whether a union only adds rules to one object, as `oneOf: [{required: ...}, ...]` does."""
    if not schema.declared or level == "file":
        return bool(schema.declared)
    has_variants = any(schema.at(branch).fixed or schema.at(branch).unions for branch in schema.unions[union])
    return not has_variants and (level != "root" or bool(schema.fixed))


def _tag_of(events: list[Subschema]) -> str | None:
    """The key that each event fixes to another string. Events may share a `type` if nothing else differs."""
    shared = [key for key in events[0].fixed if all(key in event.fixed for event in events)] if events else []
    distinct = [key for key in shared if len({event.fixed[key] for event in events}) == len(events)]
    return next((key for key in ("type", *distinct) if key in distinct), "type" if "type" in shared else None)


def _rules_in(schema: Schema) -> set[str]:
    return {key for key, value in schema.items() if key not in ANNOTATIONS and (key, value) != ("allOf", [])}
