"""Schema files: reading them, checking them against their draft, and finding what a `$ref` names."""

from __future__ import annotations

import json
from codecs import BOM_UTF8
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

import jsonschema_rs

from ..runtime import jsontext
from ..runtime.display import quoted, shorten
from ..runtime.errors import InvalidEvent, path_of, pointer_to
from .drafts import DRAFTS, LATEST, Steps, children, draft_named


class Place(NamedTuple):
    """A file, or the address of a metaschema, and a JSON pointer into it."""

    file: str
    pointer: str = ""

    def child(self, *steps: str | int) -> Place:
        return Place(self.file, self.pointer + pointer_to(steps))

    def __str__(self) -> str:
        return f"{self.file}#{self.pointer}"


class Written(NamedTuple):
    """A schema as its file has it, and the resource that it belongs to."""

    schema: Any
    draft: int
    base: str


class Documents:
    """Reads each file when it is first named. Nothing here reaches the network."""

    def __init__(self, neighbours: list[Path]) -> None:
        self.faults: list[str] = []
        self.written: dict[Place, Written] = {}
        self.invalid: set[Place] = set()
        # For each resource, its dynamic anchors. 2019-09's recursive anchor is the one named "".
        self.dynamic_anchors: dict[str, dict[str, Place]] = {}
        self._neighbours = neighbours  # other files, which a `$ref` may name by their `$id`
        self._addresses: dict[str, Place] = {}

    def fault(self, place: Place, reason: str) -> None:
        self.faults.append(f"{place}: {reason}")

    def open(self, file: Path, draft: int = LATEST) -> Place | None:
        address = file.resolve().as_uri()
        if address not in self._addresses:
            try:
                document = jsontext.load(file.read_bytes().removeprefix(BOM_UTF8))
            except (InvalidEvent, OSError) as error:
                self.fault(Place(str(file)), getattr(error, "strerror", None) or str(error))
                return None
            self._add(Place(str(file)), Written(document, draft, address))
        return self._addresses[address]

    def follow(self, root: Place, pointer: str) -> Place | None:
        """The place at a JSON pointer, which may lead through keys that are no keywords."""
        place, (value, draft, base) = root, self.written[root]
        for step in path_of(pointer):
            try:
                place, value = place.child(step), value[int(step) if isinstance(value, list) else step]
            except (LookupError, TypeError, ValueError):
                return None
            _, draft, base = self.written.get(place, (None, draft, base))
        if place not in self.written:
            self._index(place, Written(value, draft, base))
        return place

    def resolve(self, holder: Place, keyword: str) -> Place | None:
        schema, draft, base = self.written[holder]
        reference = schema[keyword]
        address, fragment = _split(base, reference)
        if root := self._addresses.get(address) or self._retrieve(address, holder, reference, draft):
            is_pointer = fragment[:1] in ("", "/")
            anchor = f"{self.written[root].base}#{fragment}"
            if target := self.follow(root, fragment) if is_pointer else self._addresses.get(anchor):
                return target
            reason = "points at nothing"
        else:
            is_remote = urlsplit(reference).netloc
            reason = "is remote; save it beside this file, and keep its $id" if is_remote else "names no file"
        self.fault(holder.child(keyword), f"{quoted(reference)} {reason}")
        return None

    def check(self, place: Place) -> None:
        """Records each way in which the schema at `place` breaks its draft."""
        schema, draft, _ = self.written[place]
        for error in _metaschema(draft).iter_errors(jsontext.without_halves(schema)):
            at = place.child(*error.instance_path)
            holder = next(
                each for each in _ancestors(at) if each in self.written and (each != at or at == place)
            )
            if self.written[holder].draft != draft:
                continue  # an embedded resource, which is checked by its own draft
            self.invalid |= {at, holder}
            self.fault(at, f"is not valid JSON Schema: {shorten(error.message, 200)}")

    def _retrieve(self, address: str, holder: Place, reference: str, draft: int) -> Place | None:
        if "json-schema.org" in address:
            from jsonschema_specifications import REGISTRY  # type: ignore[import-untyped]

            if address in REGISTRY:
                self._add(Place(address), Written(REGISTRY.contents(address), draft, address))
                return self._addresses[address]
        # A file with an `$id` on the web still means the file beside it by a relative name.
        beside = Path(holder.file).parent / unquote(urldefrag(reference).url)
        if not urlsplit(reference).scheme and beside.is_file():
            return self.open(beside, draft)
        for file in self._neighbours:
            if _id_of(file) == address:
                return self.open(file, draft)
        return None

    def _add(self, root: Place, written: Written) -> None:
        self._addresses[written.base] = root
        self._index(root, written)

    def _index(self, place: Place, written: Written) -> None:
        schema, draft, base = written
        if isinstance(schema, dict):
            if "$schema" in schema and not (draft := draft_named(schema["$schema"]) or 0):
                self.fault(place.child("$schema"), "names no draft from 4 to 2020-12")
                draft = written.draft
            name = schema.get("id" if draft == 4 else "$id")
            anchors = [schema.get("$anchor")] if draft >= 2019 else []
            if isinstance(name, str) and ("$ref" not in schema or draft >= 2019 or not place.pointer):
                base, fragment = _split(base, name)
                self._addresses.setdefault(base, place)
                anchors.append(fragment or None)
            dynamic = schema.get("$dynamicAnchor") if draft == 2020 else None
            if draft == 2019 and schema.get("$recursiveAnchor") is True:
                dynamic = ""
            if isinstance(dynamic, str):
                self.dynamic_anchors.setdefault(base, {})[dynamic] = place
            for anchor in (*anchors, dynamic):
                self._addresses |= {f"{base}#{anchor}": place} if isinstance(anchor, str) else {}
        self.written[place] = Written(schema, draft, base)
        steps: Steps
        for steps, child in children(schema):
            self._index(place.child(*steps), Written(child, draft, base))


def _split(base: str, reference: str) -> tuple[str, str]:
    """A reference's address and fragment. `urljoin` would drop a URN before a bare fragment."""
    address, _, fragment = reference.partition("#")
    return urljoin(base, address) if address else base, unquote(fragment)


def _ancestors(place: Place) -> list[Place]:
    steps = place.pointer.split("/")
    return [Place(place.file, "/".join(steps[:end])) for end in range(len(steps), 0, -1)]


def _id_of(file: Path) -> str | None:
    try:
        document = json.loads(file.read_bytes())
        return _split(file.resolve().as_uri(), document.get("$id") or document["id"])[0]
    except (OSError, ValueError, AttributeError, LookupError, RecursionError):
        return None


@cache
def _metaschema(draft: int) -> jsonschema_rs.Validator:
    return jsonschema_rs.validator_for(
        {"$schema": DRAFTS[draft], "$ref": DRAFTS[draft]}, offline=True, validate_formats=False
    )
