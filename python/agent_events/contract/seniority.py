"""Keeps a key's name in generated code when a later key would have the same one."""

from __future__ import annotations

import json
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..runtime.bundle import Bundle
from ..runtime.family import Family
from .drafts import children
from .words import folded, plain_name


def keep_names(family: Family[Any], last_bundle: Path) -> Family[Any]:
    """The family with its rival keys in the order that the last bundle had, and newcomers after them.

    Of `userId` and `user_id`, the first declared gets the name, so that order is all the record needed.
    """
    try:
        last = json.loads(last_bundle.read_bytes())
    except (OSError, ValueError):
        return family
    _reorder(document := deepcopy(family.bundle.document), last)
    return replace(family, bundle=Bundle(document, family.bundle.origins))


def _reorder(schema: Any, last: Any) -> None:
    before = dict(children(last))
    for step, child in children(schema):
        if step in before:
            _reorder(child, before[step])
    if isinstance(schema, dict) and isinstance(last, dict) and "properties" in schema:
        seniors = list(last.get("properties", ()))
        rivals: dict[str, list[str]] = {}
        for key in sorted(
            schema["properties"], key=lambda key: seniors.index(key) if key in seniors else len(seniors)
        ):
            rivals.setdefault(folded(plain_name(key)), []).append(key)
        order = [rivals[folded(plain_name(key))].pop(0) for key in schema["properties"]]
        items = {key: schema["properties"].pop(key) for key in order}
        schema["properties"].update(items)
