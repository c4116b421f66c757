"""The one parser behind `read`, `aread`, `validate` and the commands. It does no I/O."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import takewhile
from typing import TYPE_CHECKING, Any, TypeAlias

from ..runtime import jsontext
from ..runtime.errors import Code, InvalidEvent, Position, Problem, UnknownEventType
from ..runtime.family import Family
from .decoder import Decoder
from .framing import Batch, Broken, Framer
from .framing.frames import Fault
from .framing.sse import KEEP_ALIVES
from .outcomes import Checked, Valid

if TYPE_CHECKING:
    from ..runtime.events import Event

Outcome: TypeAlias = "Valid | Checked | Event | InvalidEvent"


class Parser:
    """Takes chunks of text and native events, and gives their outcomes. A typed event is its own."""

    def __init__(self, decoder: Decoder, file: str | None, *, midway: bool = False) -> None:
        self.decoder = decoder
        self.framer = Framer(midway=midway)
        self._file = file
        self._line: int | None = None
        self._offset: int | None = None
        self._objects = 0
        self._damage: InvalidEvent | None = None

    @property
    def position(self) -> Position:
        """Of the last outcome given."""
        return tuple.__new__(Position, (self._file, self._line, self._offset))

    def feed(self, item: object) -> Iterator[Outcome]:
        if isinstance(item, bytes):
            return self._from_frames(self.framer.feed(item))
        if isinstance(item, str):
            return self.feed(item.encode(errors="surrogatepass"))
        if isinstance(item, bytearray | memoryview):
            return self.feed(bytes(item))
        if isinstance(item, InvalidEvent):  # the source itself is damaged
            self._damage = item
            return iter(())
        self._line, self._offset = None, self._objects
        self._objects += 1
        try:
            return iter([self._from_object(item)])
        except InvalidEvent as error:
            return iter([self._placed(error, item)])

    def close(self) -> Iterator[Outcome]:
        damage, line = self._damage, self.framer.buffer.line
        for outcome in self._from_frames(self.framer.close()):
            # The damage explains an event that stops short, so one problem is enough.
            if not (
                damage and isinstance(outcome, InvalidEvent) and outcome.problems[0].code is Code.CUT_OFF
            ):
                yield outcome
        if damage:
            damage.position = Position(self._file, line)
            yield damage

    def _from_object(self, source: object) -> Checked | Event:
        decoder, type = self.decoder, self.decoder.options.type
        if isinstance(source, dict):
            try:
                value = jsontext.load(source)
            except InvalidEvent:
                pass  # it may hold live objects that a family's hook knows
            else:
                return decoder.from_value(value, source, type)
        from ..runtime.events import Event, UnknownEvent, family_of

        if isinstance(source, Event):
            family, named = family_of(source), decoder.options.family
            if family and (not named or family == named):
                if not isinstance(source, UnknownEvent):
                    decoder.note(family, source.type)
                return source
            checked = decoder.bare(jsontext.load(source.to_dict()), source, source.type)
            return checked._replace(envelope=source.envelope)
        families = filter(None, (decoder.previous, *decoder.families.values()))
        plain = next((form for family in families if (form := family.plain(source)) is not source), source)
        return decoder.from_value(jsontext.load(plain), source, type)

    def _from_frames(self, frames: Iterator[Batch | Broken]) -> Iterator[Outcome]:
        options, from_text = self.decoder.options, self.decoder.from_text
        for frame in frames:
            self._offset = frame.offset
            if isinstance(frame, Broken):
                self._line = frame.line
                yield self._placed(InvalidEvent([_with_span(*frame)]), frame.raw)
                continue
            texts, lines, _, name = frame
            is_bulk = len(texts) > 1 and not (options.singly or options.strict)
            for at in self._in_bulk(frame) if is_bulk else range(len(texts)):
                if not isinstance(at, int):
                    yield at
                    continue
                self._line = lines[at]
                outcome: Checked | InvalidEvent
                try:
                    outcome = from_text(texts[at], name)
                except InvalidEvent as error:
                    outcome = self._refused(error, texts[at], lines[at])
                if not (name and name in KEEP_ALIVES and self._is_keep_alive(outcome, name)):
                    yield outcome

    def _in_bulk(self, batch: Batch) -> Iterator[Valid | int]:
        """Each run of texts that are valid as they stand, and the place of every other text."""
        texts, rest, at = batch.texts, iter(batch.texts), 0
        family = self.decoder.unrivalled
        if family and not _may_hold_wrappers(family, texts):
            type = self.decoder.type_in(batch.name)
            if not type and family.are_valid(texts):
                self._line = batch.lines[0]
                yield Valid(family, texts)
                return
            is_valid = partial(family.is_valid, type=type) if type else family.is_valid
            while at < len(texts):
                if run := list(takewhile(is_valid, rest)):
                    self._line, at = batch.lines[at], at + len(run)
                    yield Valid(family, run)
                if at < len(texts):
                    yield at
                    at += 1
                    # A second miss in a row suggests a native layout, which would be judged twice.
                    if (not run and at > 8) or self.decoder.unrivalled is not family:
                        break
        yield from range(at, len(texts))

    def _is_keep_alive(self, outcome: Checked | InvalidEvent, name: bytes | None) -> bool:
        """Whether a block with a keep-alive's name holds no event."""
        if self.decoder.type_in(name) and not self.decoder.options.type:
            return isinstance(outcome, UnknownEventType) or (
                isinstance(outcome, Checked) and not outcome.kind
            )
        if isinstance(outcome, Checked) or outcome.type:
            return False
        return outcome.problems[0].code is Code.MISSING

    def _refused(self, error: InvalidEvent, text: bytes, line: int) -> InvalidEvent:
        if not (problem := error.problems[0]).pointer and not error.type:
            error.problems = (_with_span(problem, text, line, self._offset, line + text.count(b"\n")),)
        return self._placed(error, text.strip())

    def _placed(self, error: InvalidEvent, raw: object) -> InvalidEvent:
        error.position, error.raw = self.position, raw
        # Its frames would keep the decoded event alive, in a cycle.
        error.__context__ = None
        return error.with_traceback(None)


def _may_hold_wrappers(family: Family[Any], texts: list[bytes]) -> bool:
    """Whether a text might be valid as it stands, and yet be a wrapper around the event."""
    keys = family.wrapper_keys + ("specversion",) * (family.tag != "type")
    joined = b"".join(texts) if keys else b""
    return any(key.encode() in joined for key in keys)


def _with_span(problem: Problem, raw: bytes, line: int, offset: int | None, last_line: int) -> Problem:
    """Damage that is more than one line of a log may hide other events, so it says how far it reaches."""
    if last_line > line:
        span = f"it reaches to line {last_line}"
    elif problem[1:] == Fault.UNCLOSED.value:
        span = f"it reaches to the end of line {line}"
    elif offset is not None and b"{" in raw[1:] and problem.code is not Code.TOO_LARGE:
        span = f"it reaches over {len(raw):,} bytes of line {line}"
    else:
        return problem
    return problem._replace(message=f"{problem.message}; {span}")
