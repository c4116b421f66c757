"""Where an object, array or string ends, be it valid JSON or not."""

import json
import re

import msgspec

from .buffer import LOOK_AROUND

_STRING = rb'(?:[^"\\\n\0]++|\\[^\n\0])*+'
_FLAT = rb'[^"{}\[\]\0]++|"%b"' % _STRING
# A brace that may start the next event is left for `Scan` to judge.
_OPENER = rb'(?:\[|\{(?:(?<![\s:]\{)|(?<=":\{)|(?<=": \{)|(?<=, \{)))'
_BALANCED = _FLAT
for _ in range(3):  # most values are passed over in one match
    _BALANCED = rb"%b|%b(?:%b)*+[}\]]" % (_FLAT, _OPENER, _BALANCED)

_IN_STRING = re.compile(_STRING)
_IN_BRACKETS = re.compile(rb"(?:%b)*+" % _BALANCED)
_HALVES_AND_NAN = re.compile(rb"(?<=\\u)[dD]|NaN|Infinity")  # at which msgspec would stop first
_QUOTE, _BACKSLASH, _BRACE = b'"\\{'

check_json = msgspec.json.Decoder(msgspec.Raw).decode


def is_json(text: bytes | bytearray) -> bool:
    """Whether `text` is one whole JSON value. NaN, half an emoji and depth are the parser's to judge."""
    try:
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
    """A resumable search for the end of the value that starts a buffer. Brackets count outside strings."""

    def __init__(self, opener: int) -> None:
        self.at = 1
        self.closed = False
        self._in_string = opener == _QUOTE
        self._depth = 0 if self._in_string else 1

    def run(self, data: bytearray, stop: int) -> bool:
        """Scan on, no further than `stop`. True once the value has closed, or plainly never will."""
        while True:
            skipped = (_IN_STRING if self._in_string else _IN_BRACKETS).match(data, self.at, stop)
            assert skipped
            self.at = at = skipped.end()
            if at == stop or (at == stop - 1 and data[at] == _BACKSLASH):
                return False
            if (byte := data[at]) == _QUOTE:
                self._in_string = not self._in_string
            elif self._in_string or not byte or (byte == _BRACE and _starts_an_event(data, at)):
                return True
            else:
                self._depth += 1 if byte in b"{[" else -1
            self.at += 1
            if not self._depth:
                self.closed = True
                return True


def _starts_an_event(data: bytearray, brace: int) -> bool:
    """Whether a brace starts a line, or SSE data, where JSON allows no value."""
    before = data[max(brace - LOOK_AROUND, 0) : brace]
    last = before.rstrip()
    if b"\n" in before[len(last) :]:
        return last[-1:] not in b":[,"
    return before.endswith((b"data:", b"data: "))
