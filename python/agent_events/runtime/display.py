"""Event text on its way to a person: short, and with nothing that a terminal would obey."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

# Controls, line separators, direction overrides and lone surrogates.
_UNPRINTABLE = ((0, 0x20), (0x7F, 0xA0), (0x2028, 0x202F), (0x2066, 0x206A), (0xD800, 0xE000))
_ESCAPES = {code: f"\\u{code:04x}" for span in _UNPRINTABLE for code in range(*span)}
_ESCAPES |= str.maketrans({"\n": "\\n", "\r": "\\r", "\t": "\\t"})
# Names have digits only at the end of a part, where keys and tokens mix them in.
_WORD = re.compile(r"(?:[A-Za-z]++[0-9]{0,2}+(?:[-_./:$]++|\Z))++")


def printable(text: str) -> str:
    """`text` on one line, with unprintable characters written as JSON escapes."""
    return text if text.isprintable() else text.translate(_ESCAPES)


def shorten(text: str, limit: int = 60) -> str:
    return text if len(text) <= limit else text[: limit - 3] + "..."


def is_word(text: str, limit: int = 64) -> bool:
    """Whether `text` looks like a name. Anything else may be a secret, and no message quotes it."""
    return len(text) <= limit and bool(_WORD.fullmatch(text))


def excerpt(value: object, *, word_limit: int = 0) -> str:
    """A few words on a JSON value, for an error message. A string is quoted only if it is so short a word."""
    if isinstance(value, str):
        return f'"{value}"' if is_word(value, word_limit) else "a string"
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "an array"
    return shorten(json.dumps(value), 40)


def quoted(value: object) -> str:
    """A schema's value, or a name that the caller gave, as printable JSON."""
    return printable(shorten(json.dumps(value, ensure_ascii=False), 200))


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message that offers the nearest known name, if one is near."""
    pairs, holders = _pairs(shorten(name)), _holders(tuple(known))
    shared = Counter(holder for pair in sorted(pairs & holders.keys()) for holder in holders[pair])
    likeness = {holder: count / (len(pairs) + holder[1] - count) for holder, count in shared.items()}
    nearest = max(likeness, key=likeness.__getitem__, default=None)
    return f"; did you mean {quoted(nearest[0])}?" if nearest and likeness[nearest] >= 0.4 else ""


@lru_cache(64)
def _holders(names: tuple[str, ...]) -> dict[str, list[tuple[str, int]]]:
    """For each pair of letters, the names that hold it, each with its number of pairs."""
    holders: dict[str, list[tuple[str, int]]] = {}
    for name in names:
        for pair in (pairs := _pairs(name)):
            holders.setdefault(pair, []).append((name, len(pairs)))
    return holders


def _pairs(name: str) -> set[str]:
    """Its pairs of neighbouring letters. difflib would cost a millisecond a search."""
    letters = "^" + re.sub("[-_. ]", "", name.lower()) + "$"
    return {letters[n : n + 2] for n in range(len(letters) - 1)}
