"""Server-Sent Events: https://html.spec.whatwg.org/multipage/server-sent-events.html"""

import re
from codecs import BOM_UTF8

from ...runtime.limits import MAX_EVENT_BYTES
from .buffer import LONGEST_LINE, Buffer, Reading
from .frames import HEAD_BYTES, KEEP_ALIVES, Batch, Broken, Fault
from .scan import is_cut_short

_DONE = b"[DONE]"
_OTHER_FIELDS = (b"", b"event", b"id", b"retry")  # a comment's name is empty
_SWALLOWED_DATA = re.compile(rb"data:\s*\{")  # in a field that was cut off, and appended to


def read_sse(buffer: Buffer) -> Reading[bool]:
    """Read lines for as long as the standard knows them. Returns whether there were any."""
    blocks, start, data = _Blocks(), buffer.line, buffer.data
    while (yield from buffer.wait_for_line()):
        lines = buffer.whole_lines()
        buffer.drop_lines(lines, count := blocks.add(lines, buffer.line))
        yield from blocks.take()
        if count < len(lines):
            break
    # The standard drops a last block without its blank line, but people save files that way.
    end = data.find(b"\n", 0, LONGEST_LINE)
    is_last = buffer.ended and end < 0 and len(data) < LONGEST_LINE
    is_stub = is_last and blocks.has_begun and b"data: ".startswith(data or b"?")
    if is_last and data and not is_stub and blocks.add([bytes(data)], buffer.line):
        data.clear()
    blocks.end(is_last=is_last)
    yield from blocks.take()
    nul_end = 0 if buffer.line > start else data.rfind(0, 0, LONGEST_LINE if end < 0 else end) + 1
    if size := len(data) if is_stub else nul_end:
        yield (Fault.CUT_EVENT if is_stub else Fault.NUL).at(buffer.take(size), buffer.line)
    return bool(buffer.line > start or size or not data)


class _Blocks:
    def __init__(self) -> None:
        self.has_begun = False
        self._done: list[Batch | Broken] = []
        self._data: bytes | bytearray | None = None  # of the open block
        self._name: bytes | None = None
        self._next_name: bytes | None = None  # the open block's if it ends on a blank line, else the next's
        self._first = self._last = 0  # the lines of its data
        self._is_too_large = False

    def take(self) -> list[Batch | Broken]:
        done, self._done = self._done, []
        return done

    def add(self, lines: list[bytes], first: int) -> int:
        """Returns how many of the leading lines are SSE."""
        for number, line in enumerate(lines, first):
            if not line:
                self.end()
                continue
            field, colon, value = line.partition(b": ")
            if field != b"data":
                field, colon, value = line.strip().removeprefix(BOM_UTF8).lstrip().partition(b":")
                value = value.removeprefix(b" ")
            if 0 in line:
                return number - first
            if field == b"data":
                self._add_data(value, number)
            elif not (field or colon):
                self.end()
            elif field not in _OTHER_FIELDS or self._may_hide_an_event(line):
                return number - first
            elif field == b"event":
                self._next_name = value or None
            self.has_begun = True
        return len(lines)

    def _may_hide_an_event(self, line: bytes) -> bool:
        return bool(_SWALLOWED_DATA.search(line)) if self.has_begun else b"{" in line or b"}" in line

    def _add_data(self, value: bytes, number: int) -> None:
        data = self._data
        # Where this line cannot continue the last, a blank line is missing, and both are events.
        if data is not None and value.lstrip().startswith((b"{", _DONE)) and _is_finished(data):
            self._give()
            data = None
        if data is None:
            self._data, self._first, self._name, self._next_name = value, number, self._next_name, None
        elif not data or data.isspace():
            self._data, self._first = value, number
        elif not self._is_too_large:
            self._data = data if isinstance(data, bytearray) else bytearray(data)
            self._data += b"\n" * (number - self._last) + value  # so that the text tells how far it reaches
        self._last = number
        if self._data and len(self._data) > MAX_EVENT_BYTES:
            self._data, self._is_too_large = self._data[:HEAD_BYTES], True

    def end(self, *, is_last: bool = False) -> None:
        if self._data is not None:
            self._name = self._next_name or self._name
            self._give(is_last=is_last)
        self._next_name = None

    def _give(self, *, is_last: bool = False) -> None:
        text, name, done = bytes(self._data or b"").strip(), self._name, self._done
        if self._is_too_large:
            done.append(Fault.TOO_LARGE.at(text, self._first, last_line=self._last))
        elif not text or text == _DONE or (name in KEEP_ALIVES and b"{" not in text):
            pass
        elif is_last and is_cut_short(text):
            done.append(Fault.CUT_EVENT.at(text, self._first))
        elif done and type(batch := done[-1]) is Batch and batch.name == name:
            batch.texts.append(text)
            batch.lines.append(self._first)  # type: ignore[attr-defined]
        else:
            done.append(Batch([text], [self._first], None, name))
        self._data, self._is_too_large = None, False


def _is_finished(data: bytes | bytearray) -> bool:
    return data[-256:].rstrip()[-1:] not in b":[,"
