"""Judges each change between two contracts, for stored events and for old readers."""

from __future__ import annotations

from collections.abc import Iterator
from enum import StrEnum
from typing import Any, NamedTuple

from jsonschema import Draft7Validator

from ..runtime.bundles import Bundle, Schema
from ..runtime.errors import pointer_to
from .edits import edits
from .trees import tree_of
from .witnesses import NoWitness, Search


class Verdict(StrEnum):
    BREAKING = "breaking"
    POSSIBLY_BREAKING = "possibly_breaking"
    COMPATIBLE = "compatible"


class Victim(StrEnum):
    STORED_EVENTS = "stored_events"  # the old contract accepts the witness, and the new one rejects it
    OLD_READERS = "old_readers"  # the other way round


class Change(NamedTuple):
    """`breaks` has a witness for each victim, or None where harm was neither shown nor ruled out."""

    family: str
    type: str | None
    pointer: str
    message: str
    breaks: dict[Victim, dict[str, Any] | None]

    @property
    def verdict(self) -> Verdict:
        if any(self.breaks.values()):
            return Verdict.BREAKING
        return Verdict.POSSIBLY_BREAKING if self.breaks else Verdict.COMPATIBLE


def compare(family: str, old: Bundle | None, new: Bundle | None) -> Iterator[Change]:
    """The changes to one family, which one side may lack."""
    if old is None:
        yield Change(family, None, "", "new family", {})
        return
    kept = new.events if new else {}
    for tag, event in old.events.items():
        if new and tag in kept:
            yield from _compare_event(family, tag, old, new)
        else:
            witness = _confirmed(Search().witness(tree_of(old, event), []), old, new)
            words = "event type removed" if new else "event type removed with its family"
            yield Change(family, tag, "", words, {Victim.STORED_EVENTS: witness})
    yield from (Change(family, tag, "", "new event type", {}) for tag in kept if tag not in old.events)


def _compare_event(family: str, tag: str, old: Bundle, new: Bundle) -> list[Change]:
    was, now = tree_of(old, old.events[tag]), tree_of(new, new.events[tag])
    found, search = list(edits(was, now)), Search()
    changes = [Change(family, tag, pointer_to(edit.path), edit.words, {}) for edit in found]
    together = Change(family, tag, "", "the changes to this event, taken together", {})
    directions: list[tuple[Victim, Bundle, Bundle, Schema, Schema, list[Schema]]] = [
        (Victim.STORED_EVENTS, old, new, was, now, [edit.applied for edit in found]),
        (Victim.OLD_READERS, new, old, now, was, [edit.undone for edit in found]),
    ]
    for victim, accepting, rejecting, writer, reader, edited_alone in directions:
        if (overall := search.witness(writer, [reader])) is NoWitness.PROVEN:
            continue
        for change, alone in zip(changes, edited_alone, strict=True):
            # An edit is to blame only for events that it would reject by itself.
            if (answer := search.witness(writer, [alone, reader])) is not NoWitness.PROVEN:
                change.breaks[victim] = _confirmed(answer, accepting, rejecting)
        witness = _confirmed(overall, accepting, rejecting)
        blamed = [change.breaks[victim] for change in changes if victim in change.breaks]
        if not blamed or (witness and not any(blamed)):
            together.breaks[victim] = witness
    return [*changes, together] if together.breaks else changes


def _confirmed(answer: Any, accepting: Bundle, rejecting: Bundle | None) -> dict[str, Any] | None:
    """The search's answer, if the reference validator agrees with it on both whole bundles."""

    def accepts(bundle: Bundle | None) -> bool:
        return bundle is not None and Draft7Validator(bundle.document).is_valid(answer)

    return answer if isinstance(answer, dict) and accepts(accepting) and not accepts(rejecting) else None
