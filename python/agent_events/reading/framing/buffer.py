"""The input that has arrived and is not framed yet."""

import re
from codecs import BOM_UTF8
from collections.abc import Generator
from typing import TypeAlias, TypeVar

from ...runtime.limits import MAX_EVENT_BYTES
from .frames import HEAD_BYTES, Broken, Frame

T = TypeVar("T")

# Readers are generators, so that they read like blocking code: they yield None to wait for more input.
Reading: TypeAlias = Generator[Frame | Broken | None, None, T]

BATCH_BYTES = 256 * 1024  # the most that is copied or split at once

_BLANK = re.compile(rb"(?:\s++|\xef\xbb\xbf)++")
LINE_END = re.compile(rb"\n")


class Buffer:
    """Unread bytes, with LF for every line end. Readers consume from the front, which costs no copy."""

    def __init__(self) -> None:
        self.data = bytearray()
        self.ended = False
        self.line = 1
        self.indent = 0  # of the current line
        self.at_line_start = True  # nothing but indentation has been consumed of it
        self._after_cr = False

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

    def whole_lines(self, reach: int) -> list[bytes]:
        """The whole lines within `reach` bytes, or else the first alone. They are not consumed."""
        data = self.data
        end = data.rfind(b"\n", 0, reach)
        if end < 0:
            end = data.find(b"\n", 0, BATCH_BYTES)
        return bytes(data[:end]).split(b"\n") if end >= 0 else []

    def take_lines(self) -> list[bytes]:
        """The whole lines of the next batch, consumed."""
        data = self.data
        end = data.rfind(b"\n", 0, BATCH_BYTES) + 1
        lines = bytes(data[:end]).split(b"\n")
        del lines[-1], data[:end]
        self.line += len(lines)
        return lines

    def drop_lines(self, lines: list[bytes]) -> None:
        del self.data[: sum(map(len, lines)) + len(lines)]
        self.line += len(lines)
        self.indent = 0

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

    def peek(self, size: int, last: re.Pattern[bytes] = LINE_END, start: int = 0) -> Reading[bytes]:
        """The next `size` bytes, or fewer if a match of `last` ends them. They are not consumed."""
        while not ((found := last.search(self.data, start, size)) or len(self.data) >= size or self.ended):
            yield None
        return bytes(self.data[: found.end() if found else size])

    def take_until(self, end: re.Pattern[bytes] = LINE_END, spare: int = 0) -> Reading[tuple[bytes, bool]]:
        """The text before `end` (a match of one or two bytes), and whether it is whole.

        A text over the limit of an event, plus `spare`, is dropped as it comes, but for its head.
        """
        data, limit, searched, head = self.data, MAX_EVENT_BYTES + spare, 0, b""
        while True:
            found = end.search(data, searched)
            size = found.start() if found else len(data) if self.ended else max(len(data) - 1, 0)
            if size > limit and not head:
                head = bytes(data[: min(HEAD_BYTES, limit)])
            if head:
                self.drop(size)
            if found or self.ended:
                return (head, False) if head else (self.take(size), True)
            searched = 0 if head else size
            yield None
