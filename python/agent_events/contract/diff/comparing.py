"""Judges each change between two contracts, for stored events and for old readers."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from enum import StrEnum
from itertools import chain, islice
from typing import Any, NamedTuple

from ...runtime.errors import pointer_to
from ...runtime.family import Family
from ...runtime.subschema import Subschema
from ..definitions import references
from ..model import Object
from ..modelling import contract_of
from ..oracle import Oracle, same_json
from ..samples import NoSample, Samples
from .edits import Edit, Editor, Place
from .sets import Sets, covers, declares_other_keys, lost

_MOST_WITNESSES = 40
_TOGETHER = "the changes here, taken together"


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
        if any(witness is not None for witness in self.breaks.values()):
            return Verdict.BREAKING
        return Verdict.POSSIBLY_BREAKING if self.breaks else Verdict.COMPATIBLE


def compare(name: str, old: Family[Any] | None, new: Family[Any] | None) -> Iterator[Change]:
    """The changes to one family, which one side may lack."""
    if old is None:
        yield Change(name, None, "", "new family", {})
        return
    was = Sets(contract_of(old))
    now = Sets(contract_of(new)) if new else None
    for type in old.types:
        if not (new and type in new.types):
            events = chain(*(Samples().values(event.schema, "object") for event in was.events(type)))
            witness = _confirmed(events, was, now, type)
            words = "event type removed" if new else "event type removed with its family"
            yield Change(name, type, "", words, {Victim.STORED_EVENTS: witness})
    if new and now:
        yield from _Comparison(name, was, now).changes()
        yield from (
            Change(name, type, "", "new event type", {}) for type in new.types if type not in old.types
        )


class _Comparison:
    """An event is compatible if each edit is, which the engine proves of the one aspect that it touches."""

    def __init__(self, name: str, old: Sets, new: Sets) -> None:
        self._name, self._sides = name, (old, new)
        self._changed = _changed_definitions(
            *(side.contract.family.bundle.document["definitions"] for side in self._sides)
        )
        self._directions = {Victim.STORED_EVENTS: (0, 1), Victim.OLD_READERS: (1, 0)}

    def changes(self) -> Iterator[Change]:
        old, new = self._sides
        for type in (each for each in old.contract.family.types if each in new.contract.family.types):
            found: dict[tuple[str, str], Change] = {}
            self._editor = Editor(old, new, self._is_same)
            for edit in list(self._editor.edits(old.events(type), new.events(type))):
                breaks = {
                    victim: harm
                    for victim, way in self._directions.items()
                    for harm in self._harm(edit, type, *way)
                }
                pointer = pointer_to([*edit.place.path, *([] if edit.key is None else [edit.key])])
                if edit.words or breaks:
                    words = edit.words or _TOGETHER
                    change = found.setdefault((pointer, words), Change(self._name, type, pointer, words, {}))
                    change.breaks.update(
                        {victim: harm for victim, harm in breaks.items() if change.breaks.get(victim) is None}
                    )
            yield from _without_repeats(list(found.values()))
            yield from self._overlaps(type)

    def _harm(self, edit: Edit, type: str, writes: int, reads: int) -> Iterator[dict[str, Any] | None]:
        """Nothing if the edit is proven harmless in this direction, and otherwise a witness or None."""
        if edit.aspect is None:
            return
        writer, reader, place = self._sides[writes], self._sides[reads], edit.place
        accepted = reader.whole(edit.aspect(reader, place.nodes[reads], False))
        sent = edit.aspect(writer, place.nodes[writes], True)
        if covers(accepted, writer.whole(sent)):
            return
        full = {"allOf": [sent, {"anyOf": list(map(writer.written, place.nodes[writes]))}]}
        events = (
            event for value in lost(accepted, writer.whole(full)) for event in _lifted(place, writes, value)
        )
        witness = _confirmed(events, writer, reader, type)
        if witness is not None or not any(
            self._is_covered(each, writes, reads) for each in self._around(place)
        ):
            yield witness

    def _around(self, place: Place) -> Iterator[Place]:
        """The places that hold every use of this one: out to a part that is used twice, and the event."""
        *inner, event = _outwards(place)
        for each in inner:
            yield each
            if each.step is None and (each.nodes[0][0], each.nodes[1][0]) in self._editor.repeated:
                break
        yield event

    def _is_covered(self, place: Place, writes: int, reads: int) -> bool:
        """Whether the reader takes all that stands here after all, as by another branch of a union."""
        writer, reader = self._sides[writes], self._sides[reads]
        sent = {"anyOf": list(map(writer.written, place.nodes[writes]))}
        return covers(reader.whole({"anyOf": list(map(reader.read, place.nodes[reads]))}), writer.whole(sent))

    def _overlaps(self, type: str) -> Iterator[Change]:
        """Where just one event may match, an event also breaks when another comes to accept it."""
        for victim, (writes, reads) in self._directions.items():
            writer, reader = self._sides[writes], self._sides[reads]
            if not reader.is_exclusive([reader.contract.root]):
                continue
            was_exclusive = writer.is_exclusive([writer.contract.root])
            for event in writer.events(type):
                for kind, rival in reader.contract.events.items():
                    is_itself = kind.type == type and (
                        len(reader.events(type)) == 1 or kind.name == event.name
                    )
                    is_as_before = was_exclusive and not {event.name, kind.name} & self._changed
                    if is_itself or is_as_before or _are_apart(event, rival):
                        continue
                    accepted, sent = (
                        reader.whole({"not": reader.read(rival)}),
                        writer.whole(writer.written(event)),
                    )
                    if not covers(accepted, sent):
                        witness = _confirmed(lost(accepted, sent), writer, reader, None)
                        yield Change(
                            self._name,
                            type,
                            "",
                            f"can also match {kind.type}, where just one may",
                            {victim: witness},
                        )

    def _is_same(self, old: Subschema, new: Subschema) -> bool:
        was, now = ([each.bundle.at(pointer) for pointer in each.pointers] for each in (old, new))
        return same_json(was, now) and self._changed.isdisjoint(references({"allOf": was}))


def _changed_definitions(old: dict[str, Any], new: dict[str, Any]) -> set[str]:
    """Those that differ, or that refer to one that does."""
    changed = {name for name in old | new if not same_json(old.get(name), new.get(name))}
    uses = {name: set(references(schema)) for name, schema in old.items()}
    while more := {name for name in uses if name not in changed and uses[name] & changed}:
        changed |= more
    return changed


def _are_apart(sent: Object, rival: Object) -> bool:
    """Whether their keys alone show that the rival accepts none of what is sent. The engine is slower."""
    ours, theirs = sent.schema, rival.schema
    for key in ours.required | theirs.required:
        sends, takes = ours.declared.get(key), theirs.member(key)
        if not takes.types or (sends and sends.values and not any(map(takes.accepts, sends.values))):
            return True
    return not declares_other_keys(sent) and not all(map(ours.mentions, theirs.required))


def _outwards(place: Place | None) -> Iterator[Place]:
    while place:
        yield place
        place = place.outer


def _lifted(place: Place, side: int, value: Any) -> Iterator[Any]:
    """The smallest event that holds `value` at this place, if there is one."""
    samples = Samples()
    with suppress(NoSample):
        for each in _outwards(place):
            if each.outer and each.step is not None:
                value = samples.holding(each.outer.nodes[side][0].schema, each.step, value)
        yield value


def _confirmed(
    events: Iterator[Any], writer: Sets, reader: Sets | None, type: str | None
) -> dict[str, Any] | None:
    """The first event that the reference validator accepts by one whole bundle, and rejects by the other."""

    def accepts(side: Sets | None, event: Any) -> bool:
        if side is None:
            return False
        family = side.contract.family
        return Oracle(family.bundle).accepts(event, None if family.tag else type)

    return next(
        (
            each
            for each in islice(events, _MOST_WITNESSES)
            if accepts(writer, each) and not accepts(reader, each)
        ),
        None,
    )


def _without_repeats(changes: list[Change]) -> Iterator[Change]:
    """Leaves out what was found of a whole part, where a change inside it already shows that harm."""
    for change in changes:
        if change.message == _TOGETHER:
            inside = [
                each
                for each in changes
                if each.message != _TOGETHER and each.pointer.startswith(change.pointer)
            ]
            shown = {
                victim for each in inside for victim, witness in each.breaks.items() if witness is not None
            }
            change = change._replace(
                breaks={victim: harm for victim, harm in change.breaks.items() if victim not in shown}
            )
        if change.breaks or change.message != _TOGETHER:
            yield change
