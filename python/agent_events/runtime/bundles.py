"""The installed bundles, and the few questions that everything asks of one."""

from __future__ import annotations

import json
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeAlias

from .limits import MAX_INTEGER

Schema: TypeAlias = dict[str, Any]

BUNDLES = Path(__file__).parent.parent / "bundles"
BUNDLE_SUFFIX = ".schema.json"


class Bundle:
    """One family's self-contained schema, in the normal form that `contract.loading` gives it.

    `definitions` holds every object that has `properties`, and nothing else is behind a `$ref`.
    Every other schema is `{}`, a flat `anyOf`, a tagged `oneOf`, or has a single `type`.
    """

    def __init__(self, document: Schema) -> None:
        self.document = document
        self.definitions: dict[str, Schema] = document["definitions"]

    @cached_property
    def events(self) -> dict[str, Schema]:
        """Each event's schema, by its `type`."""
        return self.variants(self.document)[1]

    def resolve(self, schema: Schema) -> Schema:
        return self.definitions[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema

    def alternatives(self, schema: Schema) -> list[Schema]:
        """The schemas of one type each that a value may match here."""
        branches = schema.get("anyOf") or schema.get("oneOf")
        if branches is None:
            return [self.resolve(schema)]
        return [leaf for branch in branches for leaf in self.alternatives(branch)]

    def variants(self, union: Schema) -> tuple[str, dict[str, Schema]]:
        """The key that tags a `oneOf`, and its branches by their tag. `LookupError` if there is none."""
        branches = self.alternatives(union)
        for key in sorted(branches[0].get("required", ()), key=lambda key: key != "type"):
            tagged = {
                branch["properties"][key].get("const"): branch
                for branch in branches
                if key in branch.get("required", ())
            }
            if len(tagged) == len(branches) and None not in tagged:
                return key, tagged
        raise LookupError("the branches share no required string constant")

    def is_nullable(self, schema: Schema) -> bool:
        return any(option.get("type", "null") == "null" for option in self.alternatives(schema))

    def is_free_form(self, schema: Schema) -> bool:
        """Whether any JSON at all can stand under a declared key, somewhere in a value of this schema."""
        return any(
            "type" not in option or any(map(self.is_free_form, members(option)))
            for option in self.alternatives(schema)
        )

    def describe(self, schema: Schema) -> str:
        """What a schema accepts, in a few words."""
        return " or ".join(dict.fromkeys(map(_describe, self.alternatives(schema))))


def members(schema: Schema) -> list[Schema]:
    """The schemas of an object's declared keys, or of all its values, or of an array's items."""
    if "properties" in schema:
        return list(schema["properties"].values())
    keyword = {"array": "items", "object": "additionalProperties"}.get(schema.get("type", ""))
    return [schema.get(keyword, {})] if keyword else []


@cache
def family_names() -> tuple[str, ...]:
    return tuple(sorted(path.name.removesuffix(BUNDLE_SUFFIX) for path in BUNDLES.glob(f"*{BUNDLE_SUFFIX}")))


def schema(family: str) -> Schema:
    """A family's bundle as a new dict: a draft-07 schema, with each event at `#/definitions/<ClassName>`."""
    if family not in family_names():
        raise ValueError(f"there is no family {family!r}; choose from {', '.join(family_names())}")
    document: Schema = json.loads((BUNDLES / f"{family}{BUNDLE_SUFFIX}").read_bytes())
    return document


@cache
def installed_bundle(family: str) -> Bundle:
    return Bundle(schema(family))


def _describe(schema: Schema) -> str:
    if "const" in schema:
        return json.dumps(schema["const"])
    if "enum" in schema:
        return "one of " + ", ".join(map(json.dumps, schema["enum"]))
    match schema.get("type", ""):
        case "string":
            return f"a string{_form(schema)}{_span(schema, 'Length', 'of {} characters')}"
        case "integer":
            return f"an integer{_span(schema, 'imum', '({})')}"
        case "number":
            return f"a number{_span(schema, 'imum', '({})')}"
        case "array":
            return f"an array{_span(schema, 'Items', 'of {} items')}"
        case other:
            return {"boolean": "a boolean", "object": "an object", "null": "null"}.get(other, "any JSON")


def _form(schema: Schema) -> str:
    if "pattern" not in schema:
        return ""
    if examples := schema.get("examples"):
        return f" like {json.dumps(examples[0])}"
    return f" in {schema['title']} form" if "title" in schema else f" matching {schema['pattern']}"


def _span(schema: Schema, keyword_ending: str, wording: str) -> str:
    # The bounds that every integer has go without saying.
    stated = {keyword: value for keyword, value in schema.items() if value not in (MAX_INTEGER, -MAX_INTEGER)}
    low, high = stated.get(f"min{keyword_ending}"), stated.get(f"max{keyword_ending}")
    if low is None and high is None:
        return ""
    span = f"at most {high}" if low is None else f"at least {low}" if high is None else f"{low} to {high}"
    return " " + wording.format(span)
