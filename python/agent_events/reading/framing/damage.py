"""The one rule for starting again after damage, and the names of its usual causes.

Reading starts again on the next line, or after NUL bytes. Among indented objects, that line must also open
a value within the margin, so that an object within an event never passes for an event.
"""

import re

import msgspec

from ...runtime.limits import MAX_EVENT_BYTES
from .buffer import Buffer
from .frames import HEAD_BYTES, Batch, Fault, Reading

_LOOK_AHEAD = 256  # the most that one of these patterns needs to see
_NEXT_LINE = re.compile(rb"\n|\0(?=[^\0])")
_NEXT_OUTER_LINE = rb"[\n\0](?=(?:\xef\xbb\xbf)?[ \t]{0,%d}(?:[{\[\]]|data:))"
_AFTER_BINARY = re.compile(rb'\n(?=[ \t]{0,99}(?:data: ?)?\{\s{0,99}")')  # it has no lines to speak of
_SIGNATURES = {
    rb"\xff\xfe|\0{0,2}\xfe\xff|\0{0,3}[\t-~](?:\0|\0\0\0)[\t-~](?:\0|\Z)": Fault.WIDE_TEXT,
    rb"\x1f\x8b": Fault.GZIP,
    rb'\x89PNG|%PDF|BZh[1-9]|\xfd7zX|\(\xb5/\xfd|[^"\n]*[\x01-\x06\x0e-\x1a]': Fault.BINARY,
}
_HALVES_AND_NAN = re.compile(rb"(?<=\\u)[dD]|NaN|Infinity")  # these are the parser's to judge

check_json = msgspec.json.Decoder(msgspec.Raw).decode


def syntax_error(text: bytes | bytearray) -> str:
    """Why `text` is no JSON, if it is not. That has the word "truncated" if it is the start of a value."""
    try:
        check_json(text)
    except (msgspec.DecodeError, RecursionError) as error:
        is_sure = "truncated" in str(error) and b"\\u" not in text[-12:]
        plain, changes = (text, 0) if is_sure else _HALVES_AND_NAN.subn(b"0", text)
        return syntax_error(plain) if changes else str(error)
    return ""


def skip_damage(
    buffer: Buffer, margin: int | None, offset: int | None, fault: Fault | None = None, in_sse: bool = False
) -> Reading[None]:
    """Gives all up to the place to start again, with the cause if the parser could not tell it."""
    data, line, head = buffer.data, buffer.line, (yield from buffer.peek(8, re.compile(b"}")))
    restart = _NEXT_LINE if margin is None else re.compile(_NEXT_OUTER_LINE % margin)
    if binary := next((each for start, each in _SIGNATURES.items() if re.match(start, head)), None):
        fault, restart = binary, _AFTER_BINARY
    searched = 0
    while not ((found := restart.search(data, searched)) or buffer.ended):
        searched = max(len(data) - _LOOK_AHEAD, 0)
        if searched > (HEAD_BYTES if fault else MAX_EVENT_BYTES):  # only its head is kept
            buffer.line += data.count(b"\n", HEAD_BYTES, searched)
            del data[HEAD_BYTES:searched]
            fault, searched = fault or Fault.UNCLOSED, HEAD_BYTES
        yield None
    size = found.end() if found else len(data)
    fault = fault or (Fault.UNCLOSED if size > MAX_EVENT_BYTES else None)
    text = buffer.copy(min(size, HEAD_BYTES) if fault else size).rstrip()
    text = text if offset is None else text.removesuffix(b",")
    last_line = buffer.line + data.count(b"\n", 0, size - 1)
    buffer.drop(size)
    may_be_cut = "truncated" in syntax_error(text) or b"data".startswith(text)
    if fault := Fault.NUL if 0 in text and not binary else fault:
        yield fault.at(text, line, offset, last_line)
    elif may_be_cut and not (yield from buffer.skip_blank()):
        yield Fault.CUT_EVENT.at(text, line, offset)
    elif re.match(rb'(?!#|//)[^{"\n]++\{\s*"', text) and syntax_error(text):
        yield Fault.PREFIX.at(text, line, offset)
    elif in_sse and re.match(rb"[\w-]+(?::|\Z)", text):
        yield Fault.FIELD.at(text, line)
    else:
        yield Batch([text], [line], offset)
