"""Event text on its way to a person: short, and with nothing that a terminal would obey."""

import json
import re
from collections.abc import Iterable

# Controls, line separators, direction overrides and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """`text` on one line, with unprintable characters written as JSON escapes."""
    return _UNPRINTABLE.sub(lambda found: _escape(found[0]), text)


def shorten(text: str, limit: int = 60) -> str:
    return text if len(text) <= limit else text[: limit - 3] + "..."


def excerpt(value: object) -> str:
    """A few words on a JSON value, for an error message. Containers are named, never quoted."""
    if isinstance(value, dict):
        return "an object"
    if isinstance(value, list):
        return "an array"
    if isinstance(value, str):
        return printable(json.dumps(shorten(value, 40), ensure_ascii=False))
    return shorten(json.dumps(value), 40)


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message that offers the nearest known name, if one is near."""
    import difflib

    spellings = {each.lower(): each for each in known}
    nearest = difflib.get_close_matches(shorten(name).lower(), spellings, n=1)
    return f"; did you mean {json.dumps(spellings[nearest[0]])}?" if nearest else ""


def _escape(character: str) -> str:
    return {"\n": "\\n", "\r": "\\r", "\t": "\\t"}.get(character) or f"\\u{ord(character):04x}"
