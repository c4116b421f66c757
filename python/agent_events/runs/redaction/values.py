"""Walks one family's values beside their schemas, and keeps only what a schema or the mapper spells out."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from ...runtime.engine import obeys
from ...runtime.errors import InvalidEvent, pointer_to
from ...runtime.jsontext import load
from ...runtime.subschema import TYPES, Subschema
from .pseudonyms import REDACTED, Pseudonyms
from .signals import Signals

# These hold text that is streamed in pieces. Pseudonyms of such pieces would be a substitution cipher.
_STREAMED = re.compile(r"(?i)text|content|data|chunk|token|thinking|reasoning|partial_?json|.*delta")
_TIME_KEY = re.compile("(?i:time|timestamp|(^|_)(at|ts))$|At$")
_DURATION_KEY = re.compile("(?i:duration|elapsed|seconds|(^|_)ms$)|Ms$")
_TIME = re.compile(r"\d{4}-\d\d-\d\d[Tt ]\d\d:\d\d:\d\d(\.\d{1,9})?([Zz]|[+-]\d\d:?\d\d)?", re.ASCII)


@dataclass(frozen=True)
class Values:
    """With `keeps_shape`, every key and item gets a stand-in, for schemas that count or compare them."""

    pseudonyms: Pseudonyms
    signals: Signals
    patterns: list[str]  # all that the family has
    keeps_shape: bool = False

    def redact(self, value: Any, schema: Subschema, key: str = "") -> Any:
        schema = _narrowed(schema, value)
        if schema.values is not None or value is None or isinstance(value, bool):
            return value
        if isinstance(value, dict | list):
            result = (
                self._object(value, schema) if isinstance(value, dict) else self._array(value, schema, key)
            )
            if self.keeps_shape or schema.accepts(result):
                return result
            return replace(self, keeps_shape=True).redact(value, schema, key)
        if isinstance(value, str):
            return self._string(value, schema, key)
        number = int(self.pseudonyms.digest(str(value))[:12], 16) if self.keeps_shape else int(value != 0)
        return number if _is_free(schema) and schema.accepts(number) else value

    def _object(self, value: dict[str, Any], schema: Subschema) -> dict[str, Any]:
        named = _named_keys(schema)
        result = {}
        for key, item in value.items():
            member = schema.declared.get(key) or schema.member(key)
            if key not in named and _DURATION_KEY.search(key) and _is_free(member) and not self.keeps_shape:
                continue  # a view would show its stand-in as a measurement
            if key in named or key in self.signals.keys:
                result[key] = self.redact(item, member, key)
            elif self.keeps_shape or not _is_free(member):
                result[self._key(key, schema)] = self.redact(item, member)
        # A mapper may ask whether there was anything, as of an error.
        is_emptied = value and not result and not named and schema.accepts({REDACTED: True})
        return {REDACTED: True} if is_emptied else result

    def _key(self, key: str, holder: Subschema) -> str:
        names = _narrowed(holder.at(*holder.each("propertyNames")), key)
        if names.values is not None:
            return key
        patterns = [each for group in holder.each("patternProperties").values() for each in group]
        return self._pseudonym(key, names, [each for each in patterns if obeys("pattern", each, key)])

    def _array(self, value: list[Any], schema: Subschema, key: str) -> list[Any]:
        result = []
        for index, item in enumerate(value):
            rules = schema.item(min(index, schema.prefix))
            wanted = [pointer for pointer in schema.each("contains") if schema.at(pointer).accepts(item)]
            rules = rules.at(*rules.pointers, *wanted)
            if self.keeps_shape or index < schema.prefix or not _is_free(rules) or self._has_signal(item):
                result.append(self.redact(item, rules, key))
        return [REDACTED] if value and not result else result

    def _has_signal(self, item: Any) -> bool:
        if isinstance(item, dict):
            return not self.signals.keys.isdisjoint(item)
        return isinstance(item, str) and self.signals.is_word(item)

    def _string(self, text: str, schema: Subschema, key: str) -> str:
        patterns = list(schema.each("pattern").values())
        is_streamed = _STREAMED.fullmatch(key) and not self.keeps_shape
        if (
            not text
            or (self.signals.is_word(text) and not is_streamed)
            or any(text in re.split("[\\^$|():?]", each) for each in patterns)  # a choice that it spells out
            or (_TIME.fullmatch(text) and (patterns or _TIME_KEY.search(key)))
        ):
            return text
        plain = REDACTED if is_streamed and schema.accepts(REDACTED) else self._pseudonym(text, schema, [])
        marked = self._with_signals(text, plain, schema.at())
        return marked if marked == plain or schema.accepts(marked) else plain

    def _with_signals(self, text: str, plain: str, free: Subschema) -> str:
        """The stand-in `plain`, with what the mapper could find in `text` put back."""
        if text.isspace():
            return " "
        if text.startswith("{") and self._has_signal(value := _parsed(text)):
            return json.dumps(self.redact(value, free), separators=(",", ":"))
        if self.signals.markup and len(pieces := self.signals.markup.split(text)) > 1:
            pieces[::2] = [self._string(each, free, "") for each in pieces[::2]]
            return "".join(pieces)
        prefix = next(filter(text.startswith, self.signals.prefixes), "")
        suffix = next(filter(text.endswith, self.signals.suffixes), "")
        phrases = [each for each in self.signals.phrases if each in text or each in text.lower()]
        return " ".join(filter(None, [prefix, plain, *phrases, suffix]))

    def _pseudonym(self, text: str, schema: Subschema, patterns: list[str]) -> str:
        """An id may have a pattern in one event and none in another, so it keeps all that it matches."""
        own = [*patterns, *schema.each("pattern").values()]
        matched = [
            *own,
            *(each for each in self.patterns if each not in own and obeys("pattern", each, text)),
        ]
        length = max(schema.each("minLength").values(), default=0)
        found = (self.pseudonyms.fitting(text, each, int(length), schema.accepts) for each in (matched, own))
        return next(filter(None, found), REDACTED)


def patterns_in(document: Any) -> Iterator[str]:
    """Those that describe a whole string, as an id's does."""
    if isinstance(document, list):
        for item in document:
            yield from patterns_in(item)
    elif isinstance(document, dict):
        for key, item in document.items():
            if key == "pattern" and isinstance(item, str) and item.startswith("^"):
                yield item
            elif key not in ("not", "examples", "default", "const", "enum"):
                yield from patterns_in(item)


