"""JSON values, alone or as the elements of an array."""

import re

from ...runtime.limits import MAX_EVENT_BYTES
from .buffer import Buffer, Reading
from .frames import HEAD_BYTES, Fault, Frame
from .scan import LOOK_BEHIND, Scan, is_complete, is_cut_short

_SCALAR_END = re.compile(rb"[,\]{\n]")
_COMMENT_END = re.compile(rb"\*/|\n\{")  # one that is never closed must not hide the events after it
_REMARKS = {b"```": Fault.FENCE, b"~~~": Fault.FENCE, b"//": Fault.COMMENT, b"#": Fault.COMMENT}


class Values:
    def __init__(self, buffer: Buffer) -> None:
        self._buffer = buffer
        self._scanned_to = 0  # a line number: going back over the same lines again would be quadratic

    def value(self, index: int | None = None) -> Reading[bool]:
        """Read an object, array or string. Returns whether it was closed."""
        buffer, data, line = self._buffer, self._buffer.data, self._buffer.line
        scan = Scan(data[0], buffer.indent, suspect=line < self._scanned_to)
        while not (found := scan.run(data, min(len(data), MAX_EVENT_BYTES))):
            if buffer.ended or len(data) > MAX_EVENT_BYTES:
                break
            yield None

        if scan.fallback and not (scan.closed and is_complete(data[: scan.at])):
            self._scanned_to = line + data.count(b"\n", 0, scan.at if found else MAX_EVENT_BYTES)
            (scan.at, scan.indent), scan.closed, found = scan.fallback, False, True
        if found:
            yield Frame(buffer.take(scan.at).rstrip(), line, index)
        elif len(data) <= MAX_EVENT_BYTES:
            text = buffer.take(len(data)).rstrip()
            yield Fault.CUT_EVENT.at(text, line, index) if is_cut_short(text) else Frame(text, line, index)
        else:
            yield Fault.TOO_LARGE.at(data[: min(HEAD_BYTES, MAX_EVENT_BYTES)], line, index)
            yield from self._discard(scan)
        if not scan.closed:
            buffer.indent, buffer.at_line_start = scan.indent, True
        return scan.closed

    def _discard(self, scan: Scan) -> Reading[None]:
        buffer = self._buffer
        scan.suspect = True
        while not scan.run(buffer.data, len(buffer.data)):
            if buffer.ended:
                scan.at = len(buffer.data)
                break
            size = max(scan.at - LOOK_BEHIND, 0)
            buffer.drop(size)
            scan.at -= size
            yield None
        buffer.drop(scan.at)

    def array(self) -> Reading[None]:
        """Read an array, element by element."""
        buffer = self._buffer
        buffer.drop(1)
        index, margin, last_line = 0, 0, buffer.line
        comma_line = None  # of a comma that no element has followed yet
        closed = True  # the last element was; if not, its fault covers a missing comma or bracket
        while (byte := (yield from buffer.skip_blank())) != b"]":
            if not byte or (byte == b"[" and buffer.indent < margin):
                if closed or comma_line:
                    yield Fault.CUT_ARRAY.at(b"", last_line, index)
                return
            if byte == b",":
                if comma_line or not index:
                    yield Fault.EXTRA_COMMA.at(byte, buffer.line, index)
                comma_line = buffer.line
                buffer.drop(1)
            elif byte == b"}":
                yield Fault.EXTRA_BRACE.at(buffer.take(1), buffer.line)
            elif byte == b"{" or not (yield from self.remark()):
                if index and closed and not comma_line:
                    yield Fault.MISSING_COMMA.at(b"", buffer.line, index)
                margin = buffer.indent
                closed = yield from (self.value(index) if byte in b'{["' else self._scalar(index))
                index, comma_line = index + 1, None
            last_line = buffer.line
        if comma_line and index:
            yield Fault.TRAILING_COMMA.at(b",", comma_line)
        buffer.drop(1)

    def _scalar(self, index: int) -> Reading[bool]:
        buffer, line = self._buffer, self._buffer.line
        text, whole = yield from buffer.take_until(_SCALAR_END)
        if not whole:
            yield Fault.TOO_LARGE.at(text, line, index)
        else:
            yield Frame(text.rstrip(), line, index) if buffer.data else Fault.CUT_EVENT.at(text, line, index)
        return False

    def remark(self) -> Reading[bool]:
        """Read a comment or a code fence, if one is next."""
        buffer, line = self._buffer, self._buffer.line
        head = yield from buffer.peek(3, _SCALAR_END)
        if head.startswith(b"/*"):
            text, whole = yield from buffer.take_until(_COMMENT_END)
            end = buffer.take(2) if buffer.data.startswith(b"*/") else b""
            yield Fault.COMMENT.at(text + end if whole else text, line)
            return True
        for start, fault in _REMARKS.items():
            if head.startswith(start):
                text, _ = yield from buffer.take_until()
                yield fault.at(text.rstrip(), line)
                return True
        return False
