"""A schema's own text and numbers, as Rust source."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable

from agent_events.contract.model import Number
from agent_events.contract.words import member_names
from agent_events.runtime.jsontext import without_halves

from ..emitting import comment_lines

_KEYWORDS = """abstract as async await become box break const continue crate do dyn else enum extern false
final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct
super trait true try type typeof unsafe unsized use virtual where while yield"""
KEYWORDS = frozenset(_KEYWORDS.split())
# No raw identifier can spell the first three. The last holds the keys that a struct does not declare.
_TAKEN_FIELDS = ("self", "super", "crate", "extra")
# What generated code names without a path.
_TAKEN_TYPES = ("Self", "Event", "Option", "Some", "None", "Result", "Vec", "Box", "From", "Into")
_TAKEN_MODULES = (*KEYWORDS, "lib", "main", "bin", "runtime", "conformance", "std", "core")
# A code span stays as it is. The rest would be HTML, a link or a doctest.
_MARKDOWN = re.compile(r"((?<!`)`[^`]+`(?!`))|[`~<\[\]\\]")


# No name from the model ends in an underscore, so adding one makes no new clash.
def field_name(name: str) -> str:
    return f"{name}_" if name in _TAKEN_FIELDS else f"r#{name}" if name in KEYWORDS else name


def type_name(name: str) -> str:
    return f"{name}_" if name in _TAKEN_TYPES else name


def variant_name(name: str) -> str:
    return f"{name}_" if name == "Self" else name


def module_names(families: Iterable[str]) -> dict[str, str]:
    names = member_names(families, {}).items()
    return {family: f"{name}_" if name in _TAKEN_MODULES else name for family, name in names}


def string(text: str) -> str:
    """A `&str` in the form that the runtime compares."""
    escaped = without_halves(text).replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "".join(c if " " <= c <= "~" or c.isalnum() else f"\\u{{{ord(c):x}}}" for c in escaped) + '"'


def literal(value: object) -> str:
    """A `&str` that holds the value's JSON."""
    return string(json.dumps(value))


def limit(number: Number) -> str:
    return f'rt::Limit({float(number)!r}, "{number!r}")'


def doc(text: str, indent: int = 0) -> str:
    """Whole lines of a doc comment, or nothing."""
    lines = (_MARKDOWN.sub(lambda found: found[1] or f"\\{found[0]}", line) for line in comment_lines(text))
    return "".join(" " * indent + " ".join(["///", *line.split()]) + "\n" for line in lines)
