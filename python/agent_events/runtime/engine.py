"""jsonschema-rs, which gives every verdict, and the private copy of a schema that it gets."""

from __future__ import annotations

import json
import re
import string
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import Any, TypeAlias

import jsonschema_rs

from .errors import path_of, pointer_to
from .jsontext import without_halves

Check: TypeAlias = Callable[[Any], bool]

_URI = "urn:agent-events:bundle"
_DATA = ("const", "enum", "default", "examples")
_BY_KEY = ("properties", "patternProperties", "dependentSchemas")  # in these, "enum" is just a name
_TOKEN = re.compile(r"\\[pPu]\{[^}]*\}|\\.|\[(?:\\.|[^\]])*\]|\{[0-9]+,?[0-9]*\}|\{", re.DOTALL)
_RESPELT = {
    # The engine's words are Unicode, where ECMA's are ASCII.
    r"\b": r"(?:(?<=\w)(?!\w)|(?<!\w)(?=\w))",
    r"\B": r"(?:(?<=\w)(?=\w)|(?<!\w)(?!\w))",
    "{": r"\{",
}
# ECMA reads the hyphen of `[\w-.]` as itself, as it does a brace that opens no count. The engine does not.
_HYPHEN_BESIDE_A_CLASS = re.compile(r"(?<=\\[dswDSW])-|(?<!\\)-(?=\\[dswDSW])")
# On a screenshot, these two patterns take the engine ten times as long as `_IsBase64` does.
_BASE64 = {"type": "string", "pattern": "^[A-Za-z0-9+/]*={0,2}$", "not": {"pattern": "[^A-Za-z0-9+/=]"}}
_ALPHABET = (string.ascii_letters + string.digits + "+/").encode()


def compiler(document: dict[str, Any]) -> Callable[[str], Check]:
    """For a pointer into a bundle, the check by the schema there. A check raises on half an emoji."""
    registry = jsonschema_rs.Registry([(_URI, _private(document))])

    def compile(pointer: str) -> Check:
        steps = pairwise(["", *path_of(pointer)])
        own = pointer_to(_respelt(step) if outer == "patternProperties" else step for outer, step in steps)
        return jsonschema_rs.validator_at(_URI, own, registry=registry, **_options()).is_valid

    return compile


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
    return jsonschema_rs.validator_for(_private(json.loads(schema)), **_options()).is_valid


def _options() -> dict[str, Any]:
    return {"offline": True, "validate_formats": False, "keywords": {"isBase64": _IsBase64}}


def _private(part: Any) -> Any:
    if not isinstance(part, dict):
        return [_private(each) for each in part] if isinstance(part, list) else without_halves(part)
    copy = {keyword: _argument(keyword, each) for keyword, each in part.items()}
    if all(copy.get(key) == rule for key, rule in _BASE64.items()):
        return copy | {"pattern": "", "not": False, "isBase64": True}
    if isinstance(pattern := copy.get("pattern"), str):
        copy["pattern"] = _respelt(pattern)
    if isinstance(patterns := copy.get("patternProperties"), dict):
        copy["patternProperties"] = {_respelt(each): patterns[each] for each in patterns}
    return copy


def _argument(keyword: str, argument: Any) -> Any:
    if keyword in _BY_KEY and isinstance(argument, dict):
        return {key: _private(each) for key, each in argument.items()}
    return without_halves(argument) if keyword in _DATA else _private(argument)


def _respelt(pattern: str) -> str:
    def token(found: re.Match[str]) -> str:
        text = found[0]
        return _HYPHEN_BESIDE_A_CLASS.sub(r"\\-", text) if text[0] == "[" else _RESPELT.get(text, text)

    return _TOKEN.sub(token, pattern)


class _IsBase64:
    """A keyword, in the engine's protocol."""

    def __init__(self, *_: Any) -> None:
        pass

    def validate(self, value: Any) -> None:
        if isinstance(value, str):
            rest = value.encode(errors="replace").translate(None, _ALPHABET)
            if rest not in (b"", b"=", b"==") or not value.endswith(rest.decode()):
                raise ValueError("is not base64")
