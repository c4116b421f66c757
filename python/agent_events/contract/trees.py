"""An event's schema as a tree with no `$ref`, so that one place in it can be changed alone.

A *node* is `{"anyOf": [leaf, ...]}` with annotations. A *leaf* has one `type`, or none for any JSON,
and its `properties`, `items` and `additionalProperties` are nodes again. Both are still JSON Schemas.
"""

from __future__ import annotations

from ..runtime.bundles import Bundle, Schema
from ..runtime.display import printable
from .loading import ContractError
from .samples import LONGEST
from .vocabulary import ANNOTATIONS

ANYTHING: Schema = {"anyOf": [{}]}
CHILDREN = ("items", "additionalProperties")
# For the functions that take a bundle only to look up references.
NO_REFERENCES = Bundle({"definitions": {}})
# Shared parts that share parts double at each level, and so do arrays with a `minItems`.
_MOST_PLACES = 100_000


def tree_of(bundle: Bundle, event: Schema) -> Schema:
    """The event as a leaf."""
    places = 0

    def node(schema: Schema, copies: int) -> Schema:
        notes = {key: schema[key] for key in ANNOTATIONS if key in schema}
        bare = {key: value for key, value in schema.items() if key not in notes}
        return notes | {"anyOf": [leaf(each, copies) for each in bundle.alternatives(bare)]}

    def leaf(schema: Schema, copies: int) -> Schema:
        nonlocal places
        if (places := places + copies) > _MOST_PLACES:
            raise ContractError(printable(f"{event['title']} has over {_MOST_PLACES:,} fields to compare"))
        copies *= min(schema.get("minItems") or 1, LONGEST)
        inner: Schema = {key: node(schema[key], copies) for key in CHILDREN if key in schema}
        if "properties" in schema:
            inner["properties"] = {key: node(each, copies) for key, each in schema["properties"].items()}
        return schema | inner

    return leaf(event, 1)


def field(leaf: Schema, key: str) -> Schema:
    """The node that an object applies to a key, declared or not."""
    found: Schema = leaf.get("properties", {}).get(key) or leaf.get("additionalProperties", ANYTHING)
    return found


def requires(leaf: Schema, key: str) -> bool:
    return key in leaf.get("required", ())
