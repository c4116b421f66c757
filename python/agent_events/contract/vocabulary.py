"""The part of draft-07 on which every validator and generator that we use gives the same verdict."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator
from typing import Any

from ..runtime.bundles import Schema
from ..runtime.display import excerpt
from ..runtime.limits import MAX_INTEGER

DRAFT_07 = "http://json-schema.org/draft-07/schema#"
ANNOTATIONS = ("title", "description", "deprecated", "default", "examples")
# Keywords that say nothing about a value.
HOUSEKEEPING = ("$schema", "$comment", "definitions")
KEYWORDS_OF = {
    "object": ("required", "properties", "additionalProperties"),
    "array": ("items", "minItems", "maxItems"),
    "string": ("const", "enum", "pattern", "not", "minLength", "maxLength"),
    "integer": ("minimum", "maximum"),
    "number": ("minimum", "maximum"),
    "boolean": (),
    "null": (),
}


def _is_names(value: Any) -> bool:
    return (
        isinstance(value, list) and all(type(each) is str for each in value) and len({*value}) == len(value)
    )


def _is_types(value: Any) -> bool:
    names = value if isinstance(value, list) else [value]
    return bool(names) and _is_names(names) and {*names} <= KEYWORDS_OF.keys()


def _is_a(kind: type) -> Callable[[Any], bool]:
    return lambda value: type(value) is kind


_SIZE = (lambda value: type(value) is int and 0 <= value <= MAX_INTEGER, "a whole number, at least 0")
_BOUND = (
    lambda value: type(value) in (int, float) and abs(value) <= MAX_INTEGER,
    "a number within ±(2^53-1)",
)
_BRANCHES = (lambda value: isinstance(value, list) and len(value) > 0, "a list of schemas")
_FORMS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "$schema": (lambda value: value in (DRAFT_07, DRAFT_07[:-1]), DRAFT_07),
    "$comment": (_is_a(str), "a string"),
    "$ref": (_is_a(str), "a path to a file of this family, a #/pointer, or both"),
    "definitions": (_is_a(dict), "an object of schemas"),
    "title": (
        lambda value: bool(re.fullmatch("[A-Z][A-Za-z0-9]*", str(value))),
        "a class name, like UserData",
    ),
    "description": (_is_a(str), "a string"),
    "deprecated": (_is_a(bool), "true or false"),
    "default": (lambda value: not isinstance(value, dict | list) or not value, "a scalar, [] or {}"),
    "examples": (_is_a(list), "a list"),
    "type": (_is_types, f"one of {', '.join(KEYWORDS_OF)}, or a list of them"),
    "anyOf": _BRANCHES,
    "oneOf": _BRANCHES,
    "required": (_is_names, "a list of different keys"),
    "properties": (_is_a(dict), "an object of schemas"),
    "additionalProperties": (_is_a(dict), "a schema; leave it out to allow unknown keys, as readers must"),
    "items": (_is_a(dict), "one schema for all items"),
    "const": (_is_a(str), 'a string; for other values write a "type"'),
    "enum": (
        lambda value: _is_names(value) and bool(value),
        'different strings; put other types in an "anyOf"',
    ),
    "pattern": (_is_a(str), "a string"),
    "not": (
        lambda value: isinstance(value, dict) and [*value] == ["pattern"],
        'a "pattern" alone, beside one',
    ),
    **dict.fromkeys(("minimum", "maximum"), _BOUND),
    **dict.fromkeys(("minItems", "maxItems", "minLength", "maxLength"), _SIZE),
}
_INSTEAD = {
    "$id": "leave it out; a schema is found by its path",
    "$defs": 'write "definitions"',
    "allOf": 'declare the properties here, and share each through a "$ref"',
    "format": 'validators disagree on it; write a "pattern"',
    "contentEncoding": 'validators disagree on it; write a "pattern"',
    "exclusiveMinimum": 'write "minimum"',
    "exclusiveMaximum": 'write "maximum"',
    "nullable": 'add "null" to the "type"',
    "patternProperties": 'write a typed "additionalProperties"',
    "if": 'write each case as a branch of an "anyOf"',
}

# One ASCII character, or a class of them. Shorthands such as \d and . differ between languages.
_ESCAPE = r"\\[.^$*+?()\[\]{}|/\\]"
_MEMBERS = rf"(?:{_ESCAPE}|\\-|(?![\[\]\\]|&&|--|~~)[ -~])+"
_ATOM = rf"\[(?!\^){_MEMBERS}\]|{_ESCAPE}|(?![.^$*+?()\[\]{{}}|\\])[ -~]"
_PATTERN_TOKEN = re.compile(rf"(?P<atom>{_ATOM})|\((?:\?:)?|[)|]|(?:[*+?]|\{{[0-9]+(?:,[0-9]*)?\}})(?!\+)")


def faults(schema: Schema) -> Iterator[tuple[str, str]]:
    """What is wrong with this one schema, its children aside: each keyword, and what to write instead.

    Later checks rely on earlier ones, so read only the first.
    """
    for keyword, value in schema.items():
        if keyword not in _FORMS:
            yield keyword, f"is outside the vocabulary; {_INSTEAD.get(keyword, 'say it in the description')}"
        elif not _FORMS[keyword][0](value):
            yield keyword, f"must be {_FORMS[keyword][1]}, not {excerpt(value)}"
    rules = [keyword for keyword in schema if keyword not in ANNOTATIONS + HOUSEKEEPING]
    if lone := next((keyword for keyword in rules if keyword in ("$ref", "anyOf", "oneOf")), None):
        others = [
            key for key in rules if key != lone and (lone, key, schema[key]) != ("oneOf", "type", "object")
        ]
        yield from ((keyword, f'cannot stand beside "{lone}"; move it inside') for keyword in others)
        return
    allowed = ["type", *(keyword for kind in types_of(schema) for keyword in KEYWORDS_OF[kind])]
    yield from ((keyword, 'needs a "type" that it applies to') for keyword in rules if keyword not in allowed)
    yield from _faults_between_keywords(schema, rules)


def types_of(schema: Schema) -> list[str]:
    kinds = schema.get("type", "string" if "const" in schema or "enum" in schema else [])
    return kinds if isinstance(kinds, list) else [kinds]


def _faults_between_keywords(schema: Schema, rules: list[str]) -> Iterator[tuple[str, str]]:
    for key in schema.get("required", ()):
        if key not in schema.get("properties", ()):
            yield "required", f'names {excerpt(key)}, which is not declared; add it to "properties"'
    for keyword in ("const", "enum", "not"):
        if keyword in schema and len(types_of(schema)) > 1:
            yield keyword, 'would refuse the other types; give each its own branch of an "anyOf"'
        if keyword in schema and keyword != "not" and {*rules} - {keyword, "type"}:
            yield keyword, "already lists the values; leave out the other rules"
    for ending in ("imum", "Items", "Length"):
        if schema.get(f"min{ending}", -math.inf) > schema.get(f"max{ending}", math.inf):
            yield f"min{ending}", f'is above "max{ending}"'
    if "pattern" in schema:
        yield from _pattern_faults(schema["pattern"], str(schema.get("not", {}).get("pattern")))
    elif "not" in schema:
        yield "not", 'may only stand beside a "pattern"'


def _pattern_faults(pattern: str, stray: str) -> Iterator[tuple[str, str]]:
    """The `not` must refuse a final newline, which `$` lets through in Python and Java, and nothing else."""
    tokens = list(_PATTERN_TOKEN.finditer(pattern[1:-1]))
    if f"^{''.join(token[0] for token in tokens)}$" != pattern or not _compiles(pattern):
        yield "pattern", "must be ^anchored$, and made of ASCII characters, [classes], groups and repeats"
    depth = 0
    for token in tokens:
        depth += token[0].startswith("(") - (token[0] == ")")
        if token[0] == "|" and not depth:
            yield "pattern", "must keep its alternatives in a group, or they escape the anchors"
    if not re.fullmatch(rf"\[\^{_MEMBERS}\]", stray) or not _compiles(stray):
        yield "pattern", 'needs "not": {"pattern": "[^...]"} beside it, listing the characters that it uses'
    for character in map(chr, range(128)):
        if re.match(stray, character) and any(re.match(each["atom"] or "(?!)", character) for each in tokens):
            yield "not", f"refuses {excerpt(character)}, which the pattern allows; add it to the class"


def _compiles(pattern: str) -> bool:
    try:
        re.compile(pattern)
    except re.error:
        return False
    return True
