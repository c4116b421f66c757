"""The input that has arrived and is not framed yet."""

import re
from codecs import BOM_UTF8
from collections.abc import Generator
from typing import TypeAlias, TypeVar

from ...runtime.limits import MAX_EVENT_BYTES
from .frames import HEAD_BYTES, Batch, Broken

T = TypeVar("T")

# Framers are generators, so that they read like blocking code: they yield None to wait for more input.
Reading: TypeAlias = Generator[Batch | Broken | None, None, T]

BATCH_BYTES = 256 * 1024  # the most that is copied or split at once
LOOK_AROUND = 256  # the most that a pattern needs to see on either side of a place

LONGEST_LINE = MAX_EVENT_BYTES + 32  # with room for what stands before the event
_BLANK = re.compile(rb"(?:\s++|\xef\xbb\xbf)++")


class Buffer:
    """Unread bytes, with LF for every line end. Framers consume from the front, which costs no copy."""

    def __init__(self) -> None:
        self.data = bytearray()
        self.ended = False
        self.line = 1
        self.indent = 0  # of the current line
        self.at_line_start = True  # nothing but indentation has been consumed of it
        self._after_cr = False
        self._reach = 0  # grows with the lines that are taken, so that few are split in vain
        self._end = 0  # of the lines that were last given

    def append(self, piece: bytes) -> None:
        if self._after_cr and piece:
            piece = piece.removeprefix(b"\n")
            self._after_cr = False
        if 0x0D in piece:
            self._after_cr = piece.endswith(b"\r")
            piece = piece.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        self.data += piece

    def drop(self, size: int) -> None:
        self.line += self.data.count(b"\n", 0, size)
        self.at_line_start = False
        del self.data[:size]

    def take(self, size: int) -> bytes:
        text = bytes(memoryview(self.data)[:size])
        self.drop(size)
        return text

    def whole_lines(self) -> list[bytes]:
        """The next few whole lines, or at least the first. They are not consumed."""
        data = self.data
        self._end = data.rfind(b"\n", 0, self._reach) + 1 or data.find(b"\n", 0, LONGEST_LINE) + 1
        return bytes(memoryview(data)[: self._end - 1]).split(b"\n") if self._end else []

    def drop_lines(self, lines: list[bytes], count: int) -> None:
        """Consumes the first `count` of what `whole_lines` gave."""
        size = self._end if count == len(lines) else sum(map(len, lines[:count])) + count
        del self.data[:size]
        self._reach = min(4 * size, BATCH_BYTES)
        if count:
            self.line += count
            self.indent, self.at_line_start = 0, True

    def wait_for_line(self, or_end: bytes = b"\n") -> Reading[bool]:
        """Whether a whole line comes. It gives up on one that is too long, or pauses on `or_end`."""
        data, searched = self.data, 0
        while data.find(b"\n", searched, LONGEST_LINE) < 0:
            searched = len(data)
            if self.ended or searched >= LONGEST_LINE or data.endswith(or_end):
                return False
            yield None
        return True

    def skip_blank(self) -> Reading[bytes]:
        """Consume white space and BOMs. Returns the next byte, or nothing at the end of the input."""
        while True:
            if blank := _BLANK.match(self.data):
                _, newline, indent = blank[0].replace(BOM_UTF8, b"").rpartition(b"\n")
                if at_line_start := self.at_line_start or bool(newline):
                    self.indent = len(indent) + (0 if newline else self.indent)
                self.drop(blank.end())
                self.at_line_start = at_line_start
            if self.ended or not BOM_UTF8.startswith(self.data[:3]):
                return bytes(self.data[:1])
            yield None

    def peek(self, size: int, last: re.Pattern[bytes], start: int = 0) -> Reading[bytes]:
        """The next `size` bytes, or fewer if a match of `last` ends them. They are not consumed."""
        while not ((found := last.search(self.data, start, size)) or len(self.data) >= size or self.ended):
            yield None
        return bytes(self.data[: found.end() if found else size])

    def take_until(self, end: re.Pattern[bytes], start: int = 0) -> Reading[tuple[bytes, bool]]:
        """The text before the first match of `end` from `start` on, and whether it is whole.

        A text over the limit of an event is dropped as it comes, but for its head.
        """
        data, head = self.data, b""
        while True:
            found = end.search(data, start)
            size = (
                found.start() if found else len(data) if self.ended else max(len(data) - LOOK_AROUND, start)
            )
            if size > MAX_EVENT_BYTES and not head:
                head = bytes(data[:HEAD_BYTES])
            if head:
                self.drop(size)
            if found or self.ended:
                return (head, False) if head else (self.take(size), True)
            start = 0 if head else size
            yield None
