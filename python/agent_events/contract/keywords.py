"""Which keywords the model's nodes express, and which are left to an engine."""

from __future__ import annotations

from typing import Any

from ..runtime.subschema import ANNOTATIONS, Subschema, type_of
from .model import Nothing, Scalar

_BOUNDS = {
    "minimum": ("minimum", max),
    "maximum": ("maximum", min),
    "exclusiveMinimum": ("exclusive_minimum", max),
    "exclusiveMaximum": ("exclusive_maximum", min),
}
_EVERY_VALUE: dict[str, list[Any]] = {"null": [None], "boolean": [False, True]}
_SIZES = {"array": ("minItems", "maxItems"), "object": ("minProperties", "maxProperties")}
_LEFT_TO_THE_ENGINE = {
    "array": ("const", "enum", "contains"),
    "object": ("const", "enum", "patternProperties", "dependentRequired", "dependentSchemas"),
}


def scalar(schema: Subschema, type: Any) -> Scalar | Nothing:
    """What a schema accepts of one scalar type."""
    listed = _EVERY_VALUE.get(type, schema.values)
    if listed is not None:
        of_type = (type, "integer") if type == "number" else (type,)
        values = tuple(dict.fromkeys(v for v in listed if type_of(v) in of_type and schema.accepts(v)))
        is_whole_type = type in ("null", "boolean") and len(values) == len(listed)
        return (
            Scalar(schema=schema, type=type, values=None if is_whole_type else values)
            if values
            else Nothing(schema=schema)
        )

    rules: dict[str, Any] = {}
    if type == "string":
        rules["min_length"], rules["max_length"] = _span(schema, "minLength", "maxLength")
        rules["patterns"] = tuple(dict.fromkeys(schema.each("pattern").values()))
    else:
        rules = {
            name: tightest(schema.each(word).values(), default=None)
            for word, (name, tightest) in _BOUNDS.items()
        }
        rules["multiple_of"] = tuple(schema.each("multipleOf").values())
    excluded: list[Scalar] = []
    left: list[str] = []
    for negated in map(schema.at, schema.each("not")):
        if types := [each for each in negated.types if each == type or (type, each) == ("number", "integer")]:
            inner = scalar(negated, types[-1])
            left += negated.pointers if inner.unmodelled else ()
            excluded += [inner] if isinstance(inner, Scalar) and not inner.unmodelled else []
    return Scalar(
        schema=schema, type=type, excluded=tuple(excluded), unmodelled=(*left, *_conditions(schema)), **rules
    )


def sizes(schema: Subschema, type: str) -> dict[str, Any]:
    return dict(zip(("min_size", "max_size"), _span(schema, *_SIZES[type]), strict=True))


def unmodelled(schema: Subschema, type: str) -> tuple[str, ...]:
    """The keywords that apply to an array or an object, and that its node does not express."""
    left = [at for keyword in _LEFT_TO_THE_ENGINE[type] for at in schema.each(keyword)]
    left += [at for at in schema.each("not") if type in schema.at(at).types]
    for at, names in schema.each("propertyNames").items() if type == "object" else ():
        is_any_string = names is not False and names.keys() <= {"type", *ANNOTATIONS}
        left += [] if is_any_string and "string" in schema.at(at).types else [at]
    for at in schema.each("unevaluatedProperties" if type == "object" else "unevaluatedItems"):
        holder = schema.at(at.rpartition("/")[0])
        left += [at] if holder.in_place.keys() != holder.parts.keys() else []
    return (*left, *_conditions(schema))


def _conditions(schema: Subschema) -> list[str]:
    return [*schema.each("if"), *schema.unions]


def _span(schema: Subschema, least: str, most: str) -> tuple[int, int | None]:
    longest = min(schema.each(most).values(), default=None)
    return int(max(schema.each(least).values(), default=0)), None if longest is None else int(longest)
