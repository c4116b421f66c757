"""What each draft of JSON Schema calls a keyword, and how 2020-12 says the same."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, TypeAlias

from ..runtime.subschema import ANNOTATIONS, Schema

Steps: TypeAlias = tuple[str | int, ...]

DRAFTS = {
    4: "http://json-schema.org/draft-04/schema#",
    6: "http://json-schema.org/draft-06/schema#",
    7: "http://json-schema.org/draft-07/schema#",
    2019: "https://json-schema.org/draft/2019-09/schema",
    2020: "https://json-schema.org/draft/2020-12/schema",
}
LATEST = 2020

_NEW_IN = {
    4: "$ref type enum multipleOf minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength "
    "pattern items additionalItems minItems maxItems uniqueItems required properties patternProperties "
    "additionalProperties minProperties maxProperties dependencies allOf anyOf oneOf not",
    6: "const contains propertyNames",
    7: "if then else",
    2019: "$recursiveRef dependentRequired dependentSchemas minContains maxContains unevaluatedItems "
    "unevaluatedProperties",
    2020: "$dynamicRef prefixItems",
}
_GONE_IN = {"dependencies": 2019, "additionalItems": 2020, "$recursiveRef": 2020}
KEYWORDS = {
    draft: {word for since in _NEW_IN if since <= draft for word in _NEW_IN[since].split()}
    - {word for word, until in _GONE_IN.items() if until <= draft}
    for draft in DRAFTS
}
REFERENCES = ("$ref", "$dynamicRef", "$recursiveRef")
# The keywords whose schemas apply to the same value, and then those that apply to a value inside it.
IN_PLACE = {"allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependencies", "dependentSchemas"}
_APPLICATORS = IN_PLACE | {"properties", "patternProperties", "additionalProperties", "propertyNames"}
_APPLICATORS |= {"items", "prefixItems", "additionalItems", "contains", "$defs", "definitions"}
_APPLICATORS |= {"unevaluatedItems", "unevaluatedProperties"}
_BY_NAME = {"properties", "patternProperties", "dependencies", "dependentSchemas", "$defs", "definitions"}


def draft_named(uri: object) -> int | None:
    if found := re.search(r"json-schema\.org/(?:draft-0([467])|draft/(2019|2020)-|schema#?$)", str(uri)):
        return int(found[1] or found[2] or LATEST)
    return LATEST if "spec.openapis.org/oas/3.1" in str(uri) else None


def children(schema: Any) -> Iterator[tuple[Steps, Any]]:
    """The schemas directly inside a schema of any draft, valid or not."""
    for keyword, value in schema.items() if isinstance(schema, dict) else ():
        if keyword in _BY_NAME:
            inner = [((keyword, key), value[key]) for key in value] if isinstance(value, dict) else []
        elif keyword in _APPLICATORS:
            is_list = isinstance(value, list)
            inner = (
                [((keyword, n), each) for n, each in enumerate(value)] if is_list else [((keyword,), value)]
            )
        else:
            continue
        yield from ((steps, each) for steps, each in inner if isinstance(each, dict | bool))


def in_force(schema: Schema, draft: int) -> Schema:
    """The keywords that count in this draft, and the annotations that we pass on."""
    keywords = {"$ref"} if "$ref" in schema and draft < 2019 else KEYWORDS[draft]
    kept = {key: value for key, value in schema.items() if key in keywords or key in ANNOTATIONS}
    # Before the drafts that define them, these may hold anything.
    for key, expected in (("examples", list), ("deprecated", bool)):
        if not isinstance(kept.get(key, expected()), expected):
            del kept[key]
    if "if" not in kept:
        kept = {key: value for key, value in kept.items() if key not in ("then", "else")}
    return kept


def modernise(schema: Schema) -> None:
    """Respells the keywords of a valid schema of an earlier draft."""
    rest = schema.pop("additionalItems", None)
    if isinstance(schema.get("items"), list):
        schema["prefixItems"] = schema.pop("items")
        schema |= {} if rest is None else {"items": rest}
    for key, rule in schema.pop("dependencies", {}).items():
        schema.setdefault("dependentRequired" if isinstance(rule, list) else "dependentSchemas", {})[key] = (
            rule
        )
    for bound, exclusive in (("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")):
        if isinstance(schema.get(exclusive), bool) and schema.pop(exclusive):
            schema[exclusive] = schema.pop(bound)


def fits_draft_07(schema: Any) -> bool:
    """Whether draft-07, which more validators know, reads this 2020-12 schema the same way."""
    if isinstance(schema, bool):
        return True
    rules = schema.keys() - {*ANNOTATIONS, "definitions"}
    fits = rules == {"$ref"} if "$ref" in rules else rules <= KEYWORDS[7] and schema.get("enum") != []
    return fits and all(fits_draft_07(child) for _, child in children(schema))
