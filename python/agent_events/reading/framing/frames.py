"""What a framer gives: an event's text, or a fault that lies outside any one event's text."""

from enum import Enum
from typing import NamedTuple

from ...runtime.errors import Code, Problem
from ...runtime.limits import MAX_EVENT_BYTES

HEAD_BYTES = 200  # what is kept of a text that is too large


class Frame(NamedTuple):
    """An event's text, the line where it starts (from 1), and its place in a top-level array (from 0)."""

    text: bytes
    line: int
    index: int | None  # type: ignore[assignment]  # hides tuple.index


class Broken(NamedTuple):
    """Input that gives no frame, and why."""

    problem: Problem
    raw: bytes
    line: int
    index: int | None  # type: ignore[assignment]


class Fault(Enum):
    TOO_LARGE = Code.TOO_LARGE, f"the event is larger than the limit of {MAX_EVENT_BYTES >> 20} MiB"
    CUT_EVENT = Code.CUT_OFF, "the input is cut off in the middle of an event"
    CUT_ARRAY = Code.CUT_OFF, "the array is cut off before its closing ]"
    WIDE_TEXT = Code.NOT_JSON, "the input is UTF-16 or UTF-32; save it as UTF-8"
    GZIP = Code.NOT_JSON, "the input is gzip data; decompress it first"
    BINARY = Code.NOT_JSON, "the input is binary data, not text; if it is compressed, decompress it first"
    FENCE = Code.NOT_JSON, "a Markdown code fence is not JSON; remove this line"
    COMMENT = Code.NOT_JSON, "JSON has no comments; remove this comment"
    TRAILING_COMMA = Code.NOT_JSON, "a trailing comma follows the array's last element; remove it"
    EXTRA_COMMA = Code.NOT_JSON, "an extra comma stands where an array element should; remove it"
    MISSING_COMMA = Code.NOT_JSON, "a comma is missing before this array element; add it"
    EXTRA_BRACE = Code.NOT_JSON, "a } closes nothing; check the brackets of the element before it"
    LOOSE_COMMA = Code.NOT_JSON, "a comma between events; remove it, or put [ and ] around all the events"

    def at(self, raw: bytes | bytearray, line: int, index: int | None = None) -> Broken:
        return Broken(Problem("", *self.value), bytes(raw), line, index)
