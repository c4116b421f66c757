"""Cases that try the rules which JSON text obeys before any schema sees it. They carry no verdict."""

import json
from collections.abc import Iterator
from typing import Any

from agent_events.contract.samples import smallest, unused
from agent_events.runtime.bundles import Bundle, Schema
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


def text_cases(bundle: Bundle) -> Iterator[tuple[str, bytes]]:
    """Each is a valid event but for one thing, tried in several places: a parser may skip some."""
    events = list(bundle.events.values())
    yield from _around(smallest(bundle, events[0]))

    anything = _STRINGS | _NUMBERS | _CONTAINERS
    for depth in (MAX_DEPTH, MAX_DEPTH + 1):
        anything[f"{depth} levels"] = b"[" * (depth - 1) + b"]" * (depth - 1)
    open_events = [event for event in events if "additionalProperties" not in event]
    places = {
        "unknown key": ([(event, unused("x", event["properties"])) for event in open_events], anything),
        "free-form field": (_fields(bundle, None), anything),
        "string field": (_fields(bundle, "string"), _STRINGS),
    }
    for place, (fields, values) in places.items():
        for owner, key in fields[:1]:
            rest = {name: value for name, value in smallest(bundle, owner).items() if name != key}
            for label, value in values.items():
                yield f"{place}: {label}", b"%b,%b:%b}" % (compact(rest)[:-1], compact(key), value)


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
        "escape in a key": text.replace(b'"type"', rb'"\u0074ype"'),
        "duplicate key, the last one right": b'{"type":1,' + text[1:],
        "duplicate key, the last one wrong": text[:-1] + b',"type":1}',
    }.items()


def _fields(bundle: Bundle, kind: str | None) -> list[tuple[Schema, str]]:
    """The events' own fields that have this type and no other rule."""
    return [
        (event, key)
        for event in bundle.events.values()
        for key, field in event["properties"].items()
        if field.get("type") == kind and field.keys() <= {"type", "description", "examples", "default"}
    ]
