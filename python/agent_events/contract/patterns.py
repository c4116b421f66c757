"""Strings that a pattern is likely to match, the same on every run. Lookarounds are passed over."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from ..runtime.engine import obeys

_ESCAPE = r"\\(?:[pPu]\{[^}]*\}|u[0-9A-Fa-f]{4}|x[0-9A-Fa-f]{2}|c.|k<[^>]*>|.)"
_GROUP = r"\((?:\?(?:<?[=!]|<[^>]*>|[a-z-]*:))?"
_TOKEN = re.compile(
    rf"(\[(?:\\.|[^\]])*\]|{_ESCAPE}|{_GROUP}|.)(?:([*+?]|\{{[0-9]+,?[0-9]*\}})\??)?", re.DOTALL
)
_REPEATS = {"": "1", "?": "0,1", "*": "0,", "+": "1,"}
_ASCII = "".join(map(chr, range(32, 127)))
_BEYOND_ASCII = "".join(map(chr, [*range(32), *range(127, 0x700), 0x3042, 0x4E00, 0xAC00, 0x1F600]))
# How far past its minimum a repeat may go. Most draws stay short, so that witnesses are small.
_REACHES = (0, *[1] * 60, *[3] * 120, *[12] * 60, *[80] * 20)
_MOST_STEPS = 5_000


class _Piece(NamedTuple):
    """The characters of a class or the alternatives of a group, repeated."""

    choices: str | list[_Sequence]
    least: int
    most: int | None


_Sequence: TypeAlias = list[_Piece]


@lru_cache(256)
def strings_matching(pattern: str, length: int = 0) -> list[str]:
    """A spread of matches, shortest first. Some of them aim at `length`."""
    whole = _Piece(_alternatives(_TOKEN.finditer(pattern))[0], 1, 1)
    draws = [(reach, random.Random(seed)) for seed, reach in enumerate(_REACHES)]
    aimed = [(reach, None) for reach in range(max(length - 40, 0), length + 1)]
    found = {_spell(whole, reach, chance) for reach, chance in draws + aimed}
    return sorted((text for text in found if text is not None), key=lambda text: (len(text), text))


def _alternatives(tokens: Iterator[re.Match[str]]) -> tuple[list[_Sequence], str]:
    """Reads to the end of a group, and gives the repeat that follows it too."""
    branches: list[_Sequence] = [[]]
    for token in tokens:
        atom, repeat = token.groups("")
        if atom == ")":
            return branches, repeat
        if atom == "|":
            branches.append([])
            continue
        choices: str | list[_Sequence]
        if atom.startswith("("):
            choices, repeat = _alternatives(tokens)
        else:
            choices = _characters(atom)
        if not choices or (atom.startswith("(") and atom.endswith(("=", "!"))):
            continue
        bounds = _REPEATS.get(repeat, repeat[1:-1]).split(",")
        branches[-1].append(_Piece(choices, int(bounds[0]), int(bounds[-1]) if bounds[-1] else None))
    return branches, ""


@lru_cache(1024)
def _characters(atom: str) -> str:
    """Some characters that the atom matches: none, if it is an anchor or refers back."""
    for alphabet in (_ASCII, atom + _BEYOND_ASCII):
        with suppress(ValueError):
            if found := "".join(each for each in alphabet if obeys("pattern", f"^{atom}$", each)):
                return found
    return ""


def _spell(whole: _Piece, reach: int, chance: random.Random | None) -> str | None:
    """One match, or None if it grows too long. With no `chance`, repeats share `reach` from the left."""

    def below(limit: int) -> int:
        # Of the random module's methods, only this one is promised to stay the same.
        return int(chance.random() * limit) if chance else 0

    text, pending = "", [whole]
    for _ in range(_MOST_STEPS):
        if not pending:
            return text
        choices, least, most = pending.pop()
        if (least, most) != (1, 1):
            room = reach if most is None else min(reach, most - least)
            extra = below(room + 1) if chance else room
            reach -= 0 if chance else extra
            if least + extra + len(pending) > _MOST_STEPS:
                break
            pending += [_Piece(choices, 1, 1)] * (least + extra)
        elif isinstance(choice := choices[below(len(choices))], str):
            text += choice
        else:
            pending += reversed(choice)
    return None
