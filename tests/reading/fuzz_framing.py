"""Fuzz the framer: `python tests/reading/fuzz_framing.py -max_total_time=600` (needs atheris).

Any input, cut into chunks in any way, gives the same frames and raises nothing.
"""

import sys
from contextlib import ExitStack
from unittest import mock

import atheris

with atheris.instrument_imports(include=["agent_events.reading.framing"]):
    from agent_events.reading.framing import Framer, buffer, framer, scan, sse, values

# High bytes stand for whole tokens, which mutation alone is slow to find.
TOKENS = [
    *b'{ } [ ] , : " \\ \\" {"a": {"a":1} "k": [1,2] }, NaN data: [DONE] id: /* */ // ```'.split(),
    *[b"\n", b"\n\n", b"\r\n", b"\n  ", b"\n    ", b"{\n", b"[\n", b"data: ", b"x" * 20, b"\xef\xbb\xbf"],
]
SPELLING = [TOKENS[byte - 128] if 0 <= byte - 128 < len(TOKENS) else bytes([byte]) for byte in range(256)]


def frames(data, size):
    reader = Framer()
    chunks = [data[start : start + size] for start in range(0, len(data), size)]
    return [item for chunk in chunks for item in reader.feed(chunk)] + list(reader.close())


def check(seed):
    data = b"".join(SPELLING[byte] for byte in seed[1:])
    whole = frames(data, len(data) + 1)
    assert frames(data, 1) == whole
    assert frames(data, 2 + sum(seed[:1]) % 40) == whole
    lines = [item.line for item in whole]
    assert all(1 <= line <= len(data.splitlines()) + 1 for line in lines)


if __name__ == "__main__":
    with ExitStack() as patches:
        # Small limits, so that small inputs reach the code for long lines and for refused events.
        for name, size, modules in [
            ("MAX_EVENT_BYTES", 250, [buffer, sse, values]),
            ("BATCH_BYTES", 128, [buffer, framer]),
            ("_NEAR", 8, [scan]),
        ]:
            for module in modules:
                patches.enter_context(mock.patch.object(module, name, size))
        atheris.Setup([sys.argv[0], "-max_len=200", *sys.argv[1:]], check)
        atheris.Fuzz()
