"""The one parser behind `read`, `aread` and the commands. It does no I/O."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ..runtime.errors import Code, InvalidEvent, Position, Problem
from ..runtime.events import Event
from .decoder import Decoder
from .framing import Batch, Broken, Framer


class Parser:
    """Takes chunks of text and native events. Gives events, and an `InvalidEvent` for a bad one."""

    def __init__(
        self, decoder: Decoder, file: str | None, skip_lines: Callable[[list[bytes]], int] | None = None
    ) -> None:
        self._decoder = decoder
        self._file = file
        self._framer = Framer()
        self._frame: tuple[int, int | None] | None = None
        self._objects = 0
        self._damage: InvalidEvent | None = None

    @property
    def position(self) -> Position:
        """Of the last event given."""
        if self._frame:
            return Position(self._file, *self._frame)
        return Position(self._file, None, self._objects - 1 if self._objects else None)

    def feed(self, item: object) -> Iterator[Event | InvalidEvent]:
        if isinstance(item, bytes):
            return self._from_frames(self._framer.feed(item))
        if isinstance(item, str):
            return self.feed(item.encode(errors="surrogatepass"))
        if isinstance(item, bytearray | memoryview):
            return self.feed(bytes(item))
        if isinstance(item, InvalidEvent):  # the source itself is damaged
            self._damage = item
            return iter(())
        self._frame = None
        self._objects += 1
        try:
            return iter([self._decoder.from_object(item)])
        except InvalidEvent as error:
            return iter([self._placed(error)])

    def close(self) -> Iterator[Event | InvalidEvent]:
        damage = self._damage
        for outcome in self._from_frames(self._framer.close()):
            # The damage explains an event that stops short, so one problem is enough.
            if not (
                damage and isinstance(outcome, InvalidEvent) and outcome.problems[0].code is Code.CUT_OFF
            ):
                yield outcome
        if damage:
            damage.position = Position(self._file, self._framer.line)
            yield damage

    def _from_frames(self, frames: Iterator[Batch | Broken]) -> Iterator[Event | InvalidEvent]:
        for frame in frames:
            if isinstance(frame, Broken):
                self._frame = frame.line, frame.offset
                yield self._placed(InvalidEvent([_with_span(*frame)], frame.raw))
                continue
            for text, line in zip(frame.texts, frame.lines, strict=True):
                self._frame = line, frame.offset
                try:
                    yield self._decoder.from_text(text)
                except InvalidEvent as error:
                    if not (problem := error.problems[0]).pointer and not error.type:
                        last_line = line + text.count(b"\n")
                        error.problems = (_with_span(problem, text, line, frame.offset, last_line),)
                    yield self._placed(error)

    def _placed(self, error: InvalidEvent) -> InvalidEvent:
        error.position = self.position
        # Its frames would keep the decoded event alive, in a cycle.
        error.__context__ = None
        return error.with_traceback(None)


def _with_span(problem: Problem, raw: bytes, line: int, offset: int | None, last_line: int) -> Problem:
    """Damage that is more than one line of a log may hide other events, so it says how far it reaches."""
    if last_line > line:
        span = f"it reaches to line {last_line}"
    elif offset is not None and b"{" in raw[1:] and problem.code is not Code.TOO_LARGE:
        span = f"it reaches over {len(raw):,} bytes of line {line}"
    else:
        return problem
    return problem._replace(message=f"{problem.message}; {span}")
