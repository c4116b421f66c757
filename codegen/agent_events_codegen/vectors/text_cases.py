"""Cases that try the rules which JSON text obeys before any schema sees it. They carry no verdict."""

import json
from collections.abc import Iterator
from typing import Any

from agent_events.contract.model import Anything, Object, Scalar
from agent_events.contract.words import unused
from agent_events.runtime.limits import MAX_DEPTH

_STRINGS = {
    "lone high surrogate": rb'"\ud83d"',
    "lone low surrogate": rb'"\ude00"',
    "raw characters beyond ASCII": '"\u00e9\u0085\u2028\U0001f600"'.encode(),
    "invalid UTF-8": b'"\xff"',
    "overlong UTF-8": b'"\xc0\xaf"',
    "surrogate in UTF-8": b'"\xed\xa0\xbd"',
    "raw tab": b'"\t"',
    "unknown escape": rb'"\x41"',
}
_NUMBERS = {
    "NaN": b"NaN",
    "Infinity": b"Infinity",
    "-Infinity": b"-Infinity",
    "exponent that overflows": b"1e400",
    "integer that overflows": b"9" * 310,
    "exponent that underflows": b"1e-400",
    "largest double": b"1.7976931348623157e308",
    "integer above 2^53": b"9007199254740993",
    "integer above 2^64": b"1" + b"0" * 30,
    "negative zero": b"-0",
    "leading zero": b"01",
}
_CONTAINERS = {
    "lone surrogate in a key": rb'{"\ud83d":1}',
    "surrogate pair in a key": rb'{"\ud83d\ude00":1}',
    "invalid UTF-8 in a key": b'{"\xff":1}',
    "trailing comma": b"[1,]",
    "comment": b"[/**/]",
}


def text_cases(events: dict[Object, dict[str, Any]]) -> Iterator[tuple[str, bytes]]:
    """Each is one of these events but for one thing, tried in several places: a parser may skip some."""
    for base in list(events.values())[:1]:
        yield from _around(base)

    anything = _STRINGS | _NUMBERS | _CONTAINERS
    for depth in (MAX_DEPTH, MAX_DEPTH + 1):
        anything[f"{depth} levels"] = b"[" * (depth - 1) + b"]" * (depth - 1)
    fields = [(event, field) for event in events for field in event.fields]
    unknown = [
        (event, unused("x", event.schema.declared)) for event in events if isinstance(event.rest, Anything)
    ]
    places = {
        "unknown key": (unknown, anything),
        "free-form field": (
            [(event, each.key) for event, each in fields if isinstance(each.node, Anything)],
            anything,
        ),
        "string field": (
            [(event, each.key) for event, each in fields if _is_plain_string(each.node)],
            _STRINGS,
        ),
    }
    for place, (keys, values) in places.items():
        for owner, key in keys[:1]:
            start = compact({name: value for name, value in events[owner].items() if name != key} | {key: 0})[
                :-2
            ]
            yield from ((f"{place}: {label}", start + value + b"}") for label, value in values.items())


def compact(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def _around(event: dict[str, Any]) -> Iterator[tuple[str, bytes]]:
    text = compact(event)
    yield from {
        "empty": b"",
        "white space around": b" \t\r\n" + text + b" \t\r\n",
        "form feed before": b"\f" + text,
        "byte order mark": b"\xef\xbb\xbf" + text,
        "UTF-16": text.decode().encode("utf-16-le"),
        "cut off": text[:-1],
        "two events": text + text,
        "stray brace after": text + b"}",
    }.items()
    for key in filter(str.isalpha, list(event)[:1]):
        name, wrong = compact(key), compact([[event[key]]])
        yield (
            "escape in a key",
            text.replace(name, b'"\\u%04x%b' % (ord(key[0]), name[2:]), 1) if key.isascii() else text,
        )
        yield "duplicate key, the last one right", b"{%b:%b,%b" % (name, wrong, text[1:])
        yield "duplicate key, the last one wrong", b"%b,%b:%b}" % (text[:-1], name, wrong)


def _is_plain_string(node: object) -> bool:
    return isinstance(node, Scalar) and node.type == "string" and not (node.values or node.patterns)
