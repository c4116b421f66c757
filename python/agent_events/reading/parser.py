"""The one parser behind `read`, `aread` and the commands. It does no I/O."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ..runtime.errors import Code, InvalidEvent, Position
from ..runtime.models import Event
from .decoder import Decoder
from .framing import Broken, Frame, Framer


class Parser:
    """Takes chunks of text and native events. Gives events, and an `InvalidEvent` for a bad one."""

    def __init__(
        self, decoder: Decoder, file: str | None, skip_lines: Callable[[list[bytes]], int] | None = None
    ) -> None:
        self._decoder = decoder
        self._file = file
        self._framer = Framer(skip_lines)
        self._frame: Frame | Broken | None = None
        self._objects = 0
        self._damage: InvalidEvent | None = None

    @property
    def position(self) -> Position:
        """Of the last event given."""
        if self._frame:
            return Position(self._file, self._frame.line, self._frame.index)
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

    def _from_frames(self, frames: Iterator[Frame | Broken]) -> Iterator[Event | InvalidEvent]:
        from_text = self._decoder.from_text
        outcome: Event | InvalidEvent
        for frame in frames:
            self._frame = frame
            if isinstance(frame, Broken):
                outcome = self._placed(InvalidEvent([frame.problem], frame.raw))
            else:
                try:
                    outcome = from_text(frame.text)
                except InvalidEvent as error:
                    outcome = self._placed(error)
            yield outcome

    def _placed(self, error: InvalidEvent) -> InvalidEvent:
        error.position = self.position
        # Its frames would keep the decoded event alive, in a cycle.
        error.__context__ = None
        return error.with_traceback(None)
