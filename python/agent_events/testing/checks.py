"""One call that checks a family's generated package against its schemas."""

from __future__ import annotations

import json
import pickle
import warnings
from itertools import islice
from typing import Any

from hypothesis import HealthCheck, given, settings
from hypothesis.errors import Unsatisfiable

from ..contract.naming import FamilyLike, find_family
from ..contract.oracle import Oracle, same_json
from ..runtime.display import shorten
from ..runtime.errors import InvalidEvent
from ..runtime.events import dumps
from ..runtime.family import Family
from ..runtime.subschema import Subschema
from .drawing import dicts_of
from .strategies import mutations

_MOST_MUTATIONS = 1000


def check_family(family: FamilyLike, *, draws: int = 5, mutants: int = 10) -> None:
    """Raises `AssertionError` unless the examples are valid, and the package agrees with the schemas.

    It tries each event's examples, `draws` seeded instances, and `mutants` changed copies of each. Every one
    must get the verdict of Python's `jsonschema`, and a valid one must be written back unchanged.
    """
    found = find_family(family)
    bundle, oracle = found.bundle, Oracle(found.bundle)
    faults = [
        f"{bundle.origin(examples)}: holds an example that its schema refuses"
        for name in bundle.document["definitions"]
        for examples, schema in _with_examples(bundle.definition(name))
        if not all(map(schema.accepts, bundle.at(examples)))
    ]
    if faults:
        raise AssertionError("\n".join(dict.fromkeys(faults)))

    def check_with_mutants(value: Any) -> None:
        changed = list(islice(mutations(value), _MOST_MUTATIONS))
        for each in [value, *changed[:: len(changed) // mutants + 1]] if mutants else [value]:
            check_agreement(found, oracle, each)

    seeded = settings(
        max_examples=draws,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    for kind in bundle.kinds:
        for example in bundle.definition(kind.name).first("examples", ()):
            check_with_mutants(example)

        @seeded
        @given(dicts_of(found, kind))
        def check_drawn(value: Any) -> None:
            check_with_mutants(value)

        try:
            check_drawn()
        except Unsatisfiable:
            warnings.warn(f"no {kind.name} could be drawn; its schema may accept nothing", stacklevel=2)


def check_agreement(family: Family[Any], oracle: Oracle, value: Any) -> None:
    text = json.dumps(value)
    expected = oracle.accepts(value)
    try:
        event = family.parse(text)
    except InvalidEvent:
        event = None
    if not family.is_valid(text) == (event is not None) == expected:
        raise AssertionError(
            f"jsonschema calls this {'valid' if expected else 'invalid'}: {shorten(text, 2000)}"
        )
    if event is not None and not (
        same_json(json.loads(dumps(event)), value) and pickle.loads(pickle.dumps(event)) == event
    ):
        raise AssertionError(f"this is not written back unchanged: {shorten(text, 2000)}")


def _with_examples(schema: Subschema) -> list[tuple[str, Subschema]]:
    """The pointer of each `examples` of a definition and of its fields, and the schema that it stands in."""
    pointers = [at for each in (schema, *schema.declared.values()) for at in each.each("examples")]
    return [(at, schema.at(at.rpartition("/")[0])) for at in pointers]
