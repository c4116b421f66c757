"""A family's self-contained schema, and the engine's verdict on it."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from .engine import Check, compiler, text_check, verdict
from .errors import path_of
from .guarding import guarded
from .subschema import UNIONS, Schema, Subschema, target_of

BUNDLE_SUFFIX = ".schema.json"
VECTORS_SUFFIX = ".conformance.jsonl"


class Kind(NamedTuple):
    """One event of a family: its type, which several may share, and the name of its definition."""

    type: str
    name: str


@dataclass(frozen=True)
class Bundle:
    """The form that `contract.loading` gives any schemas.

    Keywords mean what they do in 2020-12, and every `$ref` is `#/definitions/<Name>`. The root is a union,
    perhaps nested, of references to the events. Its one property is the tag; with no tag, the `title` beside
    each reference is that event's type.
    """

    source: Path | Schema
    # Where each definition was written, as FILE#POINTER.
    origins: Mapping[str, str] = field(default_factory=dict, compare=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return Bundle, (self.source, self.origins)

    @cached_property
    def document(self) -> Schema:
        return self.source if isinstance(self.source, dict) else json.loads(self.source.read_bytes())

    @cached_property
    def tag(self) -> str | None:
        return next(iter(self.document.get("properties", ())), None)

    @cached_property
    def kinds(self) -> tuple[Kind, ...]:
        def events(schema: Schema) -> Iterable[Kind]:
            if "$ref" in schema:
                name = path_of(target_of(schema))[-1]
                yield Kind(self.definition(name).fixed[self.tag] if self.tag else schema["title"], name)
            for keyword in UNIONS:
                for branch in schema.get(keyword, ()):
                    yield from events(branch)

        return tuple(dict.fromkeys(events(self.document)))

    def kinds_of(self, type: str) -> list[Kind]:
        return self.by_type.get(type, [])

    def kind_of(self, value: Any, type: str | None = None) -> Kind | None:
        """The verdict on a value that obeys the text rules: which event it is, or None if it is invalid."""
        try:
            if sole := self._sole.get(value[self.tag] if type is None else type):
                return sole[1] if sole[0](value) and isinstance(value, dict) else None
        except (LookupError, TypeError, UnicodeEncodeError):
            pass
        return self._search(value, type)

    def definition(self, name: str) -> Subschema:
        return self.subschema((f"/definitions/{name}",))

    def subschema(self, pointers: tuple[str, ...], chosen: frozenset[str] = frozenset()) -> Subschema:
        if (found := self._subschemas.get((pointers, chosen))) is None:
            found = self._subschemas[pointers, chosen] = Subschema(self, pointers, chosen)
        return found

    def at(self, pointer: str) -> Any:
        value: Any = self.document
        for step in path_of(pointer):
            value = value[int(step) if isinstance(value, list) else step]
        return value

    def origin(self, pointer: str) -> str:
        """Where the schema at `pointer` was written, as FILE#POINTER."""
        name, slash, rest = pointer.removeprefix("/definitions/").partition("/")
        if name in self.origins:
            return self.origins[name] + slash + rest
        return f"{self.source if isinstance(self.source, Path) else ''}#{pointer}"

    def _search(self, value: Any, type: str | None) -> Kind | None:
        if not isinstance(value, dict):
            return None
        named = value.get(self.tag) if type is None else type
        kinds = self.kinds_of(named) if isinstance(named, str) else self.kinds
        if isinstance(named, str) and len(kinds) == 1:
            self._sole[named] = self._engines(kinds[0].name), kinds[0]
        elif not kinds or ((type is None or self.tag in value) and not verdict(self.engine, value)):
            return None
        for kind in kinds:
            if verdict(self._engines(kind.name), value):
                return kind
        return None

    @cached_property
    def _engines(self) -> Callable[[str], Check]:
        return cache(lambda name: self.definition(name).engine)

    @cached_property
    def untagged(self) -> list[Kind]:
        """The events that a value with no tag may be."""
        return [kind for kind in self.kinds if self.tag not in self.definition(kind.name).required]

    @cached_property
    def by_type(self) -> dict[str, list[Kind]]:
        """The events that each name stands for."""
        by_type: dict[str, list[Kind]] = {}
        for kind in self.kinds:
            by_type.setdefault(kind.type, []).append(kind)
        # A header often names only the start of a type, as `issues` does of `issues$opened`.
        groups: dict[str, list[Kind]] = {}
        for kind in () if self.tag else self.kinds:
            groups.setdefault(re.split("[$./:]", kind.type)[0], []).append(kind)
        return groups | by_type

    @cached_property
    def _sole(self) -> dict[str, tuple[Check, Kind]]:
        """Each type that is one event, compiled when it is first met."""
        return {}

    @cached_property
    def _subschemas(self) -> dict[tuple[tuple[str, ...], frozenset[str]], Subschema]:
        return {}

    @cached_property
    def compile(self) -> Callable[[str], Check]:
        return compiler(self.document)

    @cached_property
    def engine(self) -> Check:
        """The verdict by the whole bundle."""
        return self.compile("")

    @cached_property
    def accepts_text(self) -> Check:
        """True only for a valid text, if it starts with `{"`. Otherwise it may also raise `ValueError`."""
        copy = guarded(self.subschema(("",)))
        return text_check(copy) if copy else lambda text: False
