"""Tells the layout from the content, and hands the input to the framer for it."""

import re
from collections.abc import Iterator
from itertools import chain

from ...runtime.limits import MAX_EVENT_BYTES
from .buffer import Buffer
from .damage import check_json, skip_damage
from .frames import Batch, Broken, Fault, Reading
from .sse import read_sse
from .values import Values

_PIECE_BYTES = 256 * 1024  # the most that is copied at once
# Tells an array from a log line such as "[INFO] started" or "[12:00:01] started".
_ARRAY = re.compile(rb'\[[ \t]*+(?:[{\[\]"/,\n]|\0{4}|(?:-?[0-9][0-9.eE]*|true|false|null|NaN)\s*,)')
_ARRAY_TOLD = re.compile(rb'[{\[\]",\n]')


class Framer:
    """Splits JSON Lines, JSON arrays, indented objects or Server-Sent Events into the texts of events.

    `feed` and `close` are lazy: exhaust each result before the next call. How the input is cut into chunks
    changes only how the texts are batched. With `midway`, the input takes up JSON Lines at a line's start.
    """

    def __init__(self, *, midway: bool = False) -> None:
        self.buffer = Buffer()
        self._is_after_line = midway
        self._next = self._read("objects" if midway else None).__next__

    @property
    def is_midway(self) -> bool:
        """Whether a framer that starts `midway` would read the rest as this one would."""
        return self._is_after_line and not self.buffer.data

    def feed(self, chunk: bytes) -> Iterator[Batch | Broken]:
        if len(chunk) <= _PIECE_BYTES:
            self.buffer.append(chunk)
            return iter(self._next, None)
        pieces = (chunk[start : start + _PIECE_BYTES] for start in range(0, len(chunk), _PIECE_BYTES))
        return chain.from_iterable(map(self.feed, pieces))

    def close(self) -> Iterator[Batch | Broken]:
        self.buffer.end()
        return iter(self._next, None)

    def _read(self, layout: str | None) -> Reading[None]:
        buffer, values = self.buffer, Values(self.buffer)
        scanned = 0  # the line of the last object that was not a line of its own
        while byte := (yield from buffer.skip_blank()):
            self._is_after_line = False
            if byte == b"{":
                is_likely = layout == "objects" and values.margin is None and scanned < buffer.line
                if is_likely and (yield from _read_lines(buffer)):
                    values.failures = 0
                else:
                    scanned = buffer.line
                    yield from values.read()
                layout = layout if layout == "arrays" else "objects"
                self._is_after_line = layout == "objects" and values.margin is None and not values.failures
            # Unless the input starts with one, an array is one bad event, and no list of events.
            elif byte == b"[" and layout in (None, "arrays") and (yield from _is_array(buffer)):
                layout = "arrays"
                yield from values.read_array()
            elif byte == b",":
                buffer.drop(1)
                yield Fault.LOOSE_COMMA.at(byte, buffer.line)
            elif byte in b"deir:" and (yield from read_sse(buffer)):
                layout = "sse"
            else:
                yield from skip_damage(buffer, values.margin, None, in_sse=layout == "sse")


def _is_array(buffer: Buffer) -> Reading[bool]:
    return bool(_ARRAY.match((yield from buffer.peek(64, _ARRAY_TOLD))))


def _read_lines(buffer: Buffer) -> Reading[bool]:
    """Reads lines for as long as each is blank or one JSON value. Returns whether there were any."""
    # An event is due with its last byte, so a line that may be complete does not wait for its end.
    lines, batch = (yield from buffer.whole_lines(or_end=b"}")), Batch([], [])
    for number, line in enumerate(lines if lines and len(lines[0]) <= MAX_EVENT_BYTES else (), buffer.line):
        try:
            check_json(line)
            batch.texts.append(line)
            batch.lines.append(number)
        except (ValueError, RecursionError):
            if line.strip():
                break
    if count := batch.lines[-1] + 1 - buffer.line if batch.lines else 0:
        buffer.drop(sum(map(len, lines[:count])) + count, count)
        yield batch
    return bool(count)
