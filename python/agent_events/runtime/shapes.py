"""Compiles a bundle to msgspec structs, which accept a large, safe part of what the schemas accept."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Annotated, Any, Literal, Union

import msgspec

from .bundles import Bundle, Schema, members
from .limits import MAX_INTEGER
from .patterns import matcher

_SCALARS = {"string": str, "integer": int, "number": float, "boolean": bool, "null": None}
_META = {
    "minimum": "ge",
    "maximum": "le",
    "minLength": "min_length",
    "maxLength": "max_length",
    "minItems": "min_length",
    "maxItems": "max_length",
}


class Shapes:
    """A struct for each event, and a decoder for their union.

    It declines `3.0` for an integer, half an emoji, and all but the first object of an `anyOf`.
    """

    def __init__(self, bundle: Bundle, *, unknown_keys: bool) -> None:
        self._bundle = bundle
        self._unknown_keys = unknown_keys
        structs = self._tagged(bundle.document)
        events = zip(structs, bundle.events.values(), strict=True)
        self.free_form = {struct for struct, event in events if bundle.is_free_form(event)}
        self.decode = msgspec.json.Decoder(_union(structs)).decode

    def _type(self, schema: Schema) -> Any:
        if "oneOf" in schema:
            return _union(self._tagged(schema))
        if "anyOf" in schema:
            kinds = {self._bundle.alternatives(each)[0]["type"]: each for each in reversed(schema["anyOf"])}
            return _union([self._type(branch) for branch in kinds.values()])
        schema = self._bundle.resolve(schema)
        if "properties" in schema:
            return self._struct(schema, None)
        if choices := [schema["const"]] if "const" in schema else schema.get("enum"):
            return Literal[tuple(choices)]
        plain = self._plain(schema)
        meta = {_META[keyword]: value for keyword, value in schema.items() if keyword in _META}
        if plain is float and meta:
            # A larger integer could round into range on its way to a double.
            meta["ge"] = max(meta.get("ge", -math.inf), -MAX_INTEGER)
            meta["le"] = min(meta.get("le", math.inf), MAX_INTEGER)
        if "pattern" in schema:
            meta["pattern"] = schema["pattern"].removesuffix("$") + r"\Z"
        return Annotated[plain, msgspec.Meta(**meta)] if meta else plain

    def _plain(self, schema: Schema) -> Any:
        inner = [self._type(member) for member in members(schema)]
        match schema.get("type"):
            case "array":
                return list.__class_getitem__(inner[0])
            case "object":
                return dict.__class_getitem__((str, inner[0]))
            case kind:
                return _SCALARS[kind] if kind else Any

    def _tagged(self, union: Schema) -> list[type]:
        key, variants = self._bundle.variants(union)
        # Outside a union msgspec would let a tag be absent, so a lone variant checks it as a field.
        return [self._struct(variant, key if len(variants) > 1 else None) for variant in variants.values()]

    def _struct(self, schema: Schema, tag_key: str | None) -> type:
        properties, required = schema["properties"], schema.get("required", ())
        keys = {f"field{n}": key for n, key in enumerate(properties) if key != tag_key}
        fields = []
        namespace: dict[str, object] = {}
        for name, key in keys.items():
            field = properties[key]
            # msgspec's own check of a pattern costs twice this one. A struct has room for one such hook.
            if "pattern" in field and key in required and not namespace:
                field = field.copy()
                namespace["__post_init__"] = _pattern_check(name, field.pop("pattern"))
            fields.append((name, self._type(field), msgspec.NODEFAULT if key in required else None))
        return msgspec.defstruct(
            schema["title"],
            fields,
            namespace=namespace,
            rename=keys,
            tag_field=tag_key,
            tag=tag_key and properties[tag_key]["const"],
            forbid_unknown_fields=not self._unknown_keys or "additionalProperties" in schema,
            kw_only=True,
            gc=False,
        )


def _pattern_check(name: str, pattern: str) -> Callable[[object], None]:
    matches = matcher(pattern)

    def check(shape: object) -> None:
        if not matches(getattr(shape, name)):
            raise ValueError(name)

    return check


def _union(types: list[Any]) -> Any:
    return Union[tuple(types)]  # noqa: UP007
