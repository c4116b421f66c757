"""Emits a family's conformance vectors. Every verdict is the reference validator's."""

import base64
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from agent_events.contract.model import Contract, Object
from agent_events.contract.oracle import Oracle
from agent_events.contract.samples import Samples, in_turn
from agent_events.contract.words import unused
from agent_events.runtime.bundle import Kind
from agent_events.runtime.errors import Code, InvalidEvent, UnknownEventType, pointer_to

from .schema_cases import Case, Cases
from .text_cases import compact, text_cases

# The events take turns until one of these is spent, so a large family gets the first cases of each event.
_MOST_BYTES = 3_500_000
_MOST_VECTORS = 2500


def vectors_of(contract: Contract) -> str:
    """The text of `<family>.conformance.jsonl`."""
    oracle, samples = Oracle(contract.family.bundle), Samples()
    cases = Cases(contract, samples)
    groups = [_labelled(kind, kind.type, cases.of_event(event)) for kind, event in contract.events.items()]
    bases = cases.smallest_events()
    for kind in list(bases)[:1]:
        groups.append(_labelled(kind, "any event", cases.of_any_event(bases[kind])))

    found: dict[str, list[tuple[str, dict[str, Any]]]] = {}
    seen: set[bytes] = set()
    size = 0
    for kind, title, case in in_turn(groups):
        if title in found and title != "any event" and (size > _MOST_BYTES or len(seen) > _MOST_VECTORS):
            break
        if (text := compact(case.value)) not in seen and (vector := _vector(contract, oracle, kind, case)):
            seen.add(text)
            size += len(compact(vector))
            found.setdefault(title, []).append(
                (f"{title} {pointer_to(case.path)}".rstrip() + f": {case.label}", vector)
            )

    vectors: dict[str, dict[str, Any]] = {}
    for name, vector in (
        *(each for group in found.values() for each in group),
        *_text_vectors(contract, oracle, bases),
    ):
        vectors[unused(name, vectors)] = vector
    return "".join(compact({"name": name} | vector).decode() + "\n" for name, vector in vectors.items())


def _labelled(kind: Kind, title: str, cases: Iterator[Case]) -> Iterator[tuple[Kind, str, Case]]:
    return ((kind, title, case) for case in cases)


def _vector(contract: Contract, oracle: Oracle, kind: Kind, case: Case) -> dict[str, Any] | None:
    """None for a case that tries more than one thing, since validators may rightly blame either."""
    family, value, text = contract.family, case.value, compact(case.value)
    vector = {"level": "schema", "valid": oracle.accepts_text(text), "text": text.decode()}
    # With no tag, the closest of all events is often another one.
    given = {"type": kind.type} if family.tag is None and not vector["valid"] else {}
    try:
        chosen = family.check(value, text, given.get("type"))
    except InvalidEvent as error:
        pointer, code, _ = error.problems[0]
        if vector["valid"]:
            return vector
        if len(error.problems) > 1 or pointer != pointer_to(case.path):
            return None
        unknown = {"unknown": True} if isinstance(error, UnknownEventType) else {}
        return (
            vector
            | given
            | {"pointer": pointer, "keyword": _keyword(oracle, case, code), "code": code}
            | unknown
        )
    if not vector["valid"]:
        return None if given else vector
    variants = {
        pointer: leaf.name
        for pointer, node, leaf, _ in contract.walk(contract.events[chosen], value)
        if isinstance(leaf, Object) and sum(isinstance(each, Object) for each in contract.leaves(node)) > 1
    }
    return vector | {"event": chosen.name} | ({"variants": variants} if variants else {})


def _keyword(oracle: Oracle, case: Case, code: Code) -> str:
    """The first keyword that the reference finds broken by the changed value."""
    value = case.value
    with suppress(LookupError):
        for step in case.path:
            value = value[step]
        for pointer in case.pointers:
            for error in oracle.errors(value, pointer):
                return str(error.validator or pointer.rpartition("/")[2])
    return {Code.MISSING: "required", Code.WRONG_TYPE: "type", Code.UNKNOWN_TYPE: "const"}.get(code, "oneOf")


def _text_vectors(
    contract: Contract, oracle: Oracle, bases: dict[Kind, Any]
) -> Iterator[tuple[str, dict[str, Any]]]:
    for name, text in text_cases({contract.events[kind]: base for kind, base in bases.items()}):
        try:
            content = {"text": text.decode()}
        except UnicodeDecodeError:
            content = {"base64": base64.b64encode(text).decode()}
        yield name, {"level": "text", "valid": oracle.accepts_text(text)} | content
