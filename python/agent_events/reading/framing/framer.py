"""Tells the layout from the content, and hands the input to the framer for it."""

import re
from collections.abc import Iterator
from itertools import chain

from .buffer import BATCH_BYTES, Buffer, Reading
from .frames import Batch, Broken, Fault
from .lines import read_lines
from .sse import read_sse
from .values import Values

_SIGNATURES = {
    rb"\xff\xfe|\xfe\xff|\0\0\xfe\xff|(?:[\t-~]\0){2}|(?:\0[\t-~]){2}": Fault.WIDE_TEXT,
    rb"(?:[\t-~]\0\0\0){2}|(?:\0\0\0[\t-~]){2}": Fault.WIDE_TEXT,
    rb"\x1f\x8b": Fault.GZIP,
    rb"\x89PNG|%PDF|PK\x03\x04|BZh[1-9]|\xfd7zX|\(\xb5/\xfd": Fault.BINARY,
}
_OBJECT_END = re.compile(rb"}")
# Tells an array from a log line such as "[INFO] started" or "[12:00:01] started".
_ARRAY = re.compile(rb'\[[ \t]*+(?:[{\[\]"/,\n\0]|(?:-?[0-9][0-9.eE]*|true|false|null|NaN)\s*,|\Z)')
_ARRAY_TOLD = re.compile(rb'[{\[\]",\n]')


class Framer:
    """Splits JSON Lines, JSON arrays, indented objects or Server-Sent Events into the texts of events.

    `feed` and `close` are lazy: exhaust each result before the next call. How the input is cut into chunks
    changes only how the texts are batched. With `midway`, the input takes up JSON Lines at a line's start.
    """

    def __init__(self, *, midway: bool = False) -> None:
        self._buffer = Buffer()
        self._values = Values(self._buffer)
        self._layout = "lines" if midway else None  # of the last event
        self._is_between = True  # events, with nothing held back
        self._next = self._read().__next__

    @property
    def line(self) -> int:
        """The line that it has reached."""
        return self._buffer.line

    @property
    def is_midway(self) -> bool:
        """Whether a framer that starts `midway` would read the rest as this one would."""
        return self._is_between and self._is_in_lines() and not self._buffer.data

    def pass_over(self, lines: int) -> None:
        """Counts lines that another framer has read."""
        self._buffer.line += lines

    def feed(self, chunk: bytes) -> Iterator[Batch | Broken]:
        if len(chunk) <= BATCH_BYTES:
            self._buffer.append(chunk)
            return iter(self._next, None)
        pieces = (chunk[start : start + BATCH_BYTES] for start in range(0, len(chunk), BATCH_BYTES))
        return chain.from_iterable(map(self.feed, pieces))

    def close(self) -> Iterator[Batch | Broken]:
        self._buffer.ended = True
        return iter(self._next, None)

    def _read(self) -> Reading[None]:
        buffer, values = self._buffer, self._values
        head = b"" if self._layout else (yield from buffer.peek(8, _OBJECT_END))
        if fault := next((fault for start, fault in _SIGNATURES.items() if re.match(start, head)), None):
            yield from values.skip_binary(fault, head, 1)
        while byte := (yield from buffer.skip_blank()):
            self._is_between = False
            if byte == b"{":
                yield from self._read_objects()
            elif byte == b"[" and (yield from self._is_array()):
                self._layout = "arrays"
                yield from values.array()
            elif byte == b",":
                yield Fault.LOOSE_COMMA.at(buffer.take(1), buffer.line)
            elif not (byte in b"deir:" and (yield from self._read_sse())):
                yield from values.skip(in_sse=self._layout == "sse")
            self._is_between = True

    def _is_in_lines(self) -> bool:
        return self._layout == "lines" and self._values.margin is None

    def _read_objects(self) -> Reading[None]:
        buffer = self._buffer
        if buffer.at_line_start and self._is_in_lines():
            # An event is due with its last byte, so a line that may be complete does not wait for its end.
            yield from buffer.wait_for_line(or_end=b"}")
        self._layout, self._values.margin = "lines", None
        if not (buffer.at_line_start and (yield from read_lines(buffer))):
            yield from self._values.value()

    def _read_sse(self) -> Reading[bool]:
        before, self._layout = self._layout, "sse"
        if not (is_sse := (yield from read_sse(self._buffer))):
            self._layout = before
        return is_sse

    def _is_array(self) -> Reading[bool]:
        """An array among lines or SSE blocks is one bad event, and no list of events."""
        if self._layout not in (None, "arrays"):
            return False
        return bool(_ARRAY.match((yield from self._buffer.peek(64, _ARRAY_TOLD, start=1))))