def _narrowed(schema: Subschema, value: Any) -> Subschema:
    """With each union's branch chosen, and each condition decided, for this value."""
    while True:
        if schema.unions:
            branches = [each for each in schema.branches(next(iter(schema.unions))) if each.accepts(value)]
            schema = max(branches, key=lambda each: _knowledge(each, value))
        elif decided := {at: more for at, more in _conditions(schema, value) if at not in schema.chosen}:
            pointers = (*schema.pointers, *(pointer for more in decided.values() for pointer in more))
            schema = schema.bundle.subschema(pointers, schema.chosen.union(decided))
        else:
            return schema


def _conditions(schema: Subschema, value: Any) -> Iterator[tuple[str, list[str]]]:
    """The pointer of each condition, and those of the schemas that it makes apply."""
    for at, part in schema.parts.items():
        if "if" in part:
            keywords = ("if", "then") if schema.at(f"{at}/if").accepts(value) else ("else",)
            yield f"{at}/if", [f"{at}/{keyword}" for keyword in keywords if keyword in part]
        for key in part.get("dependentSchemas", ()):
            if isinstance(value, dict) and key in value:
                pointer = at + pointer_to(["dependentSchemas", key])
                yield pointer, [pointer]


def _knowledge(branch: Subschema, value: Any) -> tuple[bool, int]:
    declared = len(branch.declared.keys() & value.keys()) if isinstance(value, dict) else 0
    return branch.values is not None, declared


def _named_keys(schema: Subschema) -> set[str]:
    groups = [keys for each in schema.each("dependentRequired").values() for keys in (each, *each.values())]
    return set(schema.declared).union(*groups)


def _is_free(schema: Subschema) -> bool:
    return schema.types == TYPES and schema.values is None and not schema.declared


def _parsed(text: str) -> Any:
    try:
        return load(text)
    except InvalidEvent:
        return None
