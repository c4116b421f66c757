"""jsonschema-rs, which gives every verdict, and the private copy of a schema that it gets."""

from __future__ import annotations

import json
import re
import string
from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

import jsonschema_rs

from .jsontext import without_halves

Check: TypeAlias = Callable[[Any], bool]

_URI = "urn:agent-events:bundle"
_DATA = ("const", "enum", "default", "examples")
_BY_KEY = ("properties", "patternProperties", "dependentSchemas")  # in these, "enum" is just a name
# The engine's words are Unicode, where ECMA's are ASCII.
_ESCAPE_OR_CLASS = re.compile(r"\\.|\[(?:\\.|[^\]])*\]", re.DOTALL)
_WORD_EDGES = {r"\b": r"(?:(?<=\w)(?!\w)|(?<!\w)(?=\w))", r"\B": r"(?:(?<=\w)(?=\w)|(?<!\w)(?!\w))"}
# On a screenshot, these two patterns take the engine ten times as long as `_is_base64` does.
_BASE64 = {"type": "string", "pattern": "^[A-Za-z0-9+/]*={0,2}$", "not": {"pattern": "[^A-Za-z0-9+/=]"}}
_ALPHABET = (string.ascii_letters + string.digits + "+/").encode()


def compiler(document: dict[str, Any]) -> Callable[[str], Check]:
    """For a pointer into a bundle, the check by the schema there. A check raises on half an emoji."""
    registry = jsonschema_rs.Registry([(_URI, _private(document))])
    return lambda pointer: jsonschema_rs.validator_at(_URI, pointer, registry=registry, **_options()).is_valid


def text_check(document: dict[str, Any]) -> Check:
    """The check of a JSON text. It raises `ValueError` on one that it cannot read."""
    return jsonschema_rs.JsonTextValidator(_private(document), **_options()).is_valid


def verdict(check: Check, value: Any) -> bool:
    try:
        return check(value)
    except UnicodeEncodeError:
        return check(without_halves(value))


def obeys(keyword: str, argument: Any, value: Any) -> bool:
    """The verdict by one keyword that holds no schema."""
    return verdict(_compiled(json.dumps({keyword: argument})), value)


@cache
def _compiled(schema: str) -> Check:
    return jsonschema_rs.validator_for(_private(json.loads(schema)), offline=True).is_valid


def _options() -> dict[str, Any]:
    return {"offline": True, "validate_formats": True, "formats": {"base64": _is_base64}}


def _private(part: Any) -> Any:
    """A bundle has no `format` of its own, so ours is the only one that is asserted."""
    if not isinstance(part, dict):
        return [_private(each) for each in part] if isinstance(part, list) else without_halves(part)
    copy = {keyword: _argument(keyword, each) for keyword, each in part.items()}
    if all(copy.get(key) == rule for key, rule in _BASE64.items()):
        return copy | {"pattern": "", "not": False, "format": "base64"}
    if isinstance(pattern := copy.get("pattern"), str):
        copy["pattern"] = _ESCAPE_OR_CLASS.sub(lambda found: _WORD_EDGES.get(found[0], found[0]), pattern)
    return copy


def _argument(keyword: str, argument: Any) -> Any:
    if keyword in _BY_KEY and isinstance(argument, dict):
        return {key: _private(each) for key, each in argument.items()}
    return without_halves(argument) if keyword in _DATA else _private(argument)


def _is_base64(text: str) -> bool:
    rest = text.encode().translate(None, _ALPHABET)
    return rest in (b"", b"=", b"==") and text.endswith(rest.decode())
