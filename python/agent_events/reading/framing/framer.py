"""Tell the layout from the content, and read whatever stands between events."""

import re
from collections.abc import Callable, Iterator
from itertools import chain

from .buffer import BATCH_BYTES, Buffer, Reading
from .frames import HEAD_BYTES, Broken, Fault, Frame
from .scan import check_json
from .sse import read_sse
from .values import Values

_SIGNATURES = {
    re.compile(rb"\xff\xfe|\xfe\xff|\0\0\xfe\xff|\0\0\0[\t-~]|\0[\t-~]\0|[\t-~]\0"): Fault.WIDE_TEXT,
    re.compile(rb"\x1f\x8b"): Fault.GZIP,
    re.compile(rb"\x89PNG|%PDF|PK\x03\x04|BZh[1-9]|\xfd7zX|\(\xb5/\xfd"): Fault.BINARY,
}
_CONTROL = re.compile(rb"[\0-\x06\x0e-\x1a]")  # but none that a terminal's log may hold
_OBJECT_END = re.compile(rb"}")

# Tells an array from a log line such as "[INFO] started" or "[12:00:01] started".
_ARRAY = re.compile(
    rb'\[\s*+(?:[{\[\]"/,]|(?<=\s)#|(?:-?[0-9][0-9.eE]*|true|false|null|NaN)\s*(?:[,\]]|\Z)|\Z)'
)
_ARRAY_TOLD = re.compile(rb'[{\[\]",\n]')

_SSE_DATA = re.compile(rb"data[:\n]")
_SSE_OTHER = re.compile(rb"(?:event|id|retry)?:")
_SSE_UNKNOWN = re.compile(rb"[\w-]*(?::.*)?")
_MOST_HELD = 100


class Framer:
    """Splits JSON Lines, JSON arrays, indented objects or Server-Sent Events into frames.

    `feed` and `close` are lazy: exhaust each result before the next call. How the input is cut into
    chunks makes no difference.

    `skip_lines` is offered whole lines that stand between events, outside arrays and SSE. It returns how many
    of the leading ones it has dealt with, as one complete event each. Those give no frames.
    """

    def __init__(self, skip_lines: Callable[[list[bytes]], int] | None = None) -> None:
        self._buffer = Buffer()
        self._next = _read(self._buffer, skip_lines).__next__

    @property
    def line(self) -> int:
        """The line that it has reached."""
        return self._buffer.line

    def feed(self, chunk: bytes) -> Iterator[Frame | Broken]:
        if len(chunk) <= BATCH_BYTES:
            self._buffer.append(chunk)
            return iter(self._next, None)
        pieces = (chunk[start : start + BATCH_BYTES] for start in range(0, len(chunk), BATCH_BYTES))
        return chain.from_iterable(map(self.feed, pieces))

    def close(self) -> Iterator[Frame | Broken]:
        self._buffer.ended = True
        return iter(self._next, None)


def _read(buffer: Buffer, skip_lines: Callable[[list[bytes]], int] | None) -> Reading[None]:
    head = yield from buffer.peek(4, _OBJECT_END)
    if fault := next((fault for start, fault in _SIGNATURES.items() if start.match(head)), None):
        yield fault.at(head, 1)
    else:
        yield from _read_text(buffer, skip_lines)
    while not buffer.ended:  # the rest of an input that is not text
        buffer.data.clear()
        yield None


def _read_text(buffer: Buffer, skip_lines: Callable[[list[bytes]], int] | None) -> Reading[None]:
    values = Values(buffer)
    began_with = None  # the first byte of the first array or whole object
    held: list[Frame] = []  # lines that are unknown fields if SSE follows, and junk if not
    while byte := (yield from buffer.skip_blank()):
        if not began_with and byte == b"d" and _SSE_DATA.match((yield from buffer.peek(5))):
            return (yield from read_sse(buffer))
        if byte in b"{[,#/`~" or len(held) >= _MOST_HELD:
            yield from _release(held)

        if byte == b"{":
            at_lines = buffer.at_line_start and began_with != b"["
            if (at_lines and (yield from _read_lines(buffer, skip_lines))) or (yield from values.value()):
                began_with = began_with or byte
        elif byte == b"[" and _ARRAY.match((yield from buffer.peek(64, _ARRAY_TOLD, start=1))):
            began_with = began_with or byte
            yield from values.array() if began_with == b"[" else values.value()
        elif byte == b",":
            yield Fault.LOOSE_COMMA.at(buffer.take(1), buffer.line)
        elif not (yield from values.remark()):
            text, whole = yield from buffer.take_until()
            junk = Frame(text.rstrip(), buffer.line, None)
            if not began_with:
                if _SSE_OTHER.match(text) and b'{"' not in text:  # or it may be an event that went astray
                    continue
                if _CONTROL.search(text):
                    yield Fault.BINARY.at(text[:HEAD_BYTES], junk.line)
                    yield from _skip_binary(buffer)
                    continue
                if whole and len(text) < BATCH_BYTES and _SSE_UNKNOWN.fullmatch(text):
                    held.append(junk)
                    continue
            yield from _release(held)
            yield junk if whole else Fault.TOO_LARGE.at(text, junk.line)
    yield from held
    return None


def _skip_binary(buffer: Buffer) -> Reading[None]:
    """Pass over lines, as one fault, until one starts as an event does."""
    while (yield from buffer.skip_blank()) and not (yield from buffer.peek(7)).startswith(
        (b'{"', b"data: {")
    ):
        yield from buffer.take_until()


def _release(held: list[Frame]) -> Iterator[Frame]:
    yield from held
    held.clear()


def _read_lines(buffer: Buffer, skip_lines: Callable[[list[bytes]], int] | None) -> Reading[bool]:
    """The quick way through lines that are blank or one whole object each. Returns whether there were any."""
    first = buffer.line
    new = tuple.__new__  # twice as quick as Frame(...)
    # Both grow with success, so that little is split or offered in vain.
    reach, offer = 256, 8
    while lines := buffer.whole_lines(min(reach, BATCH_BYTES)):
        number, done, count = buffer.line, 0, len(lines)
        while done < count:
            if skip_lines:
                offered = lines[done : done + offer]
                taken = skip_lines(offered)
                done += taken
                if taken == len(offered):
                    offer = max(offer, 4 * taken)
                    continue
                offer = 8 + taken
            if text := lines[done].strip():
                try:
                    check_json(text)
                    is_object = text[0] == 0x7B
                except (ValueError, RecursionError):
                    is_object = False
                if not is_object:
                    if done:
                        buffer.drop_lines(lines[:done])
                    return buffer.line > first
                yield new(Frame, (text, number + done, None))
            done += 1
        buffer.drop_lines(lines)
        reach = min(4 * reach, BATCH_BYTES)
        if not buffer.data and not buffer.ended:
            yield None
    return buffer.line > first
