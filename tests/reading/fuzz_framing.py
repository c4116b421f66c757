"""Fuzz the framer: `python tests/reading/fuzz_framing.py -max_total_time=600` (needs atheris).

Any input, cut into chunks in any way, gives the same texts and faults, and raises nothing. Every marker
in it comes out in a text or within the span of a fault, unless it stands in an SSE field that holds no data.
"""

import re
import sys
from contextlib import ExitStack
from unittest import mock

import atheris

with atheris.instrument_imports(include=["agent_events.reading.framing"]):
    from agent_events.reading.framing import Batch, Framer, buffer, damage, framer, sse, values

MARKER = b'{"marker":1}'
# High bytes stand for whole tokens, which mutation alone is slow to find.
TOKENS = [
    *b'{ } [ ] , : " \\ \\" {"a": {"a":1} "k": [1,2] }, NaN data: [DONE] id: event: ping // ```'.split(),
    *[b"\n", b"\n\n", b"\r\n", b"\n  ", b"\n    ", b"{\n", b"[\n", b"data: ", b"x" * 90, b"\xef\xbb\xbf"],
    MARKER,
]
SPELLING = [TOKENS[byte - 128] if 0 <= byte - 128 < len(TOKENS) else bytes([byte]) for byte in range(256)]


def spans(data, size):
    """Each text or fault, with its first and last line."""
    reader = Framer()
    chunks = [data[start : start + size] for start in range(0, len(data), size)]
    for item in [item for chunk in chunks for item in reader.feed(chunk)] + list(reader.close()):
        if isinstance(item, Batch):
            for text, line in zip(item.texts, item.lines, strict=True):
                yield (text.strip(), item.offset, item.name), line, line + text.count(b"\n")
        else:
            yield item, item.line, item.last_line


def check(seed):
    data = b"".join(SPELLING[byte] for byte in seed[1:])
    whole = list(spans(data, len(data) + 1))
    assert list(spans(data, 1)) == whole, data
    assert list(spans(data, 2 + sum(seed[:1]) % 40)) == whole, data
    for number, line in enumerate(data.splitlines(), 1):
        if MARKER in line and not re.search(rb"(?:id|event|retry|(?<!data)):", line.partition(MARKER)[0]):
            assert any(first <= number <= last for _, first, last in whole), data


if __name__ == "__main__":
    with ExitStack() as patches:
        # Small limits, so that small inputs reach the code for long lines and for refused events.
        for name, size, modules in [
            ("MAX_EVENT_BYTES", 600, [buffer, damage, framer, sse, values]),
            ("_BATCH_BYTES", 64, [buffer]),
            ("_PIECE_BYTES", 128, [framer]),
        ]:
            for module in modules:
                patches.enter_context(mock.patch.object(module, name, size))
        atheris.Setup([sys.argv[0], "-max_len=100", *sys.argv[1:]], check)
        atheris.Fuzz()
