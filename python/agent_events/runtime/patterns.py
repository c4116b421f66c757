"""Matches a schema's pattern in Python, quickly."""

import re
from collections.abc import Callable

_LEADING_CLASS = re.compile(r"\^(\[[^\]\\]+\])\*")
_ESCAPE_CLASS_OR_GROUP = re.compile(r"\\.|\[(?:\\.|[^\]])*\]|\((?!\?)")
_LONG = 500


def matcher(pattern: str) -> Callable[[str], object]:
    """A function whose result is true where the whole text matches."""
    uncaptured = _ESCAPE_CLASS_OR_GROUP.sub(lambda part: "(?:" if part[0] == "(" else part[0], pattern)
    fullmatch = re.compile(uncaptured).fullmatch
    if not (leading := _LEADING_CLASS.match(pattern)):
        return fullmatch
    members = "".join(re.findall(leading[1], "".join(map(chr, range(128))))).encode()

    def matches(text: str) -> object:
        # On a megabyte of base64, translate passes over the leading class three times as quickly as re.
        if len(text) > _LONG and text.isascii():
            rest = text.encode().translate(None, members).decode()
            if text.endswith(rest) and fullmatch(rest):
                return True
        return fullmatch(text)

    return matches
