"""Server-Sent Events: https://html.spec.whatwg.org/multipage/server-sent-events.html"""

from codecs import BOM_UTF8

from ...runtime.limits import MAX_EVENT_BYTES
from .buffer import Buffer, Reading
from .frames import HEAD_BYTES, Fault, Frame
from .scan import is_cut_short

_NO_EVENT = (b"", b"[DONE]")
_FIELD_ROOM = 32  # for what stands before the data on its line


def read_sse(buffer: Buffer) -> Reading[None]:
    """Read blocks to the end of the input."""
    data: bytes | bytearray | None = None  # of the open block
    start = 0
    refused = False  # the open block is too large
    new = tuple.__new__  # twice as quick as Frame(...)
    line = b""
    while buffer.data or not buffer.ended:
        if not buffer.data:
            yield None
            continue
        number, whole, unfinished = buffer.line - 1, True, False
        if not (lines := buffer.take_lines()):
            line, whole = yield from buffer.take_until(spare=_FIELD_ROOM)
            lines, unfinished = [line], not buffer.data
            buffer.drop(1)

        for line in lines:
            number += 1
            if line:
                name, colon, value = line.partition(b": ")
                if name != b"data":
                    name, colon, value = line.lstrip().removeprefix(BOM_UTF8).lstrip().partition(b":")
                    value = value.removeprefix(b" ")
                if name == b"data":
                    if data is not None:
                        data = data if isinstance(data, bytearray) else bytearray(data)
                        data += b"\n" + value
                    elif refused:
                        continue
                    else:
                        data, start = value, number
                    if len(data) > MAX_EVENT_BYTES or not whole:
                        yield Fault.TOO_LARGE.at(data[:HEAD_BYTES], start)
                        data, refused = None, True
                    continue
                if name[:1] != b"{" and (name or colon):
                    continue  # a comment, or a field that says nothing of the event

            if data is not None:
                text = data.strip() if type(data) is bytes else bytes(data).strip()
                if text not in _NO_EVENT:
                    yield new(Frame, (text, start, None))
            data, refused = None, False
            if line and name:
                # To the standard this is an unknown field, but to ignore it would lose an event in silence.
                text = line[line.index(b"{") :].rstrip()
                fits = whole and len(text) <= MAX_EVENT_BYTES
                yield Frame(text, number, None) if fits else Fault.TOO_LARGE.at(text[:HEAD_BYTES], number)

    # The standard drops a last block without its blank line, but people save files that way.
    text = bytes(data or b"").strip()
    if text not in _NO_EVENT:
        yield Fault.CUT_EVENT.at(text, start) if is_cut_short(text) else Frame(text, start, None)
    elif line and unfinished and not refused and b"data: ".startswith(line):
        yield Fault.CUT_EVENT.at(line, buffer.line)
