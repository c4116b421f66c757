"""What a schema accepts, in a few words."""

from __future__ import annotations

from .display import quoted
from .subschema import TYPES, Subschema

_MOST_LISTED = 12
# The bounds within which JavaScript is exact, which go without saying.
_SAFE_INTEGERS = (2**53 - 1, 1 - 2**53)
_NUMBER_RULES = {
    "minimum": "at least {}",
    "exclusiveMinimum": "above {}",
    "maximum": "at most {}",
    "exclusiveMaximum": "below {}",
    "multipleOf": "a multiple of {}",
}


def describe(schema: Subschema) -> str:
    return " or ".join(dict.fromkeys(filter(None, map(_describe, schema.alternatives())))) or "nothing"


def one_of(values: list[object]) -> str:
    listed = ", ".join(map(quoted, values[:_MOST_LISTED]))
    more = f" and {len(values) - _MOST_LISTED} more" if len(values) > _MOST_LISTED else ""
    return f"one of {listed}{more}" if len(values) > 1 else listed


def _describe(schema: Subschema) -> str:
    if schema.values is not None:
        return one_of(schema.values)
    if schema.types == TYPES:
        return "any JSON"
    types = [each for each in schema.types if each != "integer" or "number" not in schema.types]
    return " or ".join(describe_type(schema, each) for each in types)


def describe_type(schema: Subschema, type: str) -> str:
    match type:
        case "string":
            return f"a string{_form(schema)}{_size(schema, 'minLength', 'maxLength', 'characters')}"
        case "integer" | "number":
            rules = " and ".join(
                wording.format(bound)
                for keyword, wording in _NUMBER_RULES.items()
                for bound in schema.each(keyword).values()
                if bound not in _SAFE_INTEGERS
            )
            return ("an integer" if type == "integer" else "a number") + (rules and f" ({rules})")
        case "array":
            return f"an array{_size(schema, 'minItems', 'maxItems', 'items')}"
        case "object":
            return f"an object{_size(schema, 'minProperties', 'maxProperties', 'keys')}"
    return "a boolean" if type == "boolean" else "null"


def _form(schema: Subschema) -> str:
    if (pattern := schema.first("pattern")) is None:
        return ""
    if examples := schema.first("examples"):
        return f" like {quoted(examples[0])}"
    return f" matching {quoted(pattern)}"


def _size(schema: Subschema, least: str, most: str, unit: str) -> str:
    low, high = max(schema.each(least).values(), default=None), min(schema.each(most).values(), default=None)
    if low is None and high is None:
        return ""
    span = f"at most {high}" if low is None else f"at least {low}" if high is None else f"{low} to {high}"
    return f" of {low if low == high else span} {unit}"
