"""What a framer gives: the texts of events, or a fault that no event's text shows."""

from collections.abc import Generator
from enum import Enum
from typing import NamedTuple, TypeAlias, TypeVar

from ...runtime.errors import Code, Problem
from ...runtime.limits import MAX_EVENT_BYTES

HEAD_BYTES = 200  # what is kept of a text that is too large


class Batch(NamedTuple):
    """Texts that each stand where an event should, though they may not be JSON."""

    texts: list[bytes]
    lines: list[int]  # where each starts, from 1
    offset: int | None = None  # a lone text's place in a top-level array, from 0
    name: bytes | None = None  # what their SSE `event:` lines say


class Broken(NamedTuple):
    """Input that gives no text, and why."""

    problem: Problem
    raw: bytes
    line: int
    offset: int | None
    last_line: int


T = TypeVar("T")
# Framers are generators, so that they read like blocking code: they yield None to wait for more input.
Reading: TypeAlias = Generator[Batch | Broken | None, None, T]


class Fault(Enum):
    TOO_LARGE = Code.TOO_LARGE, f"the event is larger than the limit of {MAX_EVENT_BYTES >> 20} MiB"
    UNCLOSED = Code.TOO_LARGE, f"the event does not end within the limit of {MAX_EVENT_BYTES >> 20} MiB"
    CUT_EVENT = Code.CUT_OFF, "the input is cut off in the middle of an event"
    CUT_ARRAY = Code.CUT_OFF, "the array is cut off before its closing ]"
    WIDE_TEXT = Code.NOT_JSON, "the input is UTF-16 or UTF-32; save it as UTF-8"
    GZIP = Code.NOT_JSON, "the input is gzip data; decompress it first"
    BINARY = Code.NOT_JSON, "the input is binary data, not text; if it is compressed, decompress it first"
    NUL = Code.NOT_JSON, "NUL bytes stand here, as a crash or log rotation leaves them; events may be missing"
    PREFIX = Code.NOT_JSON, "other text, such as a log prefix, stands before the JSON; remove it"
    FIELD = Code.NOT_JSON, "SSE has no such field; a line starts with data:, event:, id:, retry: or a colon"
    TRAILING_COMMA = Code.NOT_JSON, "a trailing comma follows the array's last element; remove it"
    EXTRA_COMMA = Code.NOT_JSON, "an extra comma stands where an array element should; remove it"
    MISSING_COMMA = Code.NOT_JSON, "a comma is missing before this array element; add it"
    LOOSE_COMMA = Code.NOT_JSON, "a comma between events; remove it, or put [ and ] around all the events"

    def at(self, raw: bytes | bytearray, line: int, offset: int | None = None, last_line: int = 0) -> Broken:
        return Broken(
            Problem("", *self.value), bytes(raw), line, offset, last_line or line + raw.count(b"\n")
        )
