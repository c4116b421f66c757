"""Where an object, array or string ends, be it valid JSON or not.

Brackets are counted outside strings. An event that never closes ends where a line starts the next one.
"""

import json
import re
from itertools import accumulate

import msgspec

_NEAR = 256  # bytes: shorter stretches are walked from bracket to bracket, longer ones leapt over
LOOK_BEHIND = 64

# A backslash hides a quote or a backslash even outside a string, so that walking and leaping agree.
_ESCAPE = rb'\\[\\"]|\\(?=[^\\"])'
_STRING = rb'(?:[^"\\\n]++|%b)*+' % _ESCAPE
_PLAIN = rb'[^"\\\n{}\[\]]++|"%b"|%b' % (_STRING, _ESCAPE)
_IN_STRING = re.compile(_STRING)
_IN_FIRST_LINE = re.compile(rb"(?:%b)*+" % _PLAIN)
_IN_LATER_LINES = re.compile(rb'(?:%b|\n[ \t]*+(?=["0-9]))*+' % _PLAIN)
_BLANK = re.compile(rb"\s*+")

_QUOTE, _BACKSLASH, _NEWLINE, _BRACE, _END_OF_OBJECT, _END_OF_ARRAY = b'"\\\n{}]'
_STEPS = bytes.maketrans(b"{[}]", b"\x01\x01\xff\xff")  # +1 and -1, as signed bytes
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"{[}]'))
_NEVER_JSON = b"d`\xef"  # how an SSE data line, a code fence and a BOM start

_HALVES_AND_NAN = re.compile(rb"(?<=\\u)[dD]|NaN|Infinity")  # at which msgspec would stop first

check_json = msgspec.json.Decoder(msgspec.Raw).decode


def is_complete(text: bytes | bytearray) -> bool:
    """Whether `text` is one whole JSON value. NaN, half an emoji and depth are the parser's to judge."""
    try:
        try:
            check_json(text)
        except msgspec.DecodeError:
            json.loads(text.decode(errors="replace"), parse_int=str)
    except (ValueError, RecursionError) as error:
        return isinstance(error, RecursionError)
    return True


def is_cut_short(text: bytes) -> bool:
    """Whether `text` is the start of a JSON value, and not one with a mistake in it."""
    try:
        check_json(_HALVES_AND_NAN.sub(b"0", text))
    except (msgspec.DecodeError, RecursionError) as error:
        return "truncated" in str(error)
    return False


class Scan:
    """A resumable search for the end of the value that starts a buffer."""

    def __init__(self, opener: int, margin: int, suspect: bool) -> None:
        self.at = 1
        self.closed = False
        self.indent = 0  # of the last line that was looked at
        self.suspect = suspect  # if so, a line that may start the next event does
        self.fallback: tuple[int, int] | None = None  # offset and indent of the first line that may have
        self._opener = opener
        self._margin = margin
        self._in_string = opener == _QUOTE
        self._depth = 0 if self._in_string else 1
        self._plain = _IN_FIRST_LINE
        self._line_before: bytearray | None = None  # its last bytes, while the scan is between two lines
        self._body: int | None = None  # the second line's indent, if the first holds a bracket alone
        self._reach = 1 << 18

    def run(self, data: bytearray, stop: int) -> bool:
        """Scan on, no further than `stop`. True if the value ends at `self.at`."""
        while self.at < stop:
            if self._line_before is not None:
                if not self._skip_indent(data, stop):
                    break
                if self._next_event_starts(data, self._line_before):
                    return True
                self._line_before, self._in_string, self._plain = None, False, _IN_LATER_LINES
            if self.at >= _NEAR and self._leap(data, stop):
                continue
            near = min(stop, self.at + _NEAR)
            self.at = at = _skip(_IN_STRING if self._in_string else self._plain, data, self.at, near)
            if at == near or (byte := data[at]) == _BACKSLASH:
                if near == stop:
                    break
            elif byte == _NEWLINE:
                self._line_before = data[max(at - LOOK_BEHIND, 0) : at].rstrip()
            else:
                self.at += 1
                if byte == _QUOTE:
                    self._in_string = not self._in_string
                else:
                    self._depth += 1 if byte in b"{[" else -1
                if not self._depth:
                    self.closed = True
                    return True
        return False

    def _leap(self, data: bytearray, stop: int) -> bool:
        """Pass over a stretch of one line with no Python loop, unless the value ends in it."""
        end = min(stop, self.at + min(self._reach, 4 * self.at))
        newline = data.find(b"\n", self.at, end)
        end = (end if newline < 0 else newline) - 1  # a line's last byte tends to be the closing brace
        if end - self.at < _NEAR // 2:
            return False
        text = bytes(data[self.at : end])
        if _BACKSLASH in text:
            text = text.replace(b"\\\\", b"").replace(b'\\"', b"")
            end -= text.endswith(b"\\")
        marks = b'"' * self._in_string + text.translate(_STEPS, _NOT_STRUCTURE)
        parts = marks.replace(b'""', b"").split(b'"')
        steps = b"".join(parts[::2]).replace(b"\x01\xff", b"").replace(b"\x01\xff", b"")
        depths = list(accumulate(memoryview(steps).cast("b"), initial=self._depth))
        if min(depths) <= 0:
            self._reach = (end - self.at) // 2
        else:
            self.at, self._depth, self._in_string = end, depths[-1], len(parts) % 2 == 0
        return True

    def _skip_indent(self, data: bytearray, stop: int) -> bool:
        end = _skip(_BLANK, data, self.at, stop)
        newline = data.rfind(b"\n", self.at, end)
        self.indent = end - newline - 1 if newline >= 0 else self.indent + end - self.at
        self.at = end
        return end < stop

    def _next_event_starts(self, data: bytearray, before: bytearray) -> bool:
        """Judge a line by its first byte. Valid JSON is never split, however oddly it is laid out."""
        byte, indent, margin = data[self.at], self.indent, self._margin
        in_own_braces = self._depth == 1 and self._opener == _BRACE
        misplaced = byte == _BRACE and before[-1:] not in (b":" if in_own_braces else b":[,")
        if self._plain is _IN_FIRST_LINE:
            if bytes(before) in (b"{", b"[") and not self._in_string:
                self._body = indent
            elif self._in_string or misplaced:
                return True
        self.suspect |= self._in_string

        if indent > margin:
            stray = byte == _END_OF_ARRAY or (byte == _END_OF_OBJECT and indent == self._body)
            if stray and in_own_braces:
                # Too far in to close the event: it closes something whose opening bracket was lost.
                self.suspect = self.suspect or not is_complete(data[: self.at + 1])
                self._depth += self.suspect
            return False
        if misplaced or byte in _NEVER_JSON or (byte == _END_OF_ARRAY and in_own_braces):
            return True
        if self._body is not None and self._body <= margin:  # no indentation to go by
            may_start = byte == _BRACE and (self._in_string or not before.endswith((b"[", b"},")))
        else:
            may_start = byte == _BRACE or (byte in b"[]" and indent < margin)
        if may_start and not self.suspect:
            self.fallback = self.fallback or (self.at, indent)
        return may_start and self.suspect


def _skip(pattern: re.Pattern[bytes], data: bytearray, start: int, stop: int) -> int:
    found = pattern.match(data, start, stop)
    return found.end() if found else start
