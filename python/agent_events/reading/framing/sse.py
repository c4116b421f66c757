"""Server-Sent Events: https://html.spec.whatwg.org/multipage/server-sent-events.html"""

import re
from codecs import BOM_UTF8

from ...runtime.limits import MAX_EVENT_BYTES
from .buffer import Buffer
from .damage import syntax_error
from .frames import HEAD_BYTES, Batch, Broken, Fault, Reading

KEEP_ALIVES = (b"ping", b"keepalive", b"keep-alive", b"heartbeat")  # as the names of blocks
_DONE = b"[DONE]"
_OTHER_FIELDS = (b"", b"event", b"id", b"retry")  # a comment's name is empty
_DAMAGED = re.compile(rb"\0|data:\s*\{")  # a field that was cut off, and appended to
_DAMAGED_FIRST = re.compile(rb"[\0{}]")  # a first line with a brace may be the tail of an event


def read_sse(buffer: Buffer) -> Reading[bool]:
    """Reads lines for as long as the standard knows them. Returns whether there were any."""
    block, start, is_sse = _Block(), buffer.line, True
    while is_sse and (lines := (yield from buffer.whole_lines())):
        count = 0
        while count < len(lines) and (is_sse := block.add(lines[count], buffer.line + count, start)):
            count += 1
        buffer.drop(sum(map(len, lines[:count])) + count, count)
        yield from block.done
        block.done.clear()
    # The standard drops a last block without its blank line, but people save files that way.
    may_be_cut = buffer.ended and not buffer.data and (buffer.ended_in_line or bool(block.data))
    block.end(block.next_name, may_be_cut=may_be_cut)
    yield from block.done
    return buffer.line > start


class _Block:
    def __init__(self) -> None:
        self.done: list[Batch | Broken] = []
        self.next_name: bytes | None = None  # this block's if it ends on a blank line, or else the next's
        self._name: bytes | None = None
        self.data = bytearray()
        self._first = self._last = 0  # the lines of its data, if it has any

    def add(self, line: bytes, number: int, start: int) -> bool:
        """Returns whether the line is SSE."""
        field, colon, value = line.partition(b": ")
        if line and field != b"data":
            field, colon, value = line.strip().removeprefix(BOM_UTF8).lstrip().partition(b":")
        if not (field or colon):
            self.end(self.next_name)
            self.next_name = None
        elif field == b"data" and 0 not in value:
            self._add_data(value, number)
        elif field not in _OTHER_FIELDS or (_DAMAGED if number > start else _DAMAGED_FIRST).search(line):
            return False
        elif field == b"event":
            self.next_name = value.lstrip()
        return True

    def _add_data(self, value: bytes, number: int) -> None:
        data = self.data
        # Where this line cannot continue the last, a blank line is missing, and both are events.
        if data and value.lstrip().startswith((b"{", _DONE)) and data[-256:].rstrip()[-1:] not in b":[,":
            self.end(None)
        if not data:
            self._first, self._name, self.next_name = number, self.next_name or self._name, None
            data += value.lstrip()
        elif len(data) <= MAX_EVENT_BYTES:
            data += b"\n" * (number - self._last) + value  # so that the text tells how far it reaches
        self._last = number

    def end(self, name: bytes | None, *, may_be_cut: bool = False) -> None:
        data, name, done = self.data, name or self._name, self.done
        if len(data) > MAX_EVENT_BYTES:
            done.append(Fault.TOO_LARGE.at(data[:HEAD_BYTES], self._first, last_line=self._last))
        elif may_be_cut and self._first and name not in KEEP_ALIVES and "truncated" in syntax_error(data):
            done.append(Fault.CUT_EVENT.at(data.rstrip(), self._first))
        elif (text := bytes(data).rstrip()) and text != _DONE and (name not in KEEP_ALIVES or b"{" in text):
            if not (done and type(batch := done[-1]) is Batch and batch.name == name):
                done.append(batch := Batch([], [], None, name))
            batch.texts.append(text)
            batch.lines.append(self._first)
        data.clear()
        self._first, self._name = 0, None
