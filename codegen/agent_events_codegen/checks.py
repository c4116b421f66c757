"""What a family needs beyond the vocabulary: valid examples, and names that Python can tell apart."""

import keyword
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from jsonschema import Draft7Validator
from jsonschema.exceptions import best_match

import agent_events
from agent_events.contract.loading import FamilySchemas, Place
from agent_events.runtime.bundles import Schema
from agent_events.runtime.display import shorten

from .names import attribute, member

# The names that generated modules import or define for themselves.
_TAKEN_TITLES = {
    *("Annotated", "Any", "BaseStreamEvent", "ClassVar", "Event", "EventType", "False", "Family", "Field"),
    *(
        "Literal",
        "Many",
        "None",
        "Omittable",
        "Payload",
        "Rules",
        "Shadowable",
        "StreamEvent",
        "StrEnum",
        "True",
    ),
    *("TypeAlias", "TypeAliasType", "TypeIs"),
}


def check_family(family: FamilySchemas) -> None:
    bundle = family.bundle
    events = list(bundle.events.values())
    for place, written in family.sources:
        schema = bundle.resolve(written)
        if schema.get("title") in _TAKEN_TITLES:
            place.child("title").refuse("is a name that the generated code needs; choose another")
        if schema in events:
            _check_event(family, place, schema, events[: events.index(schema) + 1])
        _check_distinct(place.child("properties"), schema.get("properties", ()), attribute)
        _check_samples(family, place, schema | written)


def _check_event(family: FamilySchemas, place: Place, event: Schema, events_so_far: list[Schema]) -> None:
    if not re.fullmatch("[a-z][a-z0-9_]*", family.name) or _is_taken(family.name):
        Place(place.file.parent).refuse(
            "needs a lower-case Python name that the package does not use already"
        )
    if not event.get("examples"):
        place.child("examples").refuse("an event needs at least one example")
    _check_distinct(place.child("title"), [each["title"] for each in events_so_far], member)


def _is_taken(name: str) -> bool:
    module = Path(agent_events.__file__).with_name(name)
    is_other_module = module.with_suffix(".py").exists() or (
        module.exists() and not (module / "generated").exists()
    )
    return is_other_module or name in agent_events.__all__ or keyword.iskeyword(name)  # type: ignore[attr-defined]


def _check_distinct(place: Place, names: Iterable[str], in_python: Callable[[str], str]) -> None:
    seen: dict[str, str] = {}
    for name in names:
        if (first := seen.setdefault(in_python(name), name)) != name:
            place.refuse(f"{first!r} and {name!r} would both be {in_python(name)} in Python; rename one")


def _check_samples(family: FamilySchemas, place: Place, schema: Schema) -> None:
    samples = {place.child("examples", n): example for n, example in enumerate(schema.get("examples", ()))}
    if "default" in schema:
        samples[place.child("default")] = schema["default"]
        if schema["default"] == {} and any(
            "properties" in each for each in family.bundle.alternatives(schema)
        ):
            place.child("default").refuse("an object with declared properties can have no default")
    validator = Draft7Validator(schema | {"definitions": family.bundle.definitions})
    for where, sample in samples.items():
        if error := best_match(validator.iter_errors(sample)):
            where.child(*error.absolute_path).refuse(
                f"does not match its schema: {shorten(error.message, 160)}"
            )
