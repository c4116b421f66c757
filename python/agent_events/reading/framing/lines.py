"""JSON Lines."""

from ...runtime.limits import MAX_EVENT_BYTES
from .buffer import Buffer, Reading
from .frames import Batch
from .scan import check_json


def read_lines(buffer: Buffer) -> Reading[bool]:
    """Read lines for as long as each is blank or one JSON value. Returns whether there were any."""
    start = buffer.line
    while lines := buffer.whole_lines():
        count, has_blanks = len(lines), False
        for number, line in enumerate(lines):
            try:
                check_json(line)
            except (ValueError, RecursionError):
                if line.strip():
                    count = number
                    break
                has_blanks = True
        if len(lines[0]) > MAX_EVENT_BYTES:
            count = 0
        batch = Batch(lines[:count], range(buffer.line, buffer.line + count))
        buffer.drop_lines(lines, count)
        if has_blanks:
            numbers = [number for number, line in zip(batch.lines, lines, strict=False) if line.strip()]
            batch = Batch(list(filter(bytes.strip, batch.texts)), numbers)
        if batch.texts:
            yield batch
        if count < len(lines):
            break
    return buffer.line > start
