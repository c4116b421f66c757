"""JSON values in any layout, alone or as the elements of an array."""

import re

from ...runtime.limits import MAX_EVENT_BYTES
from .buffer import Buffer
from .damage import skip_damage, syntax_error
from .frames import HEAD_BYTES, Batch, Fault, Reading

_STRING = rb'(?>[^"]*+(?<!\\)|(?:[^"\\]++|\\.)*+)'  # the first form is much the quicker
_BALANCED = _FLAT = rb'[^"{}\[\]]++|"%b"' % _STRING
for _ in range(6):  # most values are passed over in one match
    _BALANCED = rb"%b|[{\[](?:%b)*+[}\]]" % (_FLAT, _BALANCED)
_IN_STRING = re.compile(_STRING, re.DOTALL)
_IN_BRACKETS = re.compile(rb"(?:%b)*+" % _BALANCED, re.DOTALL)
_WHOLE_STRING = re.compile(rb'"%b"' % _STRING, re.DOTALL)
_QUOTE_OUT_OF_PLACE = re.compile(rb'[^\s,:{\[]"|"[^\s,:}\]/]|\\')
_FIRST_KEY = re.compile(rb"\{(?:[ \t]*\n)++([ \t]*+)[^{]")
_AFTER_SCALAR = re.compile(rb'[\s,\]{"\0]')
# By what came last in an array, and what comes next, if anything does. `}` stands for a whole element.
_MISPLACED = {
    b"}{": Fault.MISSING_COMMA,
    b",]": Fault.TRAILING_COMMA,
    **dict.fromkeys([b"[,", b",,"], Fault.EXTRA_COMMA),
    **dict.fromkeys([b"[", b",", b"}", b"}["], Fault.CUT_ARRAY),
}


class Values:
    def __init__(self, buffer: Buffer) -> None:
        self._buffer = buffer
        self.margin: int | None = None  # if the last object was indented, a column short of its keys
        self.failures = 0  # in a row

    def read(self, offset: int | None = None) -> Reading[bool]:
        """Reads the value that starts the buffer. Returns whether it was whole."""
        buffer, data, line = self._buffer, self._buffer.data, self._buffer.line
        size, is_huge = yield from self._scan()
        if data.startswith(b"{"):
            first_key = _FIRST_KEY.match(data, 0, HEAD_BYTES)
            self.margin = max(len(first_key[1]) - 1, 0) if first_key else None
        is_one_line = data.find(b"\n", 0, size) < 0 and data.find(0, 0, size) < 0
        # Brackets that balance over several lines may be those of a damaged event and of a later one.
        is_whole = size and (is_one_line or not (is_huge or self._error_before(size)))
        is_whole = is_whole and (is_huge or not _has_lost_a_quote(data[:size]))
        self.failures = 0 if is_whole else self.failures + 1
        if not is_whole:
            yield from skip_damage(buffer, self.margin, offset, Fault.UNCLOSED if is_huge else None)
            return False
        text = buffer.copy(HEAD_BYTES if is_huge else size)
        buffer.drop(size, 0 if is_one_line else None)
        yield Fault.TOO_LARGE.at(text, line, offset) if is_huge else Batch([text], [line], offset)
        return True

    def _scan(self) -> Reading[tuple[int, bool]]:
        """Counts brackets outside strings. Returns where they close, or 0, and whether it is too large."""
        buffer, data = self._buffer, self._buffer.data
        at, depth, in_string, is_huge = 1, int(data[0] in b"{["), data.startswith(b'"'), False
        if not (depth or in_string):
            return len((yield from buffer.peek(64, _AFTER_SCALAR))) - 1, False
        due = 0  # the size at which to look for lines that can be no JSON, on which a stream must not stall
        while True:
            stop = min(len(data), 4 * at + 512, MAX_EVENT_BYTES)
            while skipped := (_IN_STRING if in_string else _IN_BRACKETS).match(data, at, stop):
                if (at := skipped.end()) == stop or (byte := data[at]) == ord("\\"):  # half of an escape
                    break
                in_string ^= byte == ord('"')
                at, depth = at + 1, depth + (byte in b"{[") - (byte in b"}]")
                if not (depth or in_string):
                    return at, is_huge
            if stop > due or stop == MAX_EVENT_BYTES:
                due = stop if stop < 4096 else 4 * stop
                end = max(data.rfind(b"\n", 0, at), data.rfind(b"\0", 0, at)) + 1
                if end and (stop == MAX_EVENT_BYTES or "truncated" not in self._error_before(end)):
                    return 0, is_huge
            if stop == MAX_EVENT_BYTES:
                del data[HEAD_BYTES:at]
                at, is_huge = HEAD_BYTES, True
            elif stop == len(data):
                if buffer.ended:
                    return 0, is_huge
                yield None

    def _error_before(self, end: int) -> str:
        # Each of many open lines would be scanned to the last, so only every power of two looks far.
        is_wary = end > HEAD_BYTES and self.failures.bit_count() > 1
        return "unclosed" if is_wary else syntax_error(self._buffer.data[:end])

    def read_array(self) -> Reading[None]:
        buffer, offset, line = self._buffer, 0, self._buffer.line
        last = byte = b"["  # or `?` after damage, which may hide any comma or bracket
        buffer.drop(1)
        while byte not in (b"]", b""):
            byte = yield from buffer.skip_blank()
            if fault := _MISPLACED.get(last + byte):
                yield fault.at(b"", buffer.line if byte in (b",", b"{") else line, offset)
            if byte in (b",", b"]", b""):
                buffer.drop(len(byte), 0)
                last = byte
            elif byte == b"[" and last in b"}?":  # another array, appended after a cut
                return
            elif byte in b"\0/#" or (byte != b"{" and last in b"}?"):  # no element
                yield from skip_damage(buffer, self.margin, offset)
                last = last if byte in b"/#" else b"?"
            else:
                last = b"}" if (yield from self.read(offset)) and last != b"?" else b"?"
                offset += 1
            line = buffer.line


def _has_lost_a_quote(text: bytearray) -> bool:
    """Its brackets then balance by chance, and what follows may be the inside of the same event."""
    return bool(syntax_error(text) and _QUOTE_OUT_OF_PLACE.search(_WHOLE_STRING.sub(b'"', text)))
