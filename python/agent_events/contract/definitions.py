"""Rewrites schemas of any draft, in any number of files, as the named definitions of one bundle."""

from __future__ import annotations

import graphlib
from collections.abc import Iterator, Mapping
from copy import copy
from pathlib import PurePath
from typing import Any, TypeAlias
from urllib.parse import quote

from ..runtime.engine import obeys
from ..runtime.errors import path_of
from ..runtime.jsontext import without_halves
from ..runtime.subschema import Schema, target_of
from .documents import Documents, Place
from .drafts import IN_PLACE, REFERENCES, children, in_force, modernise
from .words import ClassNames, is_class_name, words

# What each dynamic anchor stands for, by the resources that lead to a schema.
_Scope: TypeAlias = frozenset[tuple[str, Place]]
_LONGEST_TITLE = 8  # in words; a longer one is a sentence


class Definitions:
    """A schema that a `$ref` names becomes one definition, or one for each dynamic scope that reaches it."""

    def __init__(self, documents: Documents, chosen_names: Mapping[str, str]) -> None:
        self.schemas: dict[str, Schema] = {}
        self.places: dict[str, Place] = {}
        self.class_names = ClassNames()
        self._documents, self._chosen_names = documents, chosen_names
        self._names: dict[tuple[Place, _Scope], str] = {}
        self._pending: list[tuple[Place, _Scope]] = []

    def add(self, places: list[Place]) -> list[str]:
        """Defines these schemas and all that they refer to, and gives their names."""
        names = [self._name(place, frozenset()) for place in places]
        for place, scope in self._pending:  # which grows, so that those nearest the root are named first
            self._documents.check(place)
            schema = self._rewritten(place, scope)
            self.schemas[self._names[place, scope]] = (
                schema if isinstance(schema, dict) else {} if schema else {"not": {}}
            )
        self._refuse_loops()
        return names

    def label(self, name: str) -> str:
        """What its author called a definition: its key, or the name of its file."""
        file, pointer = self.places[name]
        return path_of(pointer)[-1] if pointer else PurePath(file).stem.removesuffix(".schema")

    def wishes(self, schema: Any, label: str) -> list[str]:
        title = schema.get("title") if isinstance(schema, dict) else None
        title = title if isinstance(title, str) and 0 < len(words(title)) <= _LONGEST_TITLE else ""
        return [self._chosen_names.get(each, each) for each in (title, label)]

    def _name(self, place: Place, scope: _Scope) -> str:
        scope = self._entered(place, scope)
        if (place, scope) not in self._names:
            self.places[""] = place
            title, label = self.wishes(self._documents.written[place].schema, self.label("") or "Type")
            # A key that is a class name already is what other tools, and our own bundles, call it.
            wishes = [label] * (bool(place.pointer) and is_class_name(label)) + [title, label]
            name = self._names[place, scope] = self.class_names.claim(*wishes)
            self.places[name] = self.places.pop("")
            self._pending.append((place, scope))
        return self._names[place, scope]

    def _entered(self, place: Place, scope: _Scope) -> _Scope:
        anchors = self._documents.dynamic_anchors.get(self._documents.written[place].base)
        return frozenset((anchors | dict(scope)).items()) if anchors else scope

    def _rewritten(self, place: Place, scope: _Scope) -> Any:
        written, draft, _ = self._documents.written[place]
        if not isinstance(written, dict):
            # `diff` tells this, which only restates the default, from a schema that declares other keys.
            return written if written is False or place.pointer.endswith("/additionalProperties") else {}
        scope = self._entered(place, scope)
        schema = {keyword: copy(value) for keyword, value in in_force(written, draft).items()}
        for (keyword, *key), _ in list(children(schema)):
            holder: Any = schema[str(keyword)] if key else schema
            holder[key[0] if key else keyword] = self._rewritten(place.child(keyword, *key), scope)
        references = [keyword for keyword in REFERENCES if isinstance(schema.get(keyword), str)]
        targets = [self._target(place, keyword, scope) for keyword in references]
        if place in self._documents.invalid:
            return {}
        self._check_texts(place, schema)
        modernise(schema)
        schema = {keyword: value for keyword, value in schema.items() if keyword not in REFERENCES}
        for target in filter(None, targets):
            reference = reference_to(self._name(target, scope))
            schema |= {"allOf": [*schema.get("allOf", ()), reference]} if "$ref" in schema else reference
        return schema

    def _target(self, holder: Place, keyword: str, scope: _Scope) -> Place | None:
        documents = self._documents
        if (target := documents.resolve(holder, keyword)) and keyword != "$ref":
            anchor = documents.written[holder].schema[keyword].partition("#")[2]
            if documents.dynamic_anchors.get(documents.written[target].base, {}).get(anchor) == target:
                return dict(scope).get(anchor, target)
        return target

    def _check_texts(self, place: Place, schema: Schema) -> None:
        patterns = {place.child("patternProperties", key): key for key in schema.get("patternProperties", ())}
        for at, pattern in (patterns | {place.child("pattern"): schema.get("pattern", "")}).items():
            try:
                obeys("pattern", pattern, "")
            except ValueError:
                self._documents.fault(at, "is not an ECMA 262 regular expression")
        for keyword in ("const", "enum", "pattern", "required"):
            if keyword in schema and without_halves(schema[keyword]) != schema[keyword]:
                self._documents.fault(place.child(keyword), "holds half of a surrogate pair")

    def _refuse_loops(self) -> None:
        graph = {name: list(references(schema, in_place=True)) for name, schema in self.schemas.items()}
        try:
            graphlib.TopologicalSorter(graph).prepare()
        except graphlib.CycleError as error:
            name = error.args[1][0]
            reason = "refers back to itself for the same value, so validating would never end"
            self._documents.fault(self.places[name], reason)
            self.schemas[name] = {}  # so that the other faults can still be found
            self._refuse_loops()


def reference_to(name: str) -> Schema:
    return {"$ref": f"#/definitions/{quote(name)}"}


def references(schema: Any, *, in_place: bool = False) -> Iterator[str]:
    """The names that a rewritten schema refers to."""
    if isinstance(schema, dict) and "$ref" in schema:
        yield path_of(target_of(schema))[-1]
    for steps, child in children(schema):
        if not in_place or steps[0] in IN_PLACE:
            yield from references(child, in_place=in_place)
