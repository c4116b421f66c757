"""Emits a family's conformance vectors. Every verdict, pointer and keyword is the reference validator's."""

import base64
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from jsonschema import ValidationError

from agent_events.contract.loading import FamilySchemas
from agent_events.contract.lock import VECTORS_SUFFIX
from agent_events.contract.samples import unused
from agent_events.runtime.bundles import Bundle
from agent_events.runtime.errors import pointer_to

from .layout import BUNDLES
from .oracle import Oracle
from .vectors_schema import Cases
from .vectors_text import compact, text_cases


def emit(family: FamilySchemas) -> dict[str, str]:
    oracle = Oracle(family.bundle.document)
    vectors: dict[str, dict[str, Any]] = {}
    for name, vector in (*_schema_vectors(family.bundle, oracle), *_text_vectors(family.bundle, oracle)):
        vectors[unused(name, vectors)] = vector
    lines = [compact({"name": name} | vector).decode() + "\n" for name, vector in vectors.items()]
    return {f"{BUNDLES}/{family.name}{VECTORS_SUFFIX}": "".join(lines)}


def _schema_vectors(bundle: Bundle, oracle: Oracle) -> Iterator[tuple[str, dict[str, Any]]]:
    cases, seen = Cases(bundle), set()
    first = next(iter(bundle.events))
    groups = [(tag, tag, cases.of_event(event)) for tag, event in bundle.events.items()]
    for title, tag, group in [*groups, ("any event", first, cases.of_any_event(bundle.events[first]))]:
        for path, label, value in group:
            if (text := compact(value)) in seen:
                continue
            seen.add(text)
            pointer = pointer_to(path)
            name = f"{title} {pointer}".rstrip() + f": {label}"
            vector = {"level": "schema", "valid": oracle.accepts_text(text), "text": text.decode()}
            faults = _faults(oracle.by_type[tag].iter_errors(value))
            if vector["valid"]:
                yield name, vector
            # Where two variants are equally close, validators may rightly blame different places.
            elif list(faults) == [pointer]:
                yield name, vector | {"pointer": pointer, "keyword": faults[pointer]}


def _text_vectors(bundle: Bundle, oracle: Oracle) -> Iterator[tuple[str, dict[str, Any]]]:
    for name, text in text_cases(bundle):
        try:
            content = {"text": text.decode()}
        except UnicodeDecodeError:
            content = {"base64": base64.b64encode(text).decode()}
        yield name, {"level": "text", "valid": oracle.accepts_text(text)} | content


def _faults(errors: Iterable[ValidationError]) -> dict[str, str]:
    """The first keyword that fails at each pointer. In a union, those of the closest branches."""
    faults: dict[str, str] = {}
    for error in errors:
        here = pointer_to(error.absolute_path)
        if error.context:
            found = _closest(error.context, here)
        elif error.validator == "required":
            missing = [key for key in error.schema["required"] if key not in error.instance]  # type: ignore[index, operator]
            found = {here + pointer_to([key]): "required" for key in missing}
        else:
            found = {here: str(error.validator)}
        faults = found | faults
    return faults


def _closest(errors: list[ValidationError], here: str) -> dict[str, str]:
    by_branch = defaultdict(list)
    for error in errors:
        by_branch[error.relative_schema_path[0]].append(error)

    def distance(faults: dict[str, str]) -> tuple[bool, int]:
        return faults.get(here) == "type", len(faults)

    branches = [_faults(each) for each in by_branch.values()]
    least = min(map(distance, branches))
    return {at: keyword for each in branches if distance(each) == least for at, keyword in each.items()}
