r"""ECMA 262 patterns, respelt so that the regex engines of Go, Rust and Java read them alike.

Those engines each have their own idea of `\d`, `\w`, `\s`, `.` and `$`. So every class is written out as
ranges of code points, which the JSON Schema engine itself is asked for.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from agent_events.runtime.engine import compiler

_CODE = r"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u\w{4}|\\u\{\w+\}|\\x\w\w"
_TOKEN = re.compile(
    rf"""(?P<open>\(\?:|\(\?<?[=!]|\(\?<[\w$]+>|\((?!\?))
    |(?P<repeat>(?:[*+?]|\{{\d+,?\d*\}})\??)
    |(?P<character>\[(?:\\.|[^\]\\])*\]|{_CODE}|\\[pP]\{{.*?\}}|\\c[A-Za-z]|\\0(?!\d)|\\[dDwWsStnvfr]
        |\\[^\w<>]|\\_|[^\\^$|()\[{{])
    |\\.|\(\?|.""",
    re.VERBOSE | re.DOTALL,
)
_SURROGATES = range(0xD800, 0xE000)
# Where a class that spells out no character may begin or end: Latin-1, and the other spaces.
_EDGES = {*range(0x100), 0xFEFF, *(code for code in range(0x3001) if chr(code).isspace())}
_REPEATS = {"*": "0,", "+": "1,", "?": "0,1"}


class Unportable(ValueError):
    """The message names the part of a pattern that the engine has no equal of."""


class Dialect(NamedTuple):
    # Word boundaries, where a word is ASCII.
    boundary: str
    non_boundary: str
    lookaround: bool = False
    # The largest count of a repeat, or product of nested counts.
    most_repeats: int | None = None


class Search(NamedTuple):
    """A string passes if `regex` is somewhere in it or, without `found`, nowhere."""

    regex: str
    found: bool = True


class _Piece(NamedTuple):
    regex: str
    repeats: int = 1  # the largest product of nested counts in it
    is_repeat: bool = False


@cache
def portable(pattern: str, dialect: Dialect) -> list[Search]:
    """The searches that together accept what `pattern` does. It must be a valid pattern.

    They see half of a surrogate pair as the code point 0x101000 above it.
    """
    branches = _branches(_TOKEN.finditer(pattern), dialect)
    searches = []
    # A lookahead at the very start is a search of its own, which every engine can do.
    if len(branches) == 1 and branches[0][:1] == [_Piece(r"\A")]:
        while len(branches[0]) > 1 and (ahead := re.fullmatch(r"\(\?([=!])(.*\))", branches[0][1].regex)):
            searches.append(Search(rf"\A(?:{ahead[2]}", found=ahead[1] == "="))
            del branches[0][1]
    searches.append(Search(_joined(branches).regex))
    if not dialect.lookaround and any(re.search(r"\(\?<?[=!]", each.regex) for each in searches):
        raise Unportable("a lookbehind, or a lookahead that is not right after a leading ^")
    return searches


def _branches(tokens: Iterator[re.Match[str]], dialect: Dialect) -> list[list[_Piece]]:
    """Reads to the end of the group."""
    assertions = {"^": r"\A", "$": r"\z", r"\b": dialect.boundary, r"\B": dialect.non_boundary}
    branches: list[list[_Piece]] = [[]]
    for token in tokens:
        text, pieces = token[0], branches[-1]
        if text == ")":
            break
        if text == "|":
            branches.append([])
        elif text in assertions:
            pieces.append(_Piece(assertions[text]))
        elif token["open"]:
            inner = _joined(_branches(tokens, dialect))
            pieces.append(inner._replace(regex=f"{text if text[-1] in '=!' else '(?:'}{inner.regex})"))
        elif token["repeat"] and pieces and not pieces[-1].is_repeat:
            pieces.append(
                _repeated(pieces.pop(), text[:1] + text[1:].removesuffix("?"), dialect.most_repeats)
            )
        elif token["character"]:
            pieces.append(_Piece(_character(text)))
        else:
            raise Unportable(text)
    return branches


def _joined(branches: list[list[_Piece]]) -> _Piece:
    repeats = max((piece.repeats for pieces in branches for piece in pieces), default=1)
    return _Piece("|".join("".join(piece.regex for piece in pieces) for pieces in branches), repeats)


def _repeated(piece: _Piece, repeat: str, limit: int | None) -> _Piece:
    bounds = _REPEATS.get(repeat, repeat[1:-1]).split(",")
    least, most = int(bounds[0]), int(bounds[-1] or bounds[0])
    count = max(most, 1)
    if limit is None or piece.repeats * count <= limit:
        counted = (
            repeat if repeat in _REPEATS else f"{{{','.join(each and str(int(each)) for each in bounds)}}}"
        )
        return _Piece(f"{piece.regex}{counted}", piece.repeats * count, is_repeat=True)
    if piece.repeats * count > 100 * limit:
        raise Unportable(f"a repeat of more than {100 * limit} times")
    step = limit // piece.repeats
    runs = [(min(max(least - start, 0), step), min(most - start, step)) for start in range(0, most, step)]
    regex = "".join(f"{piece.regex}{{{low},{high}}}" for low, high in runs) + f"{piece.regex}*" * (
        not bounds[-1]
    )
    return _Piece(f"(?:{regex})", limit, is_repeat=True)


@cache
def _character(atom: str) -> str:
    """A literal, an escape or a class, as the ranges that it matches."""
    spelt = {*map(ord, atom), *map(_code_of, re.findall(_CODE, atom))}
    if not spelt.isdisjoint(_SURROGATES):
        raise Unportable("half of a surrogate pair")
    has_property = re.search(r"\\[pP]", atom)
    named = range(sys.maxunicode) if has_property else _EDGES | spelt
    edges = {edge for code in named for edge in (code, code + 1)}.difference(_SURROGATES)
    accepts = compiler({"pattern": f"^{atom}$"})("")
    ranges: list[tuple[int, int]] = []
    for start, stop in pairwise(sorted({*edges, _SURROGATES.stop, sys.maxunicode + 1})):
        if accepts(chr(start)):
            joins = ranges and ranges[-1][1] == _before(start)
            ranges.append((ranges.pop()[0] if joins else start, _before(stop)))
    if not ranges:
        return r"[^\x{0}-\x{10ffff}]"
    text = "".join(_spelt(low) + f"-{_spelt(high)}" * (high > low) for low, high in ranges)
    return text if ranges == [(ranges[0][0],) * 2] else f"[{text}]"


def _before(code: int) -> int:
    return (_SURROGATES.start if code == _SURROGATES.stop else code) - 1


def _code_of(escape: str) -> int:
    codes = [int(digits, 16) for digits in re.findall("[0-9a-fA-F]+", escape)] or [0]
    return codes[0] if len(codes) == 1 else 0x10000 + (codes[0] - 0xD800 << 10) + codes[1] - 0xDC00


def _spelt(code: int) -> str:
    return chr(code) if code < 0x80 and chr(code).isalnum() else rf"\x{{{code:x}}}"
