"""Tells whose each event of a stream is, and in which layout, and gives the verdict. It builds no model."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

from ..runtime import jsontext
from ..runtime.bundle import Kind
from ..runtime.errors import Code, InvalidEvent, Problem
from ..runtime.family import Family
from . import choosing, envelopes
from .choosing import Reading, choose, native_readings
from .outcomes import Checked


class Options(NamedTuple):
    family: Family[Any] | None = None  # if named, the only one in play
    type: str | None = None  # of every event
    allow_unknown: bool = True
    canonical: bool = False  # refuses native layouts
    strict: bool = False  # refuses unknown keys
    singly: bool = False  # gives every event's value, and no batch of texts


class Memory(NamedTuple):
    """All that a stream's earlier events mean for a later one. Families go by name."""

    shown: frozenset[str] = frozenset()  # through a type that no other family has
    previous: str | None = None


class Decoder:
    """The verdicts of one stream."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.families, self._owners, self._rivals = (
            choosing.in_play([options.family]) if options.family else choosing.BUILT_IN
        )
        self._shown: dict[str, Family[Any]] = {}  # in the order of `families`
        self.previous = options.family
        # The previous event's family, if whatever it accepts next can only be its own.
        self.unrivalled = options.family
        self._unknown_keys = None
        if options.strict:
            from ..contract.unknown_keys import unknown_keys

            self._unknown_keys = unknown_keys

    @property
    def _previous_name(self) -> str | None:
        return self.previous.name if self.previous else None

    @property
    def memory(self) -> Memory:
        return Memory(frozenset(self._shown), self._previous_name)

    @memory.setter
    def memory(self, memory: Memory) -> None:
        self._follow(memory.shown, self.families.get(memory.previous or ""))

    def note(self, family: Family[Any], type: object) -> None:
        """Remembers an event, valid or not."""
        if family.name not in self._shown and isinstance(type, str) and self._owners.get(type) == [family]:
            self._follow({*self._shown, family.name}, family)
        elif family is not self.previous:
            self._follow(self._shown, family)

    def _follow(self, shown: Collection[str], family: Family[Any] | None) -> None:
        self._shown = {name: each for name, each in self.families.items() if name in shown}
        self.previous = family
        if not self.options.family:
            is_alone = family and self._shown.keys() & self._rivals.get(family.name, ()) == {family.name}
            self.unrivalled = family if is_alone else None

    def from_text(self, text: bytes, name: bytes | None = None) -> Checked:
        """`name` is what an SSE `event:` line says."""
        type = self.options.type if name is None else self.type_in(name)
        try:
            value = jsontext.load(text)
        except InvalidEvent as error:
            if error.problems[0].code is Code.TOO_DEEP:
                with suppress(ValueError, RecursionError):  # the levels of a wrapper do not count
                    checked = self.from_value(json.loads(text), text, type)
                    jsontext.load(checked.envelope and checked.envelope.attributes)
                    return checked._replace(value=jsontext.load(checked.value))
            raise
        # Most events are valid, canonical, and of the same family as the last.
        if (
            (family := self.unrivalled)
            and isinstance(value, dict)
            and (type or family.bundle.tag in value)
            and (kind := family.bundle.kind_of(value, type))
            and "specversion" not in value
            and (not family.wrapper_keys or value.keys().isdisjoint(family.wrapper_keys))
        ):
            return self._passed(family, kind, value, text, False)
        return self.from_value(value, text, type)

    def type_in(self, name: bytes | None) -> str | None:
        family = self.options.family
        if self.options.type or name is None or family is None or family.tag:
            return self.options.type
        type = name.decode(errors="replace")
        return type if type != "message" or type in family.types else None  # the standard's word for no name

    def from_value(self, value: Any, raw: object, type: str | None) -> Checked:
        """The verdict on a value that obeys the text rules. Raises `InvalidEvent`."""
        if isinstance(value, dict) and "specversion" in value and (label := self._label_of(value)):
            envelope = envelopes.envelope_of(value)
            try:
                return self._enveloped(*label, envelopes.data_of(value), raw)._replace(envelope=envelope)
            except InvalidEvent as error:
                error.envelope, error.raw = envelope, raw
                raise
        return self.bare(value, raw, type)

    def bare(self, value: Any, raw: object, type: str | None) -> Checked:
        """As `from_value`, for an event that is in no envelope."""
        if family := self.options.family:
            return self._as(family, value, raw, type)
        name = type or (value.get("type") if isinstance(value, dict) else None)
        if not (isinstance(name, str) and (owners := self._owners.get(name))):
            return self._unfamiliar(value, raw, type)
        if len(owners) == 1:
            return self._as(owners[0], value, raw, type)
        candidates = [family for family in owners if family.name in self._shown] or owners
        return self._verdict(
            choose(candidates, value, raw, type, self.previous, self.options.canonical), raw, type
        )

    def _as(
        self, family: Family[Any], value: Any, raw: object, type: str | None, alone: bool = False
    ) -> Checked:
        # Hooks are not asked about a valid value, so that a canonical log needs none of them.
        kind = family.bundle.kind_of(value, type)
        if kind and (not family.wrapper_keys or value.keys().isdisjoint(family.wrapper_keys)):
            self.note(family, kind.type)
            return self._passed(family, kind, value, raw, False)
        # A word that is one family's type may also stand in another's native layout.
        others = () if alone else self.families.values()
        readings = self._native([family], value, raw) or self._native(others, value, raw)
        if family.common_types and not (readings or alone) and self._shown and family.name not in self._shown:
            return self._unknown(value, raw, type)  # a word of the agent whose log this is
        return self._verdict(readings[0] if readings else Reading(family, value, False), raw, type)

    def _native(self, families: Iterable[Family[Any]], value: Any, raw: object) -> list[Reading]:
        readings = [] if self.options.canonical else native_readings(families, value, raw)
        # A type that only another family has must not pass as an unknown one of this.
        for each in readings[:]:
            if (owners := self._owners.get(str(each.value.get("type")))) and each.family not in owners:
                readings.remove(each)
        return readings

    def _unfamiliar(self, value: Any, raw: object, type: str | None) -> Checked:
        shown, families = self._shown.values(), self.families.values()
        readings = self._native(shown, value, raw) or self._native(families, value, raw)
        if len(readings) > 1:
            readings = [choose([each.family for each in readings], value, raw, type, self.previous, False)]
        return self._verdict(readings[0], raw, type) if readings else self._unknown(value, raw, type)

    def _unknown(self, value: Any, raw: object, type: str | None) -> Checked:
        name = type or value.get("type") if isinstance(value, dict) else None
        if self.options.allow_unknown and isinstance(name, str):
            return Checked(self.previous, name, None, value)
        from ..runtime.explain import explain_type

        raise explain_type(
            value, raw, [each for each in self._owners if each != name], self._previous_name, "type", type
        )

    def _verdict(self, reading: Reading, raw: object, type: str | None) -> Checked:
        family, value, is_converted = reading
        name = type or value.get(family.tag) if isinstance(value, dict) else None
        self.note(family, name)
        if is_converted:
            jsontext.check_depth(value, raw)
        if self.options.allow_unknown and isinstance(name, str) and not family.bundle.kinds_of(name):
            return Checked(family, name, None, value, None, is_converted)
        return self._passed(family, family.check(value, raw, type), value, raw, is_converted)

    def _passed(
        self, family: Family[Any], kind: Kind, value: Any, raw: object, is_converted: bool
    ) -> Checked:
        if self._unknown_keys and (first := next(keys := self._unknown_keys(family, value, kind), None)):
            raise InvalidEvent(chain([first], keys), raw, kind.type, family.name)
        return tuple.__new__(Checked, (family, kind.type, kind, value, None, is_converted))

    def _label_of(self, value: dict[str, Any]) -> tuple[Family[Any] | None, str] | None:
        """The family and the type that an envelope names. A family's own events may be CloudEvents too."""
        label = value.get("type")
        if not isinstance(label, str) or label in self._owners:
            return None
        name, dot, type = label.partition(".")
        is_ours = name in self.families or name == envelopes.NO_FAMILY
        return (self.families.get(name), type) if dot and is_ours else None

    def _enveloped(self, family: Family[Any] | None, type: str, data: Any, raw: object) -> Checked:
        if family is None:
            checked = self.bare(data, raw, None)
            return checked if checked.kind else checked._replace(family=None)
        checked = self._as(family, data, raw, None if family.tag else type, alone=True)
        if family.tag and checked.type != type:
            problem = Problem("", Code.UNKNOWN_VALUE, "the envelope names another type than its data has")
            raise InvalidEvent([problem], raw, checked.type if checked.kind else None, family.name)
        return checked
