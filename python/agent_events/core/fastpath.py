"""Accepts small, ordinary event texts without building a model. Whatever it declines takes the exact path."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property
from itertools import compress, count

import msgspec

from . import jsontext
from .bundles import Bundle
from .errors import InvalidEvent
from .limits import MAX_DEPTH
from .shapes import Shapes

# Past this size the exact path costs little more than reading the text.
_SMALL_TEXT = 8192
_DECLINED = (msgspec.DecodeError, UnicodeDecodeError, RecursionError, InvalidEvent)
# A producer that adds a key tends to go on adding it, and a declined text costs more than two passes.
_LOOSE_STREAK = 16


class FastPath:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        # Unknown keys are declined because msgspec skips their values without applying the text rules.
        self._closed = Shapes(bundle, unknown_keys=False)
        self._decode = self._closed.decode
        self._loose_turns = 0

    @cached_property
    def _open(self) -> Shapes:
        return Shapes(self._bundle, unknown_keys=True)

    def accepts(self, text: bytes) -> bool:
        size = len(text)
        if size > _SMALL_TEXT:
            return False
        if self._loose_turns > 0:
            self._loose_turns -= 1
            return self._accepts_loosely(text)
        try:
            shape = self._decode(text)
        except _DECLINED:
            accepted = self._accepts_loosely(text)
            self._loose_turns = _LOOSE_STREAK * accepted
            return accepted
        return size <= jsontext.SHORT_TEXT or type(shape) not in self._closed.free_form or _is_tame(text)

    def count_plain(self, lines: list[bytes]) -> int:
        """How many of the leading lines it accepts as events with no unknown key."""
        shapes: list[object] = []
        with suppress(*_DECLINED):
            shapes.extend(map(self._decode, lines))  # keeps what came before a failure
        free_form = self._closed.free_form
        for number in compress(count(), map(free_form.__contains__, map(type, shapes))):
            if len(lines[number]) > jsontext.SHORT_TEXT and not _is_tame(lines[number]):
                return number
        return len(shapes)

    def _accepts_loosely(self, text: bytes) -> bool:
        try:
            self._open.decode(text)
            jsontext.decode(text)
        except _DECLINED:
            return False
        return True


def _is_tame(text: bytes) -> bool:
    return text.count(b"[") + text.count(b"{") <= MAX_DEPTH and not jsontext.may_hold_huge_integer(text)
