"""Accepts ordinary event texts without building a model. Whatever it declines takes the exact path."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import compress, count
from typing import Any

import msgspec

from .bundles import installed_bundle
from .jsontext import SHORT_TEXT, SMALL_TEXT, load, may_hold_huge_integer
from .limits import MAX_DEPTH
from .shapes import Shapes

# A producer that adds a key tends to go on adding it, and a declined text costs several accepted ones.
STREAK = 100

_NUMBER_SHAPES = bytes.maketrans(b"123456789+E", b"0000000000e")
_DECLINED = (msgspec.DecodeError, ValueError, RecursionError)


def quick_is_valid(family: str, is_valid_exactly: Callable[[object], bool]) -> Callable[[object], bool]:
    """A closure, because at this size each attribute looked up is a tenth of the time."""
    closed_is_enough = -1  # up to this size of text
    open_turns = 0  # what is left of a streak of unknown keys
    decode_closed: Callable[[Any], object] = load  # both are compiled when they are first needed
    decode_open = decode_closed

    def is_valid(source: object) -> bool:
        """Whether `parse` would succeed. Much quicker than it on text."""
        nonlocal closed_is_enough, open_turns, decode_closed, decode_open
        if type(source) is not bytes and type(source) is not str:
            return is_valid_exactly(source)
        try:
            if len(source) <= closed_is_enough:
                decode_closed(source)
                return True
            if len(source) > SMALL_TEXT:
                return is_valid_exactly(source)
            text: Any = source.encode() if type(source) is str else source
            if open_turns > 0:
                open_turns -= 1
                decode_open(text)
                # msgspec skipped the unknown values, unchecked for UTF-8 and for exponents that overflow.
                if "0e00" in text.translate(_NUMBER_SHAPES).decode():
                    load(text)
                elif len(text) > SHORT_TEXT:
                    _check_long(text)
            else:
                closed = _shapes(family, False)
                decode_closed = closed.decode
                closed_is_enough = SHORT_TEXT
                if type(decode_closed(text)) in closed.free_form:
                    _check_long(text)
        except _DECLINED:
            if not is_valid_exactly(source):
                return False
            decode_open = _shapes(family, True).decode
            closed_is_enough, open_turns = -1, STREAK
        return True

    return is_valid


def count_closed(family: str, lines: list[bytes]) -> int:
    """How many of the leading lines are accepted as events with no unknown key."""
    closed = _shapes(family, False)
    if max(map(len, lines)) > SMALL_TEXT:
        lines = lines[: next(n for n, line in enumerate(lines) if len(line) > SMALL_TEXT)]
    found: list[object] = []
    with suppress(*_DECLINED):
        found.extend(map(closed.decode, lines))  # keeps what came before a failure
    for number in compress(count(), map(closed.free_form.__contains__, map(type, found))):
        try:
            if len(lines[number]) > SHORT_TEXT:
                _check_long(lines[number])
        except _DECLINED:
            return number
    return len(found)


def count_open(family: str, lines: list[bytes], to_canonical: Callable[[Any], object]) -> int:
    """As `count_closed`, for events that may have unknown keys, and are in no native layout."""
    decode_open, number = _shapes(family, True).decode, 0
    with suppress(*_DECLINED):
        for line in lines:
            if len(line) > SMALL_TEXT:
                break
            decode_open(line)
            if to_canonical(value := load(line)) is not value:
                break
            number += 1
    return number


@cache
def _shapes(family: str, unknown_keys: bool) -> Shapes:
    return Shapes(installed_bundle(family), unknown_keys=unknown_keys)


def _check_long(text: bytes) -> None:
    """The two text rules that msgspec does not apply to a free-form value."""
    if text.count(b"[") + text.count(b"{") > MAX_DEPTH or may_hold_huge_integer(text):
        load(text)
