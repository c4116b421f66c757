"""The input that has arrived and is not framed yet."""

import re
from codecs import BOM_UTF8

from ...runtime.limits import MAX_EVENT_BYTES
from .frames import Reading

_BATCH_BYTES = 32 * 1024  # of lines that are split at once
_BLANK = re.compile(rb"(?:\s++|\xef\xbb\xbf)++")


class Buffer:
    """Unread bytes, with LF for every line end. Framers consume from the front, which costs no copy."""

    def __init__(self) -> None:
        self.data = bytearray()
        self.ended = False
        self.ended_in_line = False
        self.line = 1
        self._after_cr = False

    def append(self, piece: bytes) -> None:
        if self._after_cr and piece:
            piece, self._after_cr = piece.removeprefix(b"\n"), False
        if b"\r" in piece:
            self._after_cr = piece.endswith(b"\r")
            piece = piece.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        self.data += piece

    def end(self) -> None:
        self.ended, self.ended_in_line = True, self.data[-1:] not in b"\n"
        self.data += b"\n" * self.ended_in_line

    def drop(self, size: int, lines: int | None = None) -> None:
        self.line += self.data.count(b"\n", 0, size) if lines is None else lines
        del self.data[:size]

    def copy(self, size: int) -> bytes:
        return bytes(memoryview(self.data)[:size])

    def whole_lines(self, or_end: bytes = b"\n") -> Reading[list[bytes]]:
        """The next few lines, not consumed. None come if the first is too long, or pauses on `or_end`."""
        data, searched, longest = self.data, 0, MAX_EVENT_BYTES + len(b"data: \n")
        while (first := data.find(b"\n", searched, longest)) < 0:
            if self.ended or (searched := len(data)) >= longest or data.endswith(or_end):
                return []
            yield None
        last = data.rfind(b"\n", first + 1, _BATCH_BYTES)
        return self.copy(last).split(b"\n") if last > 0 else [self.copy(first)]

    def skip_blank(self) -> Reading[bytes]:
        """Consumes white space and BOMs. Returns the next byte, or nothing at the end of the input."""
        while True:
            if blank := _BLANK.match(self.data):
                self.drop(blank.end())
            if self.ended or not BOM_UTF8.startswith(self.data[:3]):
                return bytes(self.data[:1])
            yield None

    def peek(self, size: int, last: re.Pattern[bytes]) -> Reading[bytes]:
        """The next `size` bytes, or fewer if a match of `last` ends them. They are not consumed."""
        while not ((found := last.search(self.data, 1, size)) or len(self.data) >= size or self.ended):
            yield None
        return self.copy(found.end() if found else size)
