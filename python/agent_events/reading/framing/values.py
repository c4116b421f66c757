"""JSON values, alone or as the elements of an array, and the one rule for starting again after damage.

Reading starts again on the next line, or after NUL bytes. Among indented objects, that line must also open
a value no further in than the last object, so that an object within an event never passes for an event.
"""

import re
from functools import cache

from ...runtime.limits import MAX_EVENT_BYTES
from .buffer import LOOK_AROUND, Buffer, Reading
from .frames import HEAD_BYTES, Batch, Fault
from .scan import Scan, is_cut_short, is_json

_INDENTED = re.compile(rb"\{[ \t]*\n\s*+[^{]")
_SCALAR_END = re.compile(rb"[,\]{\n\0]")
_NOT_NUL = re.compile(rb"[^\0]")
_PREFIXED = re.compile(rb'[^{"\n]++\{\s*"')
_CONTROL = re.compile(rb"[\x01-\x06\x0e-\x1a]")  # but none that a terminal's log may hold
_AFTER_BINARY = re.compile(rb'\n(?=[ \t]{0,99}(?:data: ?)?\{\s{0,99}")')
_FIELD = re.compile(rb"[\w-]+(?::|\Z)")


@cache
def _restart(margin: int | None) -> re.Pattern[bytes]:
    opening = b"" if margin is None else rb"(?=(?:\xef\xbb\xbf)?[ \t]{0,%d}(?:[{\[\]]|data:))" % margin
    return re.compile(rb"[\n\0]" + opening)


class Values:
    def __init__(self, buffer: Buffer) -> None:
        self._buffer = buffer
        self.margin: int | None = None  # where the last object began, if it was indented over lines
        self._scanned_to = 0  # a line number: going over the same lines again would be quadratic

    def value(self, offset: int | None = None) -> Reading[bool]:
        """Read an object, array or string. Returns whether it was whole."""
        buffer, data, line = self._buffer, self._buffer.data, self._buffer.line
        scan, has_stopped = Scan(data[0]), line < self._scanned_to
        while not (has_stopped := has_stopped or scan.run(data, min(len(data), MAX_EVENT_BYTES))):
            if buffer.ended or len(data) > MAX_EVENT_BYTES:
                break
            yield None
        self.margin = min(buffer.indent, LOOK_AROUND // 2) if _INDENTED.match(data) else None
        if scan.closed and self._is_one_value(scan.at):
            yield Batch([buffer.take(scan.at)], (line,), offset)
            return True

        if has_stopped or len(data) <= MAX_EVENT_BYTES or _restart(self.margin).search(data, 0, scan.at):
            self._scanned_to = max(self._scanned_to, line + data.count(b"\n", 0, scan.at))
            yield from self.skip(offset, is_value=True)
        else:
            head = data[:HEAD_BYTES]
            yield from self._discard(scan)
            yield (Fault.TOO_LARGE if scan.closed else Fault.UNCLOSED).at(head, line, offset, buffer.line)
        return False

    def _is_one_value(self, end: int) -> bool:
        """Brackets that balance over several lines may be those of a damaged event and of a later one."""
        data = self._buffer.data
        if (newline := data.rfind(b"\n", 0, end)) < 0:
            return True
        if self.margin is not None and end - newline - 2 <= self.margin and data[end - 1] == ord("}"):
            return True
        return is_json(data[:end])

    def _discard(self, scan: Scan) -> Reading[None]:
        buffer, data, restart = self._buffer, self._buffer.data, _restart(self.margin)
        while True:
            start, found = max(scan.at - LOOK_AROUND, 0), scan.run(data, len(data)) or buffer.ended
            if (found and not scan.closed) or restart.search(data, start, scan.at):
                buffer.drop(start)
                yield from buffer.take_until(restart)
                return
            size = scan.at if found else max(scan.at - LOOK_AROUND, 0)
            buffer.drop(size)
            if found:
                return
            scan.at -= size
            yield None

    def skip(
        self, offset: int | None = None, *, is_value: bool = False, in_sse: bool = False
    ) -> Reading[None]:
        """Give all up to the place to start again, with the cause if its text would not show it."""
        buffer, line = self._buffer, self._buffer.line
        if not buffer.data[0]:
            text, _ = yield from buffer.take_until(_NOT_NUL)
            yield Fault.NUL.at(text[:HEAD_BYTES], line)
            return
        text, is_whole = yield from buffer.take_until(_restart(self.margin))
        text = text.rstrip().removesuffix(b"," * (offset is not None))
        if not is_whole:
            yield Fault.TOO_LARGE.at(text, line, offset, buffer.line)
        elif 0 in text:
            yield Fault.NUL.at(text, line, offset)
        elif is_value:
            is_cut = is_cut_short(text) and not (yield from buffer.skip_blank())
            yield Fault.CUT_EVENT.at(text, line, offset) if is_cut else Batch([text], (line,), offset)
        elif _PREFIXED.match(text) and not (text.startswith((b"#", b"//")) or is_json(text)):
            yield Fault.PREFIX.at(text, line, offset)
        elif _CONTROL.search(text) and b'"' not in text[:2]:
            yield from self.skip_binary(Fault.BINARY, text, line)
        elif in_sse and _FIELD.match(text):
            yield Fault.FIELD.at(text, line)
        else:
            yield Batch([text], (line,), offset)

    def skip_binary(self, fault: Fault, head: bytes, line: int) -> Reading[None]:
        """Binary data has no lines to speak of, so it is one fault up to what looks like an event."""
        yield from self._buffer.take_until(_AFTER_BINARY)
        yield fault.at(head[:HEAD_BYTES], line, last_line=self._buffer.line)

    def array(self) -> Reading[None]:
        """Read an array, element by element."""
        buffer = self._buffer
        offset, indent, last_line = 0, buffer.indent, buffer.line
        comma_line = None  # of a comma that no element has followed yet
        is_whole = True  # the last element was; if not, its fault covers a missing comma or bracket
        buffer.drop(1)
        while (byte := (yield from buffer.skip_blank())) != b"]":
            if not byte or (byte == b"[" and buffer.at_line_start and buffer.indent <= indent):
                if is_whole or comma_line:
                    yield Fault.CUT_ARRAY.at(b"", last_line, offset)
                return
            if byte == b",":
                if comma_line or not offset:
                    yield Fault.EXTRA_COMMA.at(byte, buffer.line, offset)
                comma_line = buffer.line
                buffer.drop(1)
            elif byte in b"\0/#":  # no element
                yield from self.skip()
                is_whole = is_whole and byte != b"\0"
            else:
                is_due = bool(comma_line) or not offset
                if byte == b"{" and is_whole and not is_due:
                    yield Fault.MISSING_COMMA.at(b"", buffer.line, offset)
                if byte == b"{" or (is_due and self.margin is None):
                    is_whole = yield from self.value(offset) if byte in b'{["' else self._scalar(offset)
                else:
                    is_whole = False
                    yield from self.skip(offset)
                offset, comma_line = offset + 1, None
            last_line = buffer.line
        if comma_line and offset:
            yield Fault.TRAILING_COMMA.at(b",", comma_line)
        buffer.drop(1)

    def _scalar(self, offset: int) -> Reading[bool]:
        buffer, line = self._buffer, self._buffer.line
        text, is_whole = yield from buffer.take_until(_SCALAR_END)
        fault = Fault.TOO_LARGE if not is_whole else None if buffer.data else Fault.CUT_EVENT
        yield fault.at(text, line, offset) if fault else Batch([text.rstrip()], (line,), offset)
        return False
